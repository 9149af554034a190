/* A strip that lists warnings, and hides when there are none. */
#include "ui/notices.h"

#include "ui/widgets.h"

struct _AditNotices {
    GtkBox parent;
    GtkLabel *text;
};

G_DEFINE_FINAL_TYPE(AditNotices, adit_notices, GTK_TYPE_BOX)

void adit_notices_show(AditNotices *self, const GPtrArray *warnings)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; warnings && i < warnings->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? "\n" : "", (const char *)warnings->pdata[i]);
    gtk_label_set_text(self->text, text->str);
    gtk_widget_set_visible(GTK_WIDGET(self), text->len > 0);
}

static void adit_notices_class_init(AditNoticesClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget, ADIT_RESOURCE("ui/notices.ui"));
    gtk_widget_class_bind_template_child(widget, AditNotices, text);
}

static void adit_notices_init(AditNotices *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
