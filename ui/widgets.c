/* Small helpers that several widgets share. */
#include "ui/widgets.h"

#include "engine/base/error.h"
#include "engine/project/project.h"
#include "ui/settings.h"

enum { FEWEST_SEARCHED_CHOICES = 30, LONGEST_CHOICE = 48 };

void adit_signal_add(void *class, const char *name)
{
    g_signal_new(name, G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

void adit_widget_describe(void *widget, const char *name, const char *tooltip)
{
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    /* It is the button inside that takes the focus, and GTK 4.8 leaves that without a name. */
    if (GTK_IS_DROP_DOWN(widget))
        adit_widget_describe(gtk_widget_get_first_child(widget), name, NULL);
    if (tooltip)
        gtk_widget_set_tooltip_text(widget, tooltip);
}

GtkWidget *adit_label_new(const char *text, const char *style)
{
    GtkWidget *label = gtk_label_new(text);

    gtk_label_set_xalign(GTK_LABEL(label), 0);
    if (style)
        gtk_widget_add_css_class(label, style);
    return label;
}

GtkWidget *adit_line_new(const char *text, const char *style)
{
    GtkWidget *label = adit_label_new(text, style);

    gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_MIDDLE);
    gtk_label_set_single_line_mode(GTK_LABEL(label), TRUE);
    return label;
}

GtkWidget *adit_paragraph_new(const char *text, const char *style)
{
    GtkWidget *label = adit_label_new(text, style);

    g_object_set(label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 1,
                 NULL);
    return label;
}

static void set_up_choice(GtkSignalListItemFactory *factory, GtkListItem *item, void *data)
{
    GtkWidget *label = adit_line_new(NULL, NULL);

    gtk_label_set_max_width_chars(GTK_LABEL(label), GPOINTER_TO_INT(data));
    gtk_widget_set_hexpand(label, TRUE);
    gtk_list_item_set_child(item, label);
}

static void bind_choice(GtkSignalListItemFactory *factory, GtkListItem *item, void *data)
{
    gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)),
                       gtk_string_object_get_string(gtk_list_item_get_item(item)));
}

static GtkListItemFactory *make_choice_factory(int most_characters)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();

    g_signal_connect(factory, "setup", G_CALLBACK(set_up_choice), GINT_TO_POINTER(most_characters));
    g_signal_connect(factory, "bind", G_CALLBACK(bind_choice), NULL);
    return factory;
}

GtkWidget *adit_drop_down_new(void)
{
    g_autoptr(GtkListItemFactory) in_button = make_choice_factory(1);
    g_autoptr(GtkListItemFactory) in_list = make_choice_factory(LONGEST_CHOICE);
    GtkWidget *drop_down = gtk_drop_down_new(
        NULL, gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string"));

    g_object_set(drop_down, "factory", in_button, "list-factory", in_list, "hexpand", FALSE, NULL);
    return drop_down;
}

void adit_drop_down_set_choices(GtkDropDown *drop_down, const char *const *choices, guint selected)
{
    g_autoptr(GListModel) list = G_LIST_MODEL(gtk_string_list_new(choices));

    g_object_freeze_notify(G_OBJECT(drop_down));
    gtk_drop_down_set_model(drop_down, list);
    gtk_drop_down_set_enable_search(drop_down,
                                    g_list_model_get_n_items(list) >= FEWEST_SEARCHED_CHOICES);
    gtk_drop_down_set_selected(drop_down, selected);
    g_object_thaw_notify(G_OBJECT(drop_down));
}

GtkWidget *adit_menu_button_add_face(GtkMenuButton *button)
{
    GtkWidget *face = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    GtkWidget *label = adit_line_new(NULL, NULL);

    gtk_label_set_max_width_chars(GTK_LABEL(label), 1);
    gtk_widget_set_hexpand(label, TRUE);
    gtk_box_append(GTK_BOX(face), label);
    gtk_box_append(GTK_BOX(face), gtk_image_new_from_icon_name("pan-down-symbolic"));
    gtk_menu_button_set_child(button, face);
    gtk_widget_set_halign(gtk_widget_get_parent(face), GTK_ALIGN_FILL); /* it centres its child */
    return label;
}

GtkWidget *adit_box_new(GtkOrientation orientation, int spacing, ...)
{
    GtkWidget *box = gtk_box_new(orientation, spacing);
    va_list children;

    va_start(children, spacing);
    for (GtkWidget *child = NULL; (child = va_arg(children, GtkWidget *));)
        gtk_box_append(GTK_BOX(box), child);
    va_end(children);
    return box;
}

GtkWidget *adit_scrolled_new(GtkWidget *child)
{
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", child, "hscrollbar-policy",
                        GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "max-content-height",
                        420, NULL);
}

