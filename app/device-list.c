/* The command "devices". */
#include "app/device-list.h"

#include "app/help.h"
#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/report/draft.h"
#include "engine/report/views.h"
#include "engine/run/job.h"
#include "engine/worker/remote.h"

#include <math.h>

/* `number` is 0 for this computer. */
static void add_place(AditDraft *draft, guint number, const AditDeviceInfo *device)
{
    g_autofree char *flags =
        number ? g_strdup_printf("--opencl %u", number) : g_strdup("--device cpu");
    g_autofree char *memory = g_format_size(device->memory);

    adit_draft_text(draft, NULL, _("Choose with"), flags);
    adit_draft_text(draft, "device", ADIT_FOR_SCRIPTS, number ? "opencl" : "cpu");
    adit_draft_number(draft, "opencl", ADIT_FOR_SCRIPTS, number ? (double)number : NAN);
    adit_draft_text(draft, "name", _("Name"), device->name);
    adit_draft_word(draft, "kind", _("Kind"), adit_device_kind_get_key(device->kind),
                    adit_device_kind_get_label(device->kind));
    adit_draft_number(draft, "memory", ADIT_FOR_SCRIPTS, (double)device->memory);
    adit_draft_text(draft, NULL, _("Memory"), memory);
    adit_draft_number(draft, "units", _("Units"), device->units);
    adit_draft_text(draft, "platform", _("Platform"), device->platform);
    adit_draft_end_row(draft);
}

static char *list_places(gboolean wants_json)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GError) failure = NULL;
    g_autoptr(GArray) devices = adit_remote_list_devices(monitor, &failure);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new();
    AditDraft *draft = adit_draft_new();

    add_place(draft, 0,
              &(AditDeviceInfo){_("This computer"), "OpenMP", ADIT_DEVICE_CPU,
                                adit_memory_get_total(), (guint32)adit_choose_threads(0)});
    for (guint i = 0; devices && i < devices->len; i++)
        add_place(draft, i + 1, &g_array_index(devices, AditDeviceInfo, i));
    if (!devices || devices->len == 0)
        g_ptr_array_add(warnings, failure ? failure->message : (char *)adit_devices_explain_none());

    g_autofree char *text = adit_draft_print(draft, wants_json ? "adit-devices" : NULL,
                                             (AditChoice){"devices", N_("Devices")}, warnings);
    return warnings->len > 0 && !wants_json
               ? g_strconcat(text, "\n", warnings->pdata[0], "\n", NULL)
               : g_steal_pointer(&text);
}

char *adit_device_list_run(char **arguments, GError **error)
{
    gboolean wants_json = FALSE;

    for (char **argument = arguments + 1; *argument; argument++) {
        if (adit_help_is_asked(*argument))
            return g_strdup_printf(_("Usage: adit-cli devices [--json]\n\n%s\n"),
                                   _(ADIT_DEVICES_HELP));
        if (!g_str_equal(*argument, "--json")) {
            adit_fail(error, ADIT_ERROR_USAGE, _("The command “devices” takes only --json."));
            return NULL;
        }
        wants_json = TRUE;
    }
    return list_places(wants_json);
}
