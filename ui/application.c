/* The application: its windows, style and About dialog. */
#include "ui/application.h"

#include "engine/base/error.h"
#include "ui/settings.h"
#include "ui/shortcuts.h"
#include "ui/window.h"

static AditWindow *present_window(GApplication *application)
{
    AditWindow *window = g_object_new(ADIT_TYPE_WINDOW, "application", application, NULL);

    gtk_window_present(GTK_WINDOW(window));
    return window;
}

static void on_activate(GApplication *application)
{
    adit_window_offer_recovery(present_window(application));
}

static void on_open(GApplication *application, GFile **files, int count)
{
    for (int i = 0; i < count; i++) {
        AditWindow *window = present_window(application);

        adit_window_open(window, files[i]);
        if (i == count - 1)
            adit_window_offer_recovery(window);
    }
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
        "comments", _("A workbench for data mining"), "license-type", GTK_LICENSE_GPL_3_0,
        "translator-credits", _("translator-credits"), NULL);

    adw_about_window_add_acknowledgement_section(ADW_ABOUT_WINDOW(about), _("Sample Data"),
                                                 data_credits);
    gtk_window_present(GTK_WINDOW(about));
}

static void set_style(GSimpleAction *action, GVariant *state, void *application)
{
    const char *style = g_variant_get_string(state, NULL);

    g_simple_action_set_state(action, state);
    adit_settings_set_text("style", style);
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       g_str_equal(style, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                                       : g_str_equal(style, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                                     : ADW_COLOR_SCHEME_DEFAULT);
}

static void on_startup(GtkApplication *application)
{
    static const GActionEntry entries[] = {{"new-window", new_window},
                                           {"quit", quit},
                                           {"about", show_about},
                                           {"style", NULL, "s", "'system'", set_style}};
    g_autofree char *style = adit_settings_dup_text("style");

    g_action_map_add_action_entries(G_ACTION_MAP(application), entries, G_N_ELEMENTS(entries),
                                    application);
    if (style)
        g_action_group_change_action_state(G_ACTION_GROUP(application), "style",
                                           g_variant_new_string(style));
    adit_shortcuts_install(application);
    gtk_window_set_default_icon_name(ADIT_APP_ID);
}

AdwApplication *adit_application_new(void)
{
    /* Each launch is its own process, with the affinity and environment that it was given. */
    AdwApplication *application =
        adw_application_new(ADIT_APP_ID, G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE);

    g_set_application_name("Adit");
    g_application_set_option_context_parameter_string(G_APPLICATION(application), _("[FILE…]"));
    g_application_set_option_context_summary(
        G_APPLICATION(application),
        _("Opens Adit's window, on any tables, projects or results that are named."));
    g_signal_connect(application, "startup", G_CALLBACK(on_startup), NULL);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
    g_signal_connect(application, "shutdown", G_CALLBACK(adit_settings_save), NULL);
    g_signal_connect(application, "open", G_CALLBACK(on_open), NULL);
    return application;
}
