/* The OpenCL devices of this computer, as people choose among them. */
#include "engine/worker/devices.h"

#include "engine/base/error.h"
#include "engine/worker/wire.h"

static void clear_device(void *device)
{
    g_free(((AditDeviceInfo *)device)->name);
    g_free(((AditDeviceInfo *)device)->platform);
}

GArray *adit_devices_new(void)
{
    GArray *devices = g_array_new(FALSE, FALSE, sizeof(AditDeviceInfo));

    g_array_set_clear_func(devices, clear_device);
    return devices;
}

GVariant *adit_devices_to_variant(const GArray *devices)
{
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" ADIT_WIRE_DEVICE));

    for (guint i = 0; i < devices->len; i++) {
        const AditDeviceInfo *device = &g_array_index(devices, AditDeviceInfo, i);
        g_variant_builder_add(&list, ADIT_WIRE_DEVICE, device->name, device->platform, device->kind,
                              device->memory, device->units);
    }
    return g_variant_builder_end(&list);
}

GArray *adit_devices_from_variant(GVariant *list)
{
    GArray *devices = adit_devices_new();

    for (size_t i = 0; i < g_variant_n_children(list); i++) {
        AditDeviceInfo device = {0};

        g_variant_get_child(list, i, ADIT_WIRE_DEVICE, &device.name, &device.platform, &device.kind,
                            &device.memory, &device.units);
        device.kind = MIN(device.kind, ADIT_DEVICE_ACCELERATOR);
        g_array_append_val(devices, device);
    }
    return devices;
}

const char *adit_device_kind_get_key(AditDeviceKind kind)
{
    return (const char *[]){"gpu", "cpu", "accelerator"}[kind];
}

const char *adit_device_kind_get_label(AditDeviceKind kind)
{
    return (const char *[]){_("GPU"), _("CPU"), _("Accelerator")}[kind];
}

char *adit_device_describe(const AditDeviceInfo *device)
{
    g_autofree char *memory = g_format_size(device->memory);

    return g_strdup_printf(_("%s, %s, %s"), adit_device_kind_get_label(device->kind), memory,
                           device->platform);
}

const char *adit_devices_explain_none(void)
{
    return _("No OpenCL device was found. Install your graphics card's OpenCL driver (on Debian: "
             "nvidia-opencl-icd, mesa-opencl-icd or intel-opencl-icd), or pocl-opencl-icd for the "
             "processor.");
}

static AditDevice *open_none(AditJob *job, GError **error)
{
    adit_fail(error, ADIT_ERROR_DEVICE, _("This adit-worker was built without OpenCL."));
    return NULL;
}

const AditDriver adit_no_driver = {adit_devices_new, open_none};
