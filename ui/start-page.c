/* What the window shows before a table is open. */
#include "ui/start-page.h"

#include "ui/sources.h"
#include "ui/widgets.h"

struct _AditStartPage {
    AdwBin parent;
    GtkBox *samples;
    GtkBox *recent;
};

G_DEFINE_FINAL_TYPE(AditStartPage, adit_start_page, ADW_TYPE_BIN)

/* Takes `sources`. */
static void fill(GtkBox *box, GArray *sources)
{
    for (guint i = 0; i < sources->len; i++) {
        const AditSource *source = &g_array_index(sources, AditSource, i);
        GtkWidget *button = gtk_button_new();
        GtkWidget *lines = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);

        gtk_box_append(GTK_BOX(lines), adit_line_new(source->name, "heading"));
        gtk_box_append(GTK_BOX(lines), adit_line_new(source->detail, "detail"));
        gtk_button_set_child(GTK_BUTTON(button), lines);
        gtk_widget_add_css_class(button, "card");
        gtk_widget_add_css_class(button, "source");
        gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", source->uri);
        gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.open-uri");
        adit_widget_describe(button, source->name, source->detail);
        gtk_box_append(box, button);
    }
    gtk_widget_set_visible(GTK_WIDGET(box), sources->len > 0);
    g_array_unref(sources);
}

static void adit_start_page_class_init(AditStartPageClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget, ADIT_RESOURCE("ui/start-page.ui"));
    gtk_widget_class_bind_template_child(widget, AditStartPage, samples);
    gtk_widget_class_bind_template_child(widget, AditStartPage, recent);
}

static void adit_start_page_init(AditStartPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    fill(self->samples, adit_sources_list_samples());
    fill(self->recent, adit_sources_list_recent());
}
