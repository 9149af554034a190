/* A button that opens "How to read this". */
#include "ui/guide.h"

#include "ui/widgets.h"

enum { WIDTH = 380 };

GtkWidget *adit_guide_button_new(const char *name)
{
    GtkWidget *button = adit_button_new(GTK_TYPE_MENU_BUTTON, name, "help-about-symbolic", name);
    GtkWidget *text = adit_paragraph_new(NULL, NULL);
    GtkWidget *lines = adit_stack_new(6, adit_paragraph_new(NULL, "heading"), text);

    /* A popover needs something that takes the focus, and measures its child at too great a width.
     */
    GtkWidget *clamp = g_object_new(ADW_TYPE_CLAMP, "child", lines, "focusable", TRUE,
                                    "maximum-size", WIDTH, "tightening-threshold", WIDTH, NULL);

    gtk_widget_set_size_request(lines, WIDTH, -1);
    g_object_set(button, "popover",
                 g_object_new(GTK_TYPE_POPOVER, "child", adit_styled(clamp, "guide"), NULL), NULL);
    return button;
}

void adit_guide_button_set(GtkWidget *button, const char *heading, const char *text)
{
    GtkWidget *clamp = gtk_popover_get_child(gtk_menu_button_get_popover(GTK_MENU_BUTTON(button)));
    GtkWidget *lines = adw_clamp_get_child(ADW_CLAMP(clamp));

    gtk_label_set_text(GTK_LABEL(gtk_widget_get_first_child(lines)), heading);
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(lines)), text ? text : "");
    gtk_widget_set_sensitive(button, text != NULL);
}
