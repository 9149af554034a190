/* A strip that counts the selected rows and offers what can be done with them. */
#include "ui/selection-bar.h"

#include "engine/base/error.h"
#include "ui/widgets.h"

struct _AditSelectionBar {
    GtkBox parent;
    GtkWidget *count;
};

G_DEFINE_FINAL_TYPE(AditSelectionBar, adit_selection_bar, GTK_TYPE_BOX)

static void refresh(AditSelectionBar *self, AditSelector *selector)
{
    const AditRowSet *rows = adit_selector_get_rows(selector);
    const guint parts = adit_selector_get_parts(selector)->len;

    gtk_widget_set_visible(GTK_WIDGET(self), rows != NULL);
    if (!rows)
        return;

    g_autofree char *text = parts > 1
                                ? g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s rows in %u part",
                                                              "%s rows in %u parts", parts),
                                                  adit_format_count(rows->count, ADIT_TEXT), parts)
                                : g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s row selected",
                                                              "%s rows selected", rows->count),
                                                  adit_format_count(rows->count, ADIT_TEXT));
    gtk_label_set_text(GTK_LABEL(self->count), text);
}

void adit_selection_bar_follow(AditSelectionBar *self, AditSelector *selector)
{
    g_signal_connect_object(selector, "changed", G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
}

static void adit_selection_bar_class_init(AditSelectionBarClass *class)
{
}

static void adit_selection_bar_init(AditSelectionBar *self)
{
    const struct {
        const char *label;
        const char *action;
        const char *tooltip;
        const char *icon;
    } buttons[] = {
        {_("Explain"), "win.explain", _("Rank the variables that set these rows apart (Ctrl+D)")},
        {_("Make a Class…"), "win.make-class", _("Mark these rows in a new column (Ctrl+K)")},
        {_("Use Only"), "win.keep-selected", _("Add a step that keeps only these rows (Ctrl+J)")},
        {_("Leave Out"), "win.drop-selected",
         _("Add a step that removes these rows (Shift+Ctrl+J)")},
        {_("Select nothing"), "win.clear-selection", _("Select nothing (Shift+Ctrl+A)"),
         "window-close-symbolic"},
    };

    self->count = adit_line_new(NULL, "heading");
    gtk_widget_set_hexpand(self->count, TRUE);
    gtk_box_append(GTK_BOX(self), self->count);
    for (size_t i = 0; i < G_N_ELEMENTS(buttons); i++) {
        GtkWidget *button =
            adit_button_new(GTK_TYPE_BUTTON, buttons[i].label, buttons[i].icon, buttons[i].tooltip);
        gtk_button_set_has_frame(GTK_BUTTON(button), !buttons[i].icon);
        gtk_box_append(GTK_BOX(self), adit_with_action(button, buttons[i].action));
    }
    g_object_set(adit_styled(self, "selection-bar"), "spacing", 6, "visible", FALSE, NULL);
}
