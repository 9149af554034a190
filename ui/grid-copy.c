/* Copies a range of a grid's cells, for a spreadsheet. */
#include "ui/grid-copy.h"

#include "engine/base/error.h"
#include "engine/report/views.h"
#include "ui/background.h"
#include "ui/export-order.h"
#include "ui/widgets.h"

static void on_copied(void *grid, void *order, void *content, const GError *error)
{
    if (content)
        gdk_clipboard_set_content(gtk_widget_get_clipboard(grid), content);
    else
        adit_alert(grid, _("Nothing Was Copied"), error->message);
}

void adit_grid_copy(GtkWidget *grid, const AditGridLayout *layout, AditGridRange range)
{
    static const AditWork work = {adit_export_order_carry_out, on_copied, adit_export_order_free,
                                  g_object_unref};
    const size_t count = range.bottom - range.top + 1;

    if (count == 1 && range.left == range.right) {
        g_autofree char *text = adit_tsv_defuse(
            adit_column_format_whole(adit_table_get_column(layout->table, range.left),
                                     adit_grid_layout_get_row(layout, range.top), ADIT_TEXT));
        gdk_clipboard_set_text(gtk_widget_get_clipboard(grid), text);
        return;
    }

    GPtrArray *columns = adit_columns_new();
    uint32_t *rows = g_new(uint32_t, count);
    for (size_t i = range.left; i <= range.right; i++)
        g_ptr_array_add(columns, adit_column_ref(adit_table_get_column(layout->table, i)));
    for (size_t i = 0; i < count; i++)
        rows[i] = (uint32_t)adit_grid_layout_get_row(layout, range.top + i);

    const AditExportOrder order = {.table = adit_table_new(columns),
                                   .rows = g_bytes_new_take(rows, count * sizeof *rows)};
    adit_background_start(grid, &work, g_memdup2(&order, sizeof order));
}
