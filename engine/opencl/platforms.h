/* The devices that the ICD loader finds, and what they say of themselves. */
#pragma once

#include "engine/worker/devices.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* Of cl_device_id: those of all platforms that are available and can compile. */
GArray *adit_opencl_find_devices(void);

/* Of AditDeviceInfo, for each of those. */
GArray *adit_opencl_describe_devices(const GArray *ids);

/* Any whole number of up to 64 bits; 0 if the device does not answer. */
guint64 adit_opencl_ask(cl_device_id id, cl_device_info question);