GtkWidget *adit_styled(void *widget, const char *style)
{
    gtk_widget_add_css_class(widget, style);
    return widget;
}

GtkWidget *adit_with_action(void *button, const char *action)
{
    gtk_actionable_set_action_name(button, action);
    return button;
}

GtkWidget *adit_button_new(GType type, const char *label, const char *icon, const char *tooltip)
{
    GtkWidget *button = icon ? g_object_new(type, "icon-name", icon, NULL)
                             : g_object_new(type, "label", label, "use-underline", TRUE, NULL);
    g_autoptr(GString) name = g_string_new(label);

    g_string_replace(name, "_", "", 1);
    adit_widget_describe(button, name->str, tooltip);
    return button;
}

GtkWidget *adit_toggles_new(const char *const *labels, GtkWidget **buttons, GCallback on_clicked,
                            void *data)
{
    GtkWidget *box = adit_styled(g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, NULL), "linked");

    for (size_t i = 0; labels[i]; i++) {
        buttons[i] = adit_button_new(GTK_TYPE_TOGGLE_BUTTON, _(labels[i]), NULL, NULL);
        g_signal_connect_swapped(buttons[i], "clicked", on_clicked, data);
        gtk_box_append(GTK_BOX(box), buttons[i]);
    }
    return adit_styled(box, "toggles");
}

void adit_box_add_zoom(GtkBox *box)
{
    GtkWidget *const buttons[] = {
        adit_button_new(GTK_TYPE_BUTTON, _("Zoom out"), "zoom-out-symbolic",
                        _("Zoom out (Ctrl+−)")),
        adit_button_new(GTK_TYPE_BUTTON, _("Whole figure"), "zoom-fit-best-symbolic",
                        _("Show the whole figure (Ctrl+0)")),
        adit_button_new(GTK_TYPE_BUTTON, _("Zoom in"), "zoom-in-symbolic",
                        _("Zoom in (Ctrl++, or scroll over the figure)")),
    };

    for (int i = 0; i < (int)G_N_ELEMENTS(buttons); i++) {
        gtk_actionable_set_action_target(GTK_ACTIONABLE(buttons[i]), "i", i - 1);
        gtk_box_append(box, adit_with_action(buttons[i], "win.zoom"));
    }
}

void adit_window_close_on_escape(void *window)
{
    GtkEventController *keys = gtk_shortcut_controller_new();

    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys),
                                         gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                                          gtk_named_action_new("window.close")));
    gtk_widget_add_controller(window, keys);
}

static gboolean confirm_from_list(GtkWidget *window, GVariant *arguments, void *data)
{
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(window));
    GtkWidget *button = gtk_window_get_default_widget(GTK_WINDOW(window));

    return GTK_IS_TOGGLE_BUTTON(focus) && GTK_IS_DROP_DOWN(gtk_widget_get_parent(focus)) &&
           !gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(focus)) && button &&
           gtk_widget_is_sensitive(button) && gtk_widget_activate(button);
}

void adit_window_confirm_on_enter(void *window)
{
    GtkEventController *keys = gtk_shortcut_controller_new();

    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string("Return|KP_Enter"),
                         gtk_callback_action_new(confirm_from_list, NULL, NULL)));
    gtk_widget_add_controller(window, keys);
}

GtkWidget *adit_dialog_frame(void *window, void *parent, const char *title, const char *accept,
                             GtkWidget *body)
{
    GtkWidget *bar = g_object_new(ADW_TYPE_HEADER_BAR, "show-start-title-buttons", FALSE,
                                  "show-end-title-buttons", FALSE, NULL);
    GtkWidget *cancel = adit_button_new(GTK_TYPE_BUTTON, _("_Cancel"), NULL, NULL);
    GtkWidget *button =
        adit_styled(adit_button_new(GTK_TYPE_BUTTON, accept, NULL, NULL), "suggested-action");

    adit_window_close_on_escape(window);
    adit_window_confirm_on_enter(window);
    adw_header_bar_pack_start(ADW_HEADER_BAR(bar), adit_with_action(cancel, "window.close"));
    adw_header_bar_pack_end(ADW_HEADER_BAR(bar), button);
    gtk_widget_set_vexpand(body, TRUE);
    g_object_set(window, "title", title, "transient-for", gtk_widget_get_root(parent), "modal",
                 TRUE, "destroy-with-parent", TRUE, "content",
                 adit_stack_new(0, bar, adit_styled(body, "job-form")), "default-widget", button,
                 NULL);
    return button;
}

char *adit_table_describe_size(const AditTable *table)
{
    const size_t rows = adit_table_get_rows(table);
    const size_t columns = adit_table_get_column_count(table);
    g_autofree char *row_count =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s row", "%s rows", rows),
                        adit_format_count(rows, ADIT_TEXT));

    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s, %s column", "%s, %s columns", columns),
                           row_count, adit_format_count(columns, ADIT_TEXT));
}

