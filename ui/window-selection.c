/* The main window's actions on the selected rows. */
#include "engine/base/error.h"
#include "engine/prepare/numbered.h"
#include "ui/background.h"
#include "ui/column-dialog.h"
#include "ui/widgets.h"
#include "ui/window-private.h"

typedef struct {
    AditDataset *source;
    AditRowSet *rows;
    gboolean is_inverted;
} Order;

static void free_order(void *data)
{
    g_autofree Order *order = data;

    adit_dataset_unref(order->source);
    adit_row_set_unref(order->rows);
}

/* The rows as text take too long for the main thread. */
static void start(AditWindow *self, const AditWork *work, gboolean is_inverted)
{
    const Order order = {adit_dataset_ref(adit_preparation_get_source(self->preparation)),
                         adit_row_set_ref(adit_selector_get_rows(self->selector)), is_inverted};

    adit_background_start(self->workbench, work, g_memdup2(&order, sizeof order));
}

static void *make_explanation(void *data, AditMonitor *monitor, GError **error)
{
    AditJob *job = adit_job_new(adit_methods_find("explain"));
    g_autofree char *ranges = adit_row_set_print(((Order *)data)->rows);

    adit_job_set(job, "selected", ranges, NULL);
    return job;
}

static void run_explanation(void *workbench, void *data, void *job, const GError *error)
{
    if (adit_workbench_can_run(workbench))
        adit_workbench_run(workbench, job);
}

static void explain(GSimpleAction *action, GVariant *parameter, void *self)
{
    static const AditWork work = {make_explanation, run_explanation, free_order,
                                  (GDestroyNotify)adit_job_free};

    start(self, &work, FALSE);
}

static void *make_step(void *data, AditMonitor *monitor, GError **error)
{
    const Order *order = data;

    if (!order->is_inverted)
        return adit_keep_rows_step_new(order->source, order->rows);

    g_autoptr(AditRowSet) others = adit_row_set_new(order->rows->rows);
    adit_row_set_add_all(others, NULL, order->rows);
    return adit_keep_rows_step_new(order->source, others);
}

static void add_step(void *workbench, void *data, void *step, const GError *error)
{
    AditPreparation *preparation = adit_workbench_get_preparation(workbench);

    adit_preparation_set_step(preparation, adit_preparation_get_steps(preparation)->len, step);
}

static void restrict_rows(GSimpleAction *action, GVariant *parameter, void *data)
{
    static const AditWork work = {make_step, add_step, free_order, (GDestroyNotify)adit_job_free};
    AditWindow *self = data;

    start(self, &work, g_str_equal(g_action_get_name(G_ACTION(action)), "drop-selected"));
    adit_selector_pick(self->selector, NULL, 0);
    adit_window_show_toast(self, _("Added a step on the Data tab. Ctrl+Z undoes it."));
}

static void make_class(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;

    adit_column_dialog_present(self, self->preparation, self->selector, &(AditLink){0});
}

static void invert(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_selector_invert(ADIT_WINDOW(self)->selector);
}

static void clear(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_selector_pick(ADIT_WINDOW(self)->selector, NULL, 0);
}

static const GActionEntry entries[] = {
    {"explain", explain},
    {"make-class", make_class},
    {"keep-selected", restrict_rows},
    {"drop-selected", restrict_rows},
    {"invert-selection", invert},
    {"clear-selection", clear},
};

void adit_window_update_selection(AditWindow *self)
{
    const gboolean has_rows = adit_selector_get_rows(self->selector) != NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
        adit_window_enable(self, entries[i].name,
                           has_rows && (entries[i].activate != explain ||
                                        adit_workbench_can_run(self->workbench)));
}

void adit_window_add_selection(AditWindow *self)
{
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    g_signal_connect_object(self->selector, "changed", G_CALLBACK(adit_window_update_actions), self,
                            G_CONNECT_SWAPPED);
}
