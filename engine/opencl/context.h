/* An open OpenCL device with Adit's kernels built for it.
 *
 * It remembers its first failure, and does nothing after that. Commands are waited for and
 * timed. */
#pragma once

#include "engine/opencl/platforms.h"
#include "engine/run/job.h"

enum { ADIT_OPENCL_BLOCK = 16 /* centres that a work-item holds at once */ };

typedef struct {
    AditDevice device;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    size_t item_rows;   /* that a work-item holds at once */
    size_t units;       /* that compute side by side */
    size_t local_bytes; /* that a work-group may take */
    size_t memory;      /* that a run may take */
    size_t largest_buffer;
    GPtrArray *events; /* of the commands since the last wait */
    double busy_since; /* when the first of them was given; or 0 */
    GError *failure;
} AditOpencl;

/* Opens the device that the job names, or chooses one and names it there. */
AditOpencl *adit_opencl_open(AditJob *job, GError **error);
void adit_opencl_free(AditOpencl *opencl);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditOpencl, adit_opencl_free)

/* Stops the team if the device has failed, and returns whether it is still going. */
gboolean adit_opencl_check(const AditOpencl *opencl, AditTeam *team);

/* Each of these may give NULL, and takes it. */
cl_mem adit_opencl_allocate(AditOpencl *opencl, size_t bytes);
void adit_opencl_release(cl_mem buffer);
void adit_opencl_write(AditOpencl *opencl, cl_mem buffer, const void *from, size_t bytes);
void adit_opencl_read(AditOpencl *opencl, cl_mem buffer, void *to, size_t bytes);

typedef struct {
    cl_kernel kernel;
    size_t group; /* work-items */
} AditKernel;

/* Without a value it is that much local memory. A list ends with a zeroed entry. */
typedef struct {
    size_t size;
    const void *value;
} AditArgument;

#define ADIT_BUFFER(buffer) ((AditArgument){sizeof(cl_mem), &(buffer)})
#define ADIT_UINT(number) ((AditArgument){sizeof(cl_uint), &(cl_uint){(cl_uint)(number)}})
#define ADIT_FLOAT(number) ((AditArgument){sizeof(cl_float), &(cl_float){(cl_float)(number)}})

AditKernel adit_opencl_find_kernel(AditOpencl *opencl, const char *name);
void adit_kernel_clear(AditKernel *kernel);

/* Runs some work-groups, and counts their time in `phase`. */
void adit_opencl_launch(AditOpencl *opencl, const AditKernel *kernel, size_t groups,
                        const AditArgument *arguments, AditDevicePhase phase);

/* The same in two halves, so that several kernels may run before one wait. */
void adit_opencl_enqueue(AditOpencl *opencl, const AditKernel *kernel, size_t groups,
                         const AditArgument *arguments);
void adit_opencl_wait(AditOpencl *opencl, AditDevicePhase phase);

/* learn.c */
void adit_opencl_learn(AditLearner *learner, AditStage *stage);

/* assign.c */
void adit_opencl_assign(AditStage *stage);

/* code.c */
void adit_opencl_code(AditStage *stage);
