/* An open OpenCL device with Adit's kernels built for it. */
#include "engine/opencl/context.h"

#include "engine/base/error.h"

enum {
    LARGEST_GROUP = 256,
    MOST_LOCAL_BYTES = 16 << 10, /* leaves room for several work-groups on a compute unit */
    LONGEST_LOG = 2000,
};

/* The rest is for the driver and the desktop. */
#define USABLE_MEMORY 0.75

static gboolean check(AditOpencl *opencl, cl_int status, const char *call)
{
    const gboolean is_full = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                             status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY;

    if (status != CL_SUCCESS && !opencl->failure)
        adit_fail(&opencl->failure, ADIT_ERROR_DEVICE,
                  is_full
                      ? _("%s is out of memory or other resources (error %d in %s). Close other "
                          "programs that use it, or let Adit take less of it with "
                          "ADIT_OPENCL_MEMORY.")
                      : _("%s has failed, with error %d in %s."),
                  opencl->device.name, status, call);
    return !opencl->failure;
}

gboolean adit_opencl_check(const AditOpencl *opencl, AditTeam *team)
{
    if (opencl->failure)
        adit_team_fail(team, g_error_copy(opencl->failure));
    return !adit_team_is_stopped(team);
}

static gboolean choose(AditOpencl *opencl, AditJob *job, GError **error)
{
    g_autoptr(GArray) ids = adit_opencl_find_devices();
    g_autoptr(GArray) devices = adit_opencl_describe_devices(ids);
    size_t number = adit_job_get_size(job, "opencl");

    if (devices->len == 0)
        return adit_fail(error, ADIT_ERROR_DEVICE, "%s", adit_devices_explain_none());
    if (number > devices->len)
        return adit_fail(error, ADIT_ERROR_DEVICE,
                         _("There is no OpenCL device %zu: this computer has %u."), number,
                         devices->len);
    for (guint i = 0; number == 0 && i < devices->len; i++)
        number = g_array_index(devices, AditDeviceInfo, i).kind == ADIT_DEVICE_GPU ? i + 1 : 0;
    number = MAX(number, 1);

    const AditDeviceInfo *device = &g_array_index(devices, AditDeviceInfo, number - 1);
    adit_job_set_number(job, "opencl", (double)number);
    opencl->id = g_array_index(ids, cl_device_id, number - 1);
    opencl->device.name =
        g_strdup_printf(_("%s (%s)"), device->name, adit_device_kind_get_label(device->kind));
    return TRUE;
}

