/* What Adit asks of a worker. Each call blocks, and cancelling ends the worker. */
#pragma once

#include "engine/methods/method.h"
#include "engine/worker/devices.h"

/* Of AditDeviceInfo. */
GArray *adit_remote_list_devices(AditMonitor *monitor, GError **error);

/* Has the method fit, score and report there, and passes on its progress and live figures. */
gboolean adit_remote_run(const AditRun *run, GError **error);
