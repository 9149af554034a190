/* One order, carried out by all ranks together. */
#pragma once

#include "cluster/world.h"
#include "engine/worker/devices.h"
#include "engine/worker/order.h"

typedef struct {
    AditWorld *world;
    const AditDriver *driver;
    AditMonitor *monitor;
    AditCheckpointFunc save; /* on the first rank */
    void *data;
} AditService;

/* The first rank brings the order, which it deals out, and gets the whole report. The others bring
 * an empty order. A failure ends the run. */
AditReport *adit_service_run(const AditService *service, const AditOrder *order);
