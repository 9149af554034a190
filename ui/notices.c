/* A strip with the first few warnings and a way to the rest. It hides when there are none. */
#include "ui/notices.h"

#include "engine/base/error.h"
#include "ui/widgets.h"

enum { MOST_SHOWN_BYTES = 330, MOST_SHOWN = 3, FEWEST_CHARACTERS = 24 };

struct _AditNotices {
    GtkBox parent;
    GtkWidget *first;
    GtkWidget *all;
    GtkWidget *more;
};

G_DEFINE_FINAL_TYPE(AditNotices, adit_notices, GTK_TYPE_BOX)

void adit_notices_show(AditNotices *self, const GPtrArray *warnings)
{
    const guint count = warnings ? warnings->len : 0;
    g_autoptr(GString) first = g_string_new(NULL);
    g_autoptr(GString) all = g_string_new(NULL);
    g_autofree char *label = g_strdup_printf(count > 1 ? _("All %u") : _("More"), count);

    for (guint i = 0; i < count; i++) {
        g_autofree char *text = adit_message_without_flags(warnings->pdata[i]);

        g_string_append_printf(all, "%s%s", i > 0 ? "\n\n" : "", text);
        if (i == 0 || (i < MOST_SHOWN && all->len <= MOST_SHOWN_BYTES))
            g_string_append_printf(first, "%s%s", i > 0 ? "\n" : "", text);
    }
    if (g_utf8_strlen(first->str, -1) > MOST_SHOWN_BYTES)
        g_string_append(g_string_truncate(
                            first, (size_t)(g_utf8_offset_to_pointer(first->str, MOST_SHOWN_BYTES) -
                                            first->str)),
                        "…");
    gtk_label_set_text(GTK_LABEL(self->first), first->str);
    gtk_label_set_text(GTK_LABEL(self->all), all->str);
    gtk_menu_button_set_label(GTK_MENU_BUTTON(self->more), label);
    gtk_widget_set_visible(self->more, count > MOST_SHOWN || all->len > MOST_SHOWN_BYTES);
    gtk_widget_set_visible(GTK_WIDGET(self), count > 0);
}

static void adit_notices_class_init(AditNoticesClass *class)
{
}

static void adit_notices_init(AditNotices *self)
{
    GtkWidget *icon = g_object_new(GTK_TYPE_IMAGE, "icon-name", "dialog-warning-symbolic", "valign",
                                   GTK_ALIGN_START, "margin-top", 5, NULL);
    GtkWidget *hide = adit_button_new(GTK_TYPE_BUTTON, _("Hide warnings"), "window-close-symbolic",
                                      _("Hide these warnings"));

    self->first = adit_paragraph_new(NULL, NULL);
    self->all = adit_paragraph_new(NULL, "padded");
    g_object_set(self->first, "width-chars", FEWEST_CHARACTERS, "max-width-chars",
                 FEWEST_CHARACTERS, "hexpand", TRUE, "margin-top", 3, NULL);
    g_object_set(self->all, "width-chars", 64, "max-width-chars", 64, NULL);

    self->more = g_object_new(
        GTK_TYPE_MENU_BUTTON, "valign", GTK_ALIGN_START, "popover",
        g_object_new(GTK_TYPE_POPOVER, "child", adit_scrolled_new(self->all), NULL), NULL);
    adit_widget_describe(icon, _("Warning"), NULL);
    adit_widget_describe(self->more, _("All warnings"), NULL);
    gtk_widget_set_valign(hide, GTK_ALIGN_START);
    g_signal_connect_swapped(hide, "clicked", G_CALLBACK(gtk_widget_hide), self);
    adit_styled(adit_styled(hide, "flat"), "tool");
    /* Each in a box of its own: GTK 4.8 measures a row of unequal baselines in two ways. */
    for (GtkWidget **part = (GtkWidget *[]){icon, self->first, self->more, hide, NULL}; *part;
         part++)
        gtk_box_append(GTK_BOX(self), adit_stack_new(0, *part));
    g_object_set(adit_styled(self, "notices"), "spacing", 10, "visible", FALSE, "vexpand", FALSE,
                 NULL);
}
