/* Live mode: a change of the form runs it again, as long as that is quick. */
#include "engine/base/error.h"
#include "ui/settings.h"
#include "ui/window-private.h"

enum { PAUSE_MILLISECONDS = 300 }; /* for the next key */

#define LONGEST_SECONDS 1.2

void adit_window_settle_live(AditWindow *self)
{
    g_clear_handle_id(&self->live.timer, g_source_remove);
    g_clear_pointer(&self->live.job, adit_job_free);
    self->live.job = adit_sidebar_make_job(self->sidebar, NULL);
    self->live.time = adit_preparation_get_time(self->preparation);
}

/* The latest of this method on the open table; or NULL. */
static const AditRecord *find_last(AditWindow *self, const AditJob *job)
{
    const GPtrArray *records = adit_runs_get_records(self->runs);

    for (guint i = records->len; i-- > 0;) {
        const AditRecord *record = records->pdata[i];
        if (adit_record_is_of(record, adit_preparation_get_source(self->preparation)) &&
            adit_job_get_method(record->asked) == adit_job_get_method(job))
            return record;
    }
    return NULL;
}

/* NULL if it may. */
static const char *explain_pause(const AditJob *job, const AditRecord *last)
{
    if (!adit_job_is(job, "device", "cpu") || adit_job_is_on_cluster(job))
        return _("Live only on this computer");
    return last && adit_report_get_run_seconds(last->report) > LONGEST_SECONDS
               ? _("Too slow for live: press Run")
               : NULL;
}

static gboolean run_again(void *data)
{
    AditWindow *self = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(AditJob) job = adit_sidebar_make_job(self->sidebar, &error);

    self->live.timer = 0;
    if (adit_preparation_get_failure(self->preparation) ||
        (job && self->live.job && adit_job_equals(job, self->live.job) &&
         self->live.time == adit_preparation_get_time(self->preparation)))
        return G_SOURCE_REMOVE;

    const AditRecord *last = job ? find_last(self, job) : NULL;
    const char *pause = job ? explain_pause(job, last) : error->message;
    if (pause)
        gtk_label_set_text(self->status, pause);
    else if (adit_workbench_run_live(
                 self->workbench, job,
                 last && !last->name && last->number == self->live.number ? last : NULL))
        adit_window_settle_live(self);
    return G_SOURCE_REMOVE;
}

static void on_changed(AditWindow *self)
{
    g_clear_handle_id(&self->live.timer, g_source_remove);
    if (gtk_widget_get_realized(GTK_WIDGET(self)) && adit_window_is_on(self, "live") &&
        adit_preparation_get_dataset(self->preparation) && !self->awaited)
        self->live.timer = g_timeout_add(PAUSE_MILLISECONDS, run_again, self);
}

/* Only what live mode has made may be replaced. */
static void on_finished(AditWindow *self, const AditReport *report, gboolean is_live)
{
    if (is_live)
        self->live.number = adit_results_get_record(self->results)->number;
}

static void switch_live(GSimpleAction *action, GVariant *state, void *self)
{
    g_simple_action_set_state(action, state);
    adit_settings_set_number("live", g_variant_get_boolean(state));
    on_changed(self);
}

void adit_window_add_live(AditWindow *self)
{
    const GActionEntry entry = {"live",
                                .state = adit_settings_get_number("live") ? "true" : "false",
                                .change_state = switch_live};

    g_action_map_add_action_entries(G_ACTION_MAP(self), &entry, 1, self);
    g_signal_connect_swapped(self->sidebar, "changed", G_CALLBACK(on_changed), self);
    g_signal_connect_swapped(self->workbench, "busy-changed", G_CALLBACK(on_changed), self);
    g_signal_connect_swapped(self->workbench, "finished", G_CALLBACK(on_finished), self);
}