void adit_box_clear(GtkBox *box)
{
    while (gtk_widget_get_first_child(GTK_WIDGET(box)))
        gtk_box_remove(box, gtk_widget_get_first_child(GTK_WIDGET(box)));
}

char *adit_message_without_flags(const char *message)
{
    g_autoptr(GRegex) flag = g_regex_new(" \\(--[a-z-]+( [a-z]+)?\\)", G_REGEX_RAW, 0, NULL);

    return g_regex_replace_literal(flag, message, -1, 0, "", 0, NULL);
}

AdwMessageDialog *adit_ask(void *widget, const char *heading, const char *body,
                           const char *const *answers, GCallback answered, void *data)
{
    g_autofree char *text = adit_message_without_flags(body);
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
        adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(widget)), heading, text));

    adw_message_dialog_set_close_response(dialog, answers[0]);
    for (; *answers; answers += 2) {
        adw_message_dialog_add_response(dialog, answers[0], answers[1]);
        adw_message_dialog_set_default_response(dialog, answers[0]);
        if (g_str_equal(answers[0], "discard"))
            adw_message_dialog_set_response_appearance(dialog, answers[0],
                                                       ADW_RESPONSE_DESTRUCTIVE);
    }
    if (answered)
        g_signal_connect_object(dialog, "response", answered, data, G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
    return dialog;
}

void adit_alert(void *widget, const char *heading, const char *body)
{
    adit_ask(widget, heading, body, (const char *[]){"close", _("_Close"), NULL}, NULL, NULL);
}

GMenuModel *adit_menu_get(const char *id)
{
    static GtkBuilder *menus;

    menus = menus ? menus : gtk_builder_new_from_resource(ADIT_RESOURCE("ui/menus.ui"));
    return G_MENU_MODEL(gtk_builder_get_object(menus, id));
}

static void on_file_response(GtkNativeDialog *dialog, int response, GtkWidget *widget)
{
    const AditChosenFunc *chosen = g_object_get_data(G_OBJECT(dialog), "chosen");
    g_autoptr(GFile) file = gtk_file_chooser_get_file(GTK_FILE_CHOOSER(dialog));

    if (response != GTK_RESPONSE_ACCEPT || !file)
        return;

    g_autoptr(GFile) folder = gtk_file_chooser_get_action(GTK_FILE_CHOOSER(dialog)) ==
                                      GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                  ? g_object_ref(file)
                                  : g_file_get_parent(file);
    g_autofree char *uri = folder && g_file_is_native(folder) ? g_file_get_uri(folder) : NULL;
    if (uri)
        adit_settings_set_text("folder", uri);
    (*chosen)(widget, file);
}

static void add_filter(GtkFileChooser *chooser, const char *name, const char *const *patterns)
{
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();

    gtk_file_filter_set_name(filter, name);
    for (; *patterns; patterns++)
        gtk_file_filter_add_pattern(filter, *patterns);
    gtk_file_chooser_add_filter(chooser, filter);
}

void adit_choose_file(void *widget, GtkFileChooserAction action, const char *title,
                      const char *name, AditChosenFunc chosen)
{
    g_autofree char *uri = adit_settings_dup_text("folder");
    g_autoptr(GFile) last_folder = uri ? g_file_new_for_uri(uri) : NULL;
    GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
        title, GTK_WINDOW(gtk_widget_get_root(widget)), action,
        action == GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER ? _("_Select") : NULL, NULL);

    if (action == GTK_FILE_CHOOSER_ACTION_OPEN) {
        add_filter(GTK_FILE_CHOOSER(dialog), _("All files"), (const char *[]){"*", NULL});
        add_filter(GTK_FILE_CHOOSER(dialog), _("Tables"),
                   (const char *[]){"*.tsv", "*.csv", "*.txt", "*.tab", "*.dat", "*.arff", "*.gct",
                                    "*.lrn", "*.gz", NULL});
        add_filter(GTK_FILE_CHOOSER(dialog), _("Projects"),
                   (const char *[]){"*" ADIT_PROJECT_SUFFIX, NULL});
    }
    if (last_folder && g_file_is_native(last_folder) && g_file_query_exists(last_folder, NULL))
        gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(dialog), last_folder, NULL);
    if (name)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(dialog), name);
    g_object_set_data_full(G_OBJECT(dialog), "chosen", g_memdup2(&chosen, sizeof chosen), g_free);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_file_response), widget, 0);
    g_signal_connect_after(dialog, "response", G_CALLBACK(g_object_unref), NULL);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}
