/* A window with two runs side by side. */
#include "ui/comparison.h"

#include "engine/base/error.h"
#include "engine/report/comparison.h"
#include "ui/widgets.h"

#define ADIT_TYPE_COMPARISON adit_comparison_get_type()
G_DECLARE_FINAL_TYPE(AditComparison, adit_comparison, ADIT, COMPARISON, AdwWindow)

typedef struct {
    GtkDropDown *runs;
    GtkDropDown *contents;
    GArray *items;
    AditItemView *view;
} Side;

struct _AditComparison {
    AdwWindow parent;
    GPtrArray *records;
    Side sides[2];
    AditTableView *differences;
    gboolean is_updating;
};

G_DEFINE_FINAL_TYPE(AditComparison, adit_comparison, ADW_TYPE_WINDOW)

static const AditRecord *get_record(AditComparison *self, const Side *side)
{
    return self->records->pdata[gtk_drop_down_get_selected(side->runs)];
}

static const AditItem *get_item(const Side *side)
{
    const guint place = gtk_drop_down_get_selected(side->contents);

    return place < side->items->len ? &g_array_index(side->items, AditItem, place) : NULL;
}

static void show_items(AditComparison *self)
{
    for (const Side *side = self->sides; side < self->sides + 2; side++)
        adit_item_view_show(side->view, get_record(self, side), get_item(side));
}

/* The other side follows, if it has the like. */
static void on_item_chosen(AditComparison *self, GParamSpec *spec, const GtkDropDown *contents)
{
    const gboolean is_right = contents == self->sides[1].contents;
    const Side *other = &self->sides[!is_right];

    if (self->is_updating)
        return;

    const AditItem *item = get_item(&self->sides[is_right]);
    const guint place = adit_items_find(other->items, item);
    self->is_updating = TRUE;
    if (item && other->items->len > 0 &&
        g_str_equal(g_array_index(other->items, AditItem, place).id, item->id))
        gtk_drop_down_set_selected(other->contents, place);
    self->is_updating = FALSE;
    show_items(self);
}

static void list_contents(AditComparison *self, Side *side, const AditItem *like)
{
    g_autoptr(GPtrArray) titles = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    GArray *items = adit_report_list_items(get_record(self, side)->report);

    for (guint i = 0; i < items->len; i++)
        g_ptr_array_add(titles, (char *)g_array_index(items, AditItem, i).title);
    adit_drop_down_set_choices(side->contents, (const char **)titles->pdata,
                               adit_items_find(items, like));
    g_clear_pointer(&side->items, g_array_unref);
    side->items = items;
}

static void show_runs(AditComparison *self, const AditItem *like)
{
    const AditRecord *records[] = {get_record(self, &self->sides[0]),
                                   get_record(self, &self->sides[1])};
    g_autofree char *left = adit_record_dup_title(records[0]);
    g_autofree char *right = adit_record_dup_title(records[1]);
    g_autofree char *distinct = g_strconcat(right, g_str_equal(left, right) ? " " : "", NULL);
    g_autoptr(AditTable) table =
        adit_reports_compare((const AditReport *[]){records[0]->report, records[1]->report},
                             (const char *[]){left, distinct});

    self->is_updating = TRUE;
    for (Side *side = self->sides; side < self->sides + 2; side++)
        list_contents(self, side, side->items ? get_item(side) : like);
    self->is_updating = FALSE;
    adit_table_view_show(self->differences, table, _("Differences"),
                         (AditGridStyle){ADIT_DIGITS_SHOWN, TRUE});
    show_items(self);
}

static void on_run_chosen(AditComparison *self)
{
    if (!self->is_updating)
        show_runs(self, NULL);
}

static GtkWidget *make_side(AditComparison *self, Side *side, guint run, AditSelector *selector)
{
    g_autoptr(GPtrArray) titles = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    const gboolean is_left = side == self->sides;

    for (guint i = 0; i < self->records->len; i++)
        g_ptr_array_add(titles, adit_record_dup_title(self->records->pdata[i]));
    side->runs = GTK_DROP_DOWN(adit_drop_down_new());
    side->contents = GTK_DROP_DOWN(adit_drop_down_new());
    side->view = g_object_new(ADIT_TYPE_ITEM_VIEW, NULL);
    adit_drop_down_set_choices(side->runs, (const char **)titles->pdata, run);
    adit_widget_describe(side->runs, is_left ? _("Run on the left") : _("Run on the right"), NULL);
    adit_widget_describe(side->contents, _("Figures and tables"), NULL);
    adit_item_view_follow(side->view, selector);
    g_signal_connect_swapped(side->runs, "notify::selected", G_CALLBACK(on_run_chosen), self);
    g_signal_connect_swapped(side->contents, "notify::selected", G_CALLBACK(on_item_chosen), self);

    GtkWidget *choices = adit_row_new(6, side->runs, side->contents);
    gtk_box_set_homogeneous(GTK_BOX(choices), TRUE);
    return adit_styled(adit_stack_new(0, adit_styled(choices, "padded"), side->view), "view");
}

void adit_comparison_present(void *parent, const GPtrArray *records, const AditRecord *chosen,
                             const AditItem *item, AditSelector *selector)
{
    AditComparison *self = g_object_new(ADIT_TYPE_COMPARISON, "title", _("Compare Runs"),
                                        "transient-for", parent, "destroy-with-parent", TRUE,
                                        "default-width", gtk_widget_get_width(parent) - 40,
                                        "default-height", gtk_widget_get_height(parent) - 40, NULL);
    guint place = 0;

    for (guint i = 0; i < records->len; i++)
        g_ptr_array_add(self->records, adit_record_ref(records->pdata[i]));
    g_ptr_array_find(self->records, chosen, &place);
    place = MAX(place, 1);

    GtkWidget *sides = adit_row_new(1, make_side(self, &self->sides[0], place - 1, selector),
                                    make_side(self, &self->sides[1], place, selector));
    gtk_box_set_homogeneous(GTK_BOX(sides), TRUE);
    self->differences = g_object_new(ADIT_TYPE_TABLE_VIEW, "height-request", 190, NULL);
    adw_window_set_content(
        ADW_WINDOW(self),
        adit_stack_new(0, adw_header_bar_new(),
                       g_object_new(GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL,
                                    "start-child", sides, "end-child",
                                    adit_styled(self->differences, "result-table"),
                                    "resize-end-child", FALSE, "shrink-start-child", FALSE,
                                    "shrink-end-child", FALSE, NULL)));
    show_runs(self, item);
    gtk_window_present(GTK_WINDOW(self));
}

static void dispose(GObject *object)
{
    ADIT_COMPARISON(object)->is_updating = TRUE;
    G_OBJECT_CLASS(adit_comparison_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    AditComparison *self = ADIT_COMPARISON(object);

    g_array_unref(self->sides[0].items);
    g_array_unref(self->sides[1].items);
    g_ptr_array_unref(self->records);
    G_OBJECT_CLASS(adit_comparison_parent_class)->finalize(object);
}

static void adit_comparison_class_init(AditComparisonClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void adit_comparison_init(AditComparison *self)
{
    self->records = adit_records_new();
    adit_window_close_on_escape(self);
}