static gboolean learn_limits(AditOpencl *opencl, GError **error)
{
    const guint64 width = adit_opencl_ask(opencl->id, CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT);
    const char *cap = g_getenv("ADIT_OPENCL_MEMORY");
    guint64 memory =
        (guint64)(USABLE_MEMORY * (double)adit_opencl_ask(opencl->id, CL_DEVICE_GLOBAL_MEM_SIZE));
    guint64 allowed = memory;

    if (cap && !g_ascii_string_to_unsigned(cap, 10, 1, G_MAXUINT64, &allowed, NULL))
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("ADIT_OPENCL_MEMORY is not a whole number of bytes."));
    memory = MIN(MIN(memory, allowed), G_MAXSIZE);

    /* A GPU prefers scalars, and reads four of them at once. */
    opencl->item_rows = width >= 16 ? 16 : width >= 8 ? 8 : 4;
    opencl->units = (size_t)MAX(adit_opencl_ask(opencl->id, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    opencl->local_bytes =
        (size_t)MIN(adit_opencl_ask(opencl->id, CL_DEVICE_LOCAL_MEM_SIZE) / 2, MOST_LOCAL_BYTES);
    opencl->memory = (size_t)memory;
    opencl->largest_buffer =
        (size_t)MIN(adit_opencl_ask(opencl->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE), memory);
    return TRUE;
}

static void fail_to_build(AditOpencl *opencl, cl_int status)
{
    size_t size = 0;

    clGetProgramBuildInfo(opencl->program, opencl->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);

    g_autofree char *bytes = g_malloc0(size + 1);
    clGetProgramBuildInfo(opencl->program, opencl->id, CL_PROGRAM_BUILD_LOG, size, bytes, NULL);
    bytes[MIN(size, LONGEST_LOG)] = '\0';

    g_autofree char *log = g_utf8_make_valid(bytes, -1);
    adit_fail(&opencl->failure, ADIT_ERROR_DEVICE,
              _("The kernels do not compile for %s (error %d). Its driver says:\n%s"),
              opencl->device.name, status, g_strstrip(log));
}

static void build(AditOpencl *opencl, const AditMethod *method)
{
    g_autofree char *path = g_strconcat("/org/adit/Adit/kernels/", method->device_kernels, NULL);
    g_autoptr(GBytes) source = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    const char *text = g_bytes_get_data(source, NULL);
    g_autofree char *options = g_strdup_printf("-cl-std=CL1.2 -DROWS=%zu -DBLOCK=%d",
                                               opencl->item_rows, ADIT_OPENCL_BLOCK);
    cl_int status = CL_SUCCESS;

    opencl->context = clCreateContext(NULL, 1, &opencl->id, NULL, NULL, &status);
    if (!check(opencl, status, "clCreateContext"))
        return;
    opencl->queue = clCreateCommandQueue(opencl->context, opencl->id, 0, &status);
    if (!check(opencl, status, "clCreateCommandQueue"))
        return;
    opencl->program = clCreateProgramWithSource(opencl->context, 1, &text, NULL, &status);
    if (!check(opencl, status, "clCreateProgramWithSource"))
        return;
    status = clBuildProgram(opencl->program, 1, &opencl->id, options, NULL, NULL);
    if (status != CL_SUCCESS)
        fail_to_build(opencl, status);
}

static void release_event(void *event)
{
    clReleaseEvent(event);
}

AditOpencl *adit_opencl_open(AditJob *job, GError **error)
{
    const double started = adit_now();
    g_autoptr(AditOpencl) opencl = g_new0(AditOpencl, 1);

    opencl->events = g_ptr_array_new_with_free_func(release_event);
    if (adit_job_explain_no_device(job)) {
        adit_fail(error, ADIT_ERROR_USAGE, "%s", adit_job_explain_no_device(job));
        return NULL;
    }
    if (!choose(opencl, job, error) || !learn_limits(opencl, error))
        return NULL;
    build(opencl, adit_job_get_method(job));
    if (opencl->failure) {
        g_propagate_error(error, g_steal_pointer(&opencl->failure));
        return NULL;
    }
    opencl->device.assign = adit_opencl_assign;
    opencl->device.learn = adit_opencl_learn;
    opencl->device.code = adit_opencl_code;
    opencl->device.seconds[ADIT_DEVICE_COMPILING] = adit_now() - started;
    return g_steal_pointer(&opencl);
}

void adit_opencl_free(AditOpencl *opencl)
{
    g_ptr_array_unref(opencl->events);
    g_clear_pointer(&opencl->program, clReleaseProgram);
    g_clear_pointer(&opencl->queue, clReleaseCommandQueue);
    g_clear_pointer(&opencl->context, clReleaseContext);
    g_clear_error(&opencl->failure);
    g_free((char *)opencl->device.name);
    g_free(opencl);
}

cl_mem adit_opencl_allocate(AditOpencl *opencl, size_t bytes)
{
    cl_int status = CL_SUCCESS;
    cl_mem buffer = opencl->failure
                        ? NULL
                        : clCreateBuffer(opencl->context, CL_MEM_READ_WRITE, bytes, NULL, &status);

    check(opencl, status, "clCreateBuffer");
    return buffer;
}

void adit_opencl_release(cl_mem buffer)
{
    if (buffer)
        clReleaseMemObject(buffer);
}

/* Returns whether a command may be given. */
static gboolean begin_command(AditOpencl *opencl)
{
    opencl->busy_since = opencl->busy_since > 0 ? opencl->busy_since : adit_now();
    return !opencl->failure;
}

static void end_command(AditOpencl *opencl, cl_int status, const cl_event *event, const char *call)
{
    if (check(opencl, status, call))
        g_ptr_array_add(opencl->events, *event);
}

/* clFinish() succeeds even if the device has given a command up. Only its event tells. */
void adit_opencl_wait(AditOpencl *opencl, AditDevicePhase phase)
{
    if (begin_command(opencl))
        check(opencl, clFinish(opencl->queue), "clFinish");
    for (guint i = 0; i < opencl->events->len; i++) {
        cl_int state = CL_COMPLETE;

        check(opencl,
              clGetEventInfo(opencl->events->pdata[i], CL_EVENT_COMMAND_EXECUTION_STATUS,
                             sizeof state, &state, NULL),
              "clGetEventInfo");
        check(opencl, MIN(state, CL_SUCCESS), "clFinish");
    }
    g_ptr_array_set_size(opencl->events, 0);
    opencl->device.seconds[phase] += adit_now() - opencl->busy_since;
    opencl->busy_since = 0;
}

void adit_opencl_write(AditOpencl *opencl, cl_mem buffer, const void *from, size_t bytes)
{
    cl_event event = NULL;

    if (begin_command(opencl))
        end_command(
            opencl,
            clEnqueueWriteBuffer(opencl->queue, buffer, CL_FALSE, 0, bytes, from, 0, NULL, &event),
            &event, "clEnqueueWriteBuffer");
    adit_opencl_wait(opencl, ADIT_DEVICE_TRANSFER);
}

void adit_opencl_read(AditOpencl *opencl, cl_mem buffer, void *to, size_t bytes)
{
    cl_event event = NULL;

    if (begin_command(opencl))
        end_command(
            opencl,
            clEnqueueReadBuffer(opencl->queue, buffer, CL_FALSE, 0, bytes, to, 0, NULL, &event),
            &event, "clEnqueueReadBuffer");
    adit_opencl_wait(opencl, ADIT_DEVICE_TRANSFER);
}

AditKernel adit_opencl_find_kernel(AditOpencl *opencl, const char *name)
{
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(opencl->program, name, &status);
    size_t most = 1;
    size_t step = 1;
    size_t sides[8] = {1};

    if (check(opencl, status, "clCreateKernel")) {
        clGetKernelWorkGroupInfo(kernel, opencl->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most,
                                 NULL);
        clGetKernelWorkGroupInfo(kernel, opencl->id, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                 sizeof step, &step, NULL);
        clGetDeviceInfo(opencl->id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sides, sides, NULL);
    }
    most = MIN(MIN(most, sides[0]), LARGEST_GROUP);
    return (AditKernel){kernel, step > 0 && most >= step ? most / step * step : most};
}

void adit_kernel_clear(AditKernel *kernel)
{
    g_clear_pointer(&kernel->kernel, clReleaseKernel);
}

void adit_opencl_enqueue(AditOpencl *opencl, const AditKernel *kernel, size_t groups,
                         const AditArgument *arguments)
{
    const size_t items = groups * kernel->group;
    cl_event event = NULL;

    for (cl_uint i = 0; begin_command(opencl) && arguments[i].size > 0; i++)
        check(opencl, clSetKernelArg(kernel->kernel, i, arguments[i].size, arguments[i].value),
              "clSetKernelArg");
    if (!opencl->failure)
        end_command(opencl,
                    clEnqueueNDRangeKernel(opencl->queue, kernel->kernel, 1, NULL, &items,
                                           &kernel->group, 0, NULL, &event),
                    &event, "clEnqueueNDRangeKernel");
}

void adit_opencl_launch(AditOpencl *opencl, const AditKernel *kernel, size_t groups,
                        const AditArgument *arguments, AditDevicePhase phase)
{
    adit_opencl_enqueue(opencl, kernel, groups, arguments);
    adit_opencl_wait(opencl, phase);
}
