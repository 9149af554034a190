/* The application: its windows, shortcuts and About dialog. */
#include "ui/application.h"

#include "engine/base/error.h"
#include "ui/window.h"

static AditWindow *present_window(GApplication *application)
{
    AditWindow *window = g_object_new(ADIT_TYPE_WINDOW, "application", application, NULL);

    gtk_window_present(GTK_WINDOW(window));
    return window;
}

static void on_open(GApplication *application, GFile **files, int count)
{
    for (int i = 0; i < count; i++)
        adit_window_open(present_window(application), files[i]);
}

static void new_window(GSimpleAction *action, GVariant *parameter, void *application)
{
    present_window(application);
}

/* Closing the windows, rather than quitting, stops their runs and spares their exports. */
static void quit(GSimpleAction *action, GVariant *parameter, void *application)
{
    g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(application));

    for (const GList *window = windows; window; window = window->next)
        gtk_window_close(window->data);
}

static void show_about(GSimpleAction *action, GVariant *parameter, void *application)
{
    const char *data_credits[] = {
        _("Shuttle: Jason Catlett and NASA, by way of Statlog and the UCI repository"),
        _("Iris: Edgar Anderson and Ronald Fisher"),
        _("Wine: Michele Forina and others, by way of the UCI repository"),
        _("Pima: the US National Institute of Diabetes and Digestive and Kidney Diseases"),
        NULL,
    };
    GtkWidget *about = g_object_new(
        ADW_TYPE_ABOUT_WINDOW, "transient-for", gtk_application_get_active_window(application),
        "application-name", "Adit", "application-icon", ADIT_APP_ID, "version", ADIT_VERSION,
        "comments", _("A workbench for data mining"), "license-type", GTK_LICENSE_GPL_3_0, NULL);

    adw_about_window_add_acknowledgement_section(ADW_ABOUT_WINDOW(about), _("Sample Data"),
                                                 data_credits);
    gtk_window_present(GTK_WINDOW(about));
}

static void on_startup(GtkApplication *application)
{
    static const GActionEntry entries[] = {
        {"new-window", new_window}, {"quit", quit}, {"about", show_about}};
    static const struct {
        const char *action;
        const char *keys[4];
    } shortcuts[] = {
        {"app.new-window", {"<Control>n"}},
        {"app.quit", {"<Control>q"}},
        {"window.close", {"<Control>w"}},
        {"win.open", {"<Control>o"}},
        {"win.import-options", {"<Control>i"}},
        {"win.reload", {"<Control><Shift>r"}},
        {"win.run", {"<Control>r", "<Control>Return", "F5"}},
        {"win.cancel", {"Escape"}},
        {"win.export-shown", {"<Control>e"}},
        {"win.export-report", {"<Control><Shift>e"}},
        {"win.copy-shown", {"<Control><Shift>c"}},
        {"win.zoom(1)", {"<Control>plus", "<Control>equal", "<Control>KP_Add"}},
        {"win.zoom(-1)", {"<Control>minus", "<Control>KP_Subtract"}},
        {"win.zoom(0)", {"<Control>0"}},
    };

    g_action_map_add_action_entries(G_ACTION_MAP(application), entries, G_N_ELEMENTS(entries),
                                    application);
    for (size_t i = 0; i < G_N_ELEMENTS(shortcuts); i++)
        gtk_application_set_accels_for_action(application, shortcuts[i].action, shortcuts[i].keys);
    gtk_window_set_default_icon_name(ADIT_APP_ID);
}

AdwApplication *adit_application_new(void)
{
    /* Each launch is its own process, with the affinity and environment that it was given. */
    AdwApplication *application =
        adw_application_new(ADIT_APP_ID, G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE);

    g_set_application_name("Adit");
    g_application_set_option_context_parameter_string(G_APPLICATION(application), _("[FILE…]"));
    g_signal_connect(application, "startup", G_CALLBACK(on_startup), NULL);
    g_signal_connect(application, "activate", G_CALLBACK(present_window), NULL);
    g_signal_connect(application, "open", G_CALLBACK(on_open), NULL);
    return application;
}
