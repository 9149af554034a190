/* One line of a list of columns. */
#include "ui/column-row.h"

#include "engine/base/error.h"
#include "ui/widgets.h"

/* The letters are Sipina's. */
static const struct {
    const char *letters;
    const char *style;
    const char *meaning;
} marks[ADIT_READ_TYPES] = {
    [ADIT_READ_NUMERIC] = {N_("C"), "continuous", N_("Continuous")},
    [ADIT_READ_CATEGORICAL] = {N_("D"), "discrete", N_("Discrete")},
    [ADIT_READ_IDENTIFIER] = {N_("ID"), "plain", N_("Identifier")},
    [ADIT_READ_NOT] = {N_("–"), "plain", N_("Skipped")},
};

static GtkWidget *show_mark(GtkWidget *mark, AditReadType type)
{
    gtk_label_set_text(GTK_LABEL(mark), _(marks[type].letters));
    gtk_widget_set_css_classes(mark, (const char *[]){"mark", marks[type].style, NULL});
    gtk_widget_set_valign(mark, GTK_ALIGN_CENTER);
    adit_widget_describe(mark, _(marks[type].meaning), NULL);
    return mark;
}

GtkWidget *adit_column_row_new(void)
{
    GtkWidget *name = adit_line_new(NULL, NULL);

    g_object_set(name, "hexpand", TRUE, "max-width-chars", 1, NULL);
    return adit_row_new(
        8, gtk_label_new(NULL), name,
        adit_styled(gtk_image_new_from_icon_name("dialog-warning-symbolic"), "warning"),
        adit_label_new(NULL, "detail"));
}

void adit_column_row_show(GtkWidget *row, const AditColumnLine *line)
{
    GtkWidget *name =
        gtk_widget_get_next_sibling(show_mark(gtk_widget_get_first_child(row), line->type));

    gtk_label_set_text(GTK_LABEL(name), line->name);
    gtk_widget_set_opacity(name, line->type == ADIT_READ_NOT ? 0.5 : 1);
    gtk_widget_set_visible(gtk_widget_get_next_sibling(name), line->note != NULL);
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(row)), line->detail ? line->detail : "");
    gtk_widget_set_tooltip_text(row, line->note);
}

GtkWidget *adit_column_legend_new(void)
{
    GtkWidget *legend = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 14);

    for (AditReadType type = ADIT_READ_NUMERIC; type < ADIT_READ_NOT; type++)
        gtk_box_append(GTK_BOX(legend),
                       adit_row_new(6, show_mark(gtk_label_new(NULL), type),
                                    adit_label_new(_(marks[type].meaning), "detail")));
    return legend;
}
