/* Small helpers that several widgets share. */
#include "ui/widgets.h"

#include "engine/base/error.h"

enum { FEWEST_SEARCHED_CHOICES = 30, LONGEST_CHOICE = 48 };

void adit_widget_describe(void *widget, const char *name, const char *tooltip)
{
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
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

void adit_box_clear(GtkBox *box)
{
    while (gtk_widget_get_first_child(GTK_WIDGET(box)))
        gtk_box_remove(box, gtk_widget_get_first_child(GTK_WIDGET(box)));
}

void adit_alert(void *widget, const char *heading, const char *body)
{
    GtkWidget *dialog =
        adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(widget)), heading, body);

    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
    gtk_window_present(GTK_WINDOW(dialog));
}

/* Where the next file chooser starts. */
static GFile *last_folder;

static void on_file_response(GtkNativeDialog *dialog, int response, GtkWidget *widget)
{
    const AditChosenFunc *chosen = g_object_get_data(G_OBJECT(dialog), "chosen");
    g_autoptr(GFile) file = gtk_file_chooser_get_file(GTK_FILE_CHOOSER(dialog));

    if (response != GTK_RESPONSE_ACCEPT || !file)
        return;
    g_clear_object(&last_folder);
    last_folder = gtk_file_chooser_get_action(GTK_FILE_CHOOSER(dialog)) ==
                          GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                      ? g_object_ref(file)
                      : g_file_get_parent(file);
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
    GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
        title, GTK_WINDOW(gtk_widget_get_root(widget)), action,
        action == GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER ? _("_Select") : NULL, NULL);

    if (action == GTK_FILE_CHOOSER_ACTION_OPEN) {
        add_filter(GTK_FILE_CHOOSER(dialog), _("All files"), (const char *[]){"*", NULL});
        add_filter(GTK_FILE_CHOOSER(dialog), _("Tab-delimited text"),
                   (const char *[]){"*.tsv", "*.txt", "*.tab", "*.dat", "*.gz", NULL});
    }
    if (last_folder)
        gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(dialog), last_folder, NULL);
    if (name)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(dialog), name);
    g_object_set_data_full(G_OBJECT(dialog), "chosen", g_memdup2(&chosen, sizeof chosen), g_free);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_file_response), widget, 0);
    g_signal_connect_after(dialog, "response", G_CALLBACK(g_object_unref), NULL);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}
