/* A grid with its scroll bars, and a line that spells out the current cell. */
#include "ui/table-view.h"

#include "ui/widgets.h"

enum { LONGEST_DESCRIPTION = 500 };

struct _AditTableView {
    GtkBox parent;
    AditGrid *grid;
    GtkLabel *cell;
    AditSelector *selector; /* or NULL */
    AditLink link;
    const char *id; /* of a report's table; NULL for the data */
};

G_DEFINE_FINAL_TYPE(AditTableView, adit_table_view, GTK_TYPE_BOX)

static void show_cell(AditTableView *self)
{
    g_autofree char *text = adit_grid_describe_cell(self->grid);

    if (g_utf8_strlen(text, -1) > LONGEST_DESCRIPTION)
        *g_utf8_offset_to_pointer(text, LONGEST_DESCRIPTION) = '\0';
    gtk_label_set_text(self->cell, text);
}

static void light(AditTableView *self)
{
    const AditColumn *numbers =
        self->link.report ? adit_report_find_numbers(self->link.report, self->id) : NULL;

    if (self->selector)
        adit_grid_light(self->grid,
                        numbers || !self->id ? adit_selector_get_rows(self->selector) : NULL,
                        numbers);
}

static AditRowSet *number_lines(AditTableView *self, const GArray *lines)
{
    AditRowSet *rows = adit_row_set_new(self->link.rows);

    for (guint i = 0; i < lines->len; i++)
        adit_row_set_add(
            rows, adit_dataset_number_row(self->link.dataset, g_array_index(lines, uint32_t, i)));
    return rows;
}

static void on_picked(AditTableView *self, GdkModifierType keys)
{
    size_t left = 0;
    size_t right = 0;
    g_autoptr(GArray) lines = adit_grid_dup_range(self->grid, &left, &right);
    g_autoptr(AditRowSet) rows =
        self->link.report    ? adit_link_find_cells(&self->link, self->id, lines, left, right)
        : self->link.dataset ? number_lines(self, lines)
                             : NULL;

    if (rows)
        adit_selector_pick(self->selector, rows, keys);
}

void adit_table_view_follow(AditTableView *self, AditSelector *selector)
{
    self->selector = g_object_ref(selector);
    g_signal_connect_object(selector, "changed", G_CALLBACK(light), self, G_CONNECT_SWAPPED);
    g_signal_connect_swapped(self->grid, "picked", G_CALLBACK(on_picked), self);
}

void adit_table_view_link(AditTableView *self, const AditLink *link, const char *id)
{
    adit_link_clear(&self->link);
    self->link = adit_link_copy(link);
    self->id = id;
    light(self);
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

static void finalize(GObject *object)
{
    adit_link_clear(&ADIT_TABLE_VIEW(object)->link);
    g_clear_object(&ADIT_TABLE_VIEW(object)->selector);
    G_OBJECT_CLASS(adit_table_view_parent_class)->finalize(object);
}

static void adit_table_view_class_init(AditTableViewClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;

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
