/* OpenCL, as adit-worker uses it. */
#include "engine/opencl/driver.h"

#include "engine/opencl/context.h"

static GArray *list_devices(void)
{
    g_autoptr(GArray) ids = adit_opencl_find_devices();

    return adit_opencl_describe_devices(ids);
}

static AditDevice *open_device(AditJob *job, GError **error)
{
    return (AditDevice *)adit_opencl_open(job, error);
}

const AditDriver adit_opencl_driver = {list_devices, open_device};
