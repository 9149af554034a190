/* A grid with its scroll bars, and a line that spells out the current cell. */
#include "ui/table-view.h"

#include "ui/widgets.h"

enum { LONGEST_DESCRIPTION = 500 };

struct _AditTableView {
    GtkBox parent;
    AditGrid *grid;
    GtkLabel *cell;
};

G_DEFINE_FINAL_TYPE(AditTableView, adit_table_view, GTK_TYPE_BOX)

static void show_cell(AditTableView *self)
{
    g_autofree char *text = adit_grid_describe_cell(self->grid);

    if (g_utf8_strlen(text, -1) > LONGEST_DESCRIPTION)
        *g_utf8_offset_to_pointer(text, LONGEST_DESCRIPTION) = '\0';
    gtk_label_set_text(self->cell, text);
}

void adit_table_view_show(AditTableView *self, const AditTable *table, const char *name,
                          AditGridStyle style)
{
    adit_widget_describe(self->grid, name, NULL);
    adit_grid_set_table(self->grid, table, style);
    show_cell(self);
}

AditGrid *adit_table_view_get_grid(AditTableView *self)
{
    return self->grid;
}

static void adit_table_view_class_init(AditTableViewClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

    g_type_ensure(ADIT_TYPE_GRID);
    gtk_widget_class_set_template_from_resource(widget, ADIT_RESOURCE("ui/table-view.ui"));
    gtk_widget_class_bind_template_child(widget, AditTableView, grid);
    gtk_widget_class_bind_template_child(widget, AditTableView, cell);
    gtk_widget_class_bind_template_callback(widget, show_cell);
}

static void adit_table_view_init(AditTableView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
