/* OpenCL, as adit-worker uses it. */
#pragma once

#include "engine/worker/devices.h"

extern const AditDriver adit_opencl_driver;
