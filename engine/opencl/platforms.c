/* The devices that the ICD loader finds. */
#include "engine/opencl/platforms.h"

enum { MOST_LISTED = 64, LONGEST_NAME = 1024 };

guint64 adit_opencl_ask(cl_device_id id, cl_device_info question)
{
    guint64 answer = 0; /* a narrower one fills the low bytes */

    clGetDeviceInfo(id, question, sizeof answer, &answer, NULL);
    return answer;
}

GArray *adit_opencl_find_devices(void)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(cl_device_id));
    cl_platform_id platforms[MOST_LISTED];
    cl_uint platform_count = 0;

    if (clGetPlatformIDs(MOST_LISTED, platforms, &platform_count) != CL_SUCCESS)
        return found;
    for (cl_uint p = 0; p < MIN(platform_count, MOST_LISTED); p++) {
        cl_device_id ids[MOST_LISTED];
        cl_uint count = 0;

        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_LISTED, ids, &count) !=
            CL_SUCCESS)
            continue;
        for (cl_uint i = 0; i < MIN(count, MOST_LISTED); i++) {
            if (adit_opencl_ask(ids[i], CL_DEVICE_AVAILABLE) &&
                adit_opencl_ask(ids[i], CL_DEVICE_COMPILER_AVAILABLE))
                g_array_append_val(found, ids[i]);
        }
    }
    return found;
}

static AditDeviceInfo describe(cl_device_id id)
{
    const cl_device_type type = adit_opencl_ask(id, CL_DEVICE_TYPE);
    char name[LONGEST_NAME] = "";
    char platform_name[LONGEST_NAME] = "";
    cl_platform_id platform = NULL;

    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name, NULL);

    /* A simulator claims to be of every kind, and runs on the processor. */
    return (AditDeviceInfo){
        .name = g_strstrip(g_utf8_make_valid(name, -1)),
        .platform = g_strstrip(g_utf8_make_valid(platform_name, -1)),
        .kind = type & CL_DEVICE_TYPE_CPU   ? ADIT_DEVICE_CPU
                : type & CL_DEVICE_TYPE_GPU ? ADIT_DEVICE_GPU
                                            : ADIT_DEVICE_ACCELERATOR,
        .memory = adit_opencl_ask(id, CL_DEVICE_GLOBAL_MEM_SIZE),
        .units = (guint32)adit_opencl_ask(id, CL_DEVICE_MAX_COMPUTE_UNITS),
    };
}

GArray *adit_opencl_describe_devices(const GArray *ids)
{
    GArray *devices = adit_devices_new();

    for (guint i = 0; i < ids->len; i++) {
        const AditDeviceInfo device = describe(g_array_index(ids, cl_device_id, i));
        g_array_append_val(devices, device);
    }
    return devices;
}
