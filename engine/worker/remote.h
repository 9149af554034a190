/* What Adit asks of a worker, or of the ranks of a cluster. Each call blocks, and cancelling ends
 * them. */
#pragma once

#include "engine/run/run.h"

/* Of AditDeviceInfo. */
GArray *adit_remote_list_devices(AditMonitor *monitor, GError **error);

/* Has the method fit, score and report where the order's job says, and passes on its progress and
 * live figures. */
extern const AditDelegate adit_remote;
