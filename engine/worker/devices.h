/* The OpenCL devices of this computer, as people choose among them. */
#pragma once

#include "engine/run/device.h"

#include <glib.h>

typedef struct AditJob AditJob;

typedef enum {
    ADIT_DEVICE_GPU,
    ADIT_DEVICE_CPU,
    ADIT_DEVICE_ACCELERATOR,
} AditDeviceKind;

/* A job names one by its place in the list, from 1. */
typedef struct {
    char *name;
    char *platform;
    AditDeviceKind kind;
    guint64 memory;
    guint32 units;
} AditDeviceInfo;

/* What a worker has to reach them with. A device stays open until the process ends. */
typedef struct {
    GArray *(*list)(void);
    AditDevice *(*open)(AditJob *job, GError **error);
} AditDriver;

/* For one that is built without OpenCL. */
extern const AditDriver adit_no_driver;

/* An empty array of AditDeviceInfo that owns their strings. */
GArray *adit_devices_new(void);

GVariant *adit_devices_to_variant(const GArray *devices);
GArray *adit_devices_from_variant(GVariant *list);

/* The word for scripts, and that for people. */
const char *adit_device_kind_get_key(AditDeviceKind kind);
const char *adit_device_kind_get_label(AditDeviceKind kind);

/* Such as "GPU, 8.6 GB, NVIDIA CUDA". */
char *adit_device_describe(const AditDeviceInfo *device);

/* That there is none, and what to install. */
const char *adit_devices_explain_none(void);
