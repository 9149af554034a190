/* Shows one figure or table of a run. */
#include "ui/item-view.h"

#include "engine/base/error.h"
#include "engine/timing/breakdown.h"
#include "ui/widgets.h"

struct _AditItemView {
    AdwBin parent;
    AditSelector *selector;
    AditRecord *record;
    AditItem item; /* without its tables */
    gboolean is_linked;
    GtkStack *views;
    AditFigureView *figure_view;
    AditTableView *table_view;
};

G_DEFINE_FINAL_TYPE(AditItemView, adit_item_view, ADW_TYPE_BIN)

static void clear_item(void *data)
{
    g_clear_pointer(&((AditItem *)data)->shown, adit_table_unref);
}

typedef enum { LEADING, USUAL, TIMING } Rank;

static Rank rank(const AditReport *report, const char *id, gboolean leads)
{
    return leads ? LEADING : !report->verdict && adit_is_of_timing(id) ? TIMING : USUAL;
}

static void add_items(GArray *items, const AditReport *report, Rank wanted)
{
    for (guint i = 0; i < report->figures->len; i++) {
        const AditFigure *figure = report->figures->pdata[i];
        if (rank(report, figure->id, FALSE) == wanted)
            g_array_append_vals(items, (&(AditItem){figure->id, figure->title, figure}), 1);
    }
    for (guint i = 0; i < report->tables->len; i++) {
        const AditReportTable *entry = &g_array_index(report->tables, AditReportTable, i);
        if (rank(report, entry->id, entry->role == ADIT_TABLE_LEAD) == wanted)
            g_array_append_vals(items,
                                (&(AditItem){entry->id, _(entry->title), NULL,
                                             adit_table_ref(entry->shown), entry->table}),
                                1);
    }
    if (report->row_outputs->len > 0 &&
        rank(report, "rows", adit_job_get_method(report->job)->gives_rows) == wanted) {
        AditTable *rows = adit_report_dup_rows(report);
        g_array_append_vals(items, (&(AditItem){"rows", _("Rows"), NULL, rows, rows}), 1);
    }
}

GArray *adit_report_list_items(const AditReport *report)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(AditItem));

    g_array_set_clear_func(items, clear_item);
    for (Rank wanted = LEADING; wanted <= TIMING; wanted++)
        add_items(items, report, wanted);
    return items;
}

guint adit_items_find(const GArray *items, const AditItem *other)
{
    for (guint i = 0; other && i < items->len; i++) {
        const AditItem *item = &g_array_index(items, AditItem, i);
        if (g_str_equal(item->id, other->id) && !item->figure == !other->figure)
            return i;
    }
    return 0;
}

static void link_views(AditItemView *self)
{
    const AditLink link =
        self->selector ? adit_selector_link(self->selector, self->record) : (AditLink){0};
    const gboolean is_table = self->item.id && !self->item.figure;

    self->is_linked = link.report != NULL;
    adit_figure_view_show(self->figure_view, self->item.figure, &link);
    adit_table_view_link(self->table_view, is_table ? &link : &(AditLink){0},
                         is_table ? self->item.id : "");
}

/* Another table may have been opened. */
static void check_link(AditItemView *self)
{
    if (self->is_linked != (adit_selector_link(self->selector, self->record).report != NULL))
        link_views(self);
}

void adit_item_view_follow(AditItemView *self, AditSelector *selector)
{
    self->selector = g_object_ref(selector);
    g_signal_connect_object(selector, "changed", G_CALLBACK(check_link), self, G_CONNECT_SWAPPED);
    adit_figure_view_follow(self->figure_view, selector);
    adit_table_view_follow(self->table_view, selector);
}

void adit_item_view_show(AditItemView *self, const AditRecord *record, const AditItem *item)
{
    G_GNUC_UNUSED g_autoptr(AditRecord) earlier = self->record;
    const AditTable *table = item ? item->shown : NULL;

    self->record = record ? adit_record_ref(record) : NULL;
    self->item = item ? (AditItem){item->id, item->title, item->figure} : (AditItem){0};
    adit_table_view_show(self->table_view, table, table ? item->title : "",
                         (AditGridStyle){ADIT_DIGITS_SHOWN, TRUE});
    link_views(self);
    gtk_stack_set_visible_child(self->views, table ? GTK_WIDGET(self->table_view)
                                                   : GTK_WIDGET(self->figure_view));
}

AditFigureView *adit_item_view_get_figure_view(AditItemView *self)
{
    return self->figure_view;
}

AditGrid *adit_item_view_get_grid(AditItemView *self)
{
    return adit_table_view_get_grid(self->table_view);
}

static void dispose(GObject *object)
{
    AditItemView *self = ADIT_ITEM_VIEW(object);

    g_clear_object(&self->selector);
    g_clear_pointer(&self->record, adit_record_unref);
    G_OBJECT_CLASS(adit_item_view_parent_class)->dispose(object);
}

static void adit_item_view_class_init(AditItemViewClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void adit_item_view_init(AditItemView *self)
{
    self->views = GTK_STACK(gtk_stack_new());
    self->figure_view = g_object_new(ADIT_TYPE_FIGURE_VIEW, NULL);
    self->table_view = g_object_new(ADIT_TYPE_TABLE_VIEW, NULL);
    gtk_stack_add_child(self->views, GTK_WIDGET(self->figure_view));
    gtk_stack_add_child(self->views, adit_styled(self->table_view, "result-table"));
    g_object_set(self, "child", self->views, "vexpand", TRUE, NULL);
}
