/* What a window works on: the open table, its runs, and the work that is under way or waits. */
#include "ui/workbench.h"

#include "engine/base/error.h"
#include "engine/data/fingerprint.h"
#include "engine/generate/generate.h"
#include "engine/hosts/batch.h"
#include "engine/import/import.h"
#include "engine/timing/breakdown.h"
#include "engine/timing/study.h"
#include "ui/background.h"

enum { POLL_MILLISECONDS = 100, LONGEST_LIVE_SECONDS = 3 };
enum {
    BUSY_CHANGED,
    PROGRESSED,
    PREVIEWED,
    OPENED,
    MISREAD,
    FINISHED,
    LOADED,
    EXPORTED,
    STOPPED,
    SIGNALS
};
typedef enum { OTHER, RUN, LIVE_RUN } Kind;

struct _AditWorkbench {
    GObject parent;
    AditPreparation *preparation;
    AditRuns *runs;
    AditMonitor *monitor;
    Kind kind;         /* of the work under way */
    gboolean computes; /* whether that would be a loss if it were ended */
    double started;
    GQueue waiting; /* of Order */
    guint poll;     /* while busy */
};

G_DEFINE_FINAL_TYPE(AditWorkbench, adit_workbench, G_TYPE_OBJECT)

static guint signals[SIGNALS];

/* All that the other thread touches. */
typedef struct {
    GFile *file;
    AditDataset *dataset;
    AditJob *job;
    AditReport *source;
    AditJob *study;
    AditProject *project;
    GError *data_error; /* of that */
    Kind kind;
    AditRecord *draft;
    AditRecord *replaced;
} Order;

static void free_order(void *data)
{
    g_autofree Order *order = data;

    g_clear_object(&order->file);
    g_clear_pointer(&order->dataset, adit_dataset_unref);
    g_clear_pointer(&order->job, adit_job_free);
    g_clear_pointer(&order->study, adit_job_free);
    g_clear_pointer(&order->source, adit_report_unref);
    g_clear_pointer(&order->project, adit_project_free);
    g_clear_error(&order->data_error);
    g_clear_pointer(&order->draft, adit_record_unref);
    g_clear_pointer(&order->replaced, adit_record_unref);
}

static AditMonitor *get_monitor(AditWorkbench *self)
{
    return self->monitor ? self->monitor : adit_preparation_get_monitor(self->preparation);
}

static gboolean poll_monitor(void *data)
{
    AditWorkbench *self = data;
    double fraction = 0;
    g_autofree char *text = adit_monitor_dup_progress(get_monitor(self), &fraction);
    g_autoptr(AditFigure) figure = adit_monitor_steal_figure(get_monitor(self));

    g_autofree char *with_queue =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s · %u run waits", "%s · %u runs wait",
                                    self->waiting.length),
                        text, self->waiting.length);

    if (self->monitor && self->kind == LIVE_RUN &&
        adit_now() - self->started > LONGEST_LIVE_SECONDS)
        adit_monitor_cancel(self->monitor);
    g_signal_emit(self, signals[PROGRESSED], 0, self->waiting.length > 0 ? with_queue : text,
                  fraction);
    if (figure && self->kind != LIVE_RUN)
        g_signal_emit(self, signals[PREVIEWED], 0, figure);
    return G_SOURCE_CONTINUE;
}

static void follow_work(AditWorkbench *self)
{
    if (adit_workbench_is_busy(self) == (self->poll != 0))
        return;
    if (self->poll)
        g_clear_handle_id(&self->poll, g_source_remove);
    else
        self->poll = g_timeout_add(POLL_MILLISECONDS, poll_monitor, self);
    g_signal_emit(self, signals[BUSY_CHANGED], 0);
    if (self->poll)
        poll_monitor(self);
}

static void begin(AditWorkbench *self, const AditWork *work, Order order)
{
    self->kind = order.kind;
    self->computes = order.dataset && order.kind != LIVE_RUN;
    self->started = adit_now();
    adit_background_replace(self, &self->monitor, work, g_memdup2(&order, sizeof order));
    follow_work(self);
}

static void end(AditWorkbench *self, const char *heading, const GError *error)
{
    follow_work(self);
    if (error)
        g_signal_emit(self, signals[STOPPED], 0, heading, error);
}

void adit_workbench_adopt(AditWorkbench *self, const AditDataset *dataset, AditRoles *roles,
                          const GPtrArray *steps)
{
    adit_preparation_open(self->preparation, dataset, roles, steps);
    g_signal_emit(self, signals[OPENED], 0);
}

static void *import_file(void *data, AditMonitor *monitor, GError **error)
{
    const Order *order = data;

    return adit_dataset_take_fingerprint(adit_import(
        &(AditImport){order->file, NULL, order->job, ADIT_IMPORT_REUSED}, monitor, error));
}

static void on_table_made(void *owner, void *data, void *dataset, const GError *error)
{
    const Order *order = data;
    const gboolean is_misread = order->file &&
                                g_error_matches(error, ADIT_ERROR, ADIT_ERROR_DATA) &&
                                g_file_query_exists(order->file, NULL);

    end(owner, order->file ? _("The File Could Not Be Opened") : _("The Table Could Not Be Made"),
        is_misread ? NULL : error);
    if (is_misread)
        g_signal_emit(owner, signals[MISREAD], 0, order->file, error->message);
    if (dataset)
        adit_workbench_adopt(owner, dataset, NULL, NULL);
}

void adit_workbench_open(AditWorkbench *self, GFile *file, const AditJob *options)
{
    static const AditWork work = {import_file, on_table_made, free_order,
                                  (GDestroyNotify)adit_dataset_unref};

    begin(self, &work, (Order){g_object_ref(file), .job = options ? adit_job_dup(options) : NULL});
}

static void *generate(void *data, AditMonitor *monitor, GError **error)
{
    const Order *order = data;

    return adit_dataset_take_fingerprint(adit_generate(order->job, monitor, error));
}

void adit_workbench_generate(AditWorkbench *self, const AditJob *job)
{
    static const AditWork work = {generate, on_table_made, free_order,
                                  (GDestroyNotify)adit_dataset_unref};

    begin(self, &work, (Order){.job = adit_job_dup(job)});
}

static void *load_project(void *data, AditMonitor *monitor, GError **error)
{
    Order *order = data;
    GFile *other = order->project ? order->file : NULL;

    adit_monitor_begin(monitor, N_("Opening the project"), 1);
    if (!other)
        order->project = adit_project_load(g_file_peek_path(order->file), error);
    if (order->project && order->project->name)
        order->dataset = adit_project_read_data(order->project, other, monitor, &order->data_error);
    return g_cancellable_set_error_if_cancelled(adit_monitor_get_cancellable(monitor),
                                                order->project ? error : NULL)
               ? NULL
               : order->project;
}

static void on_project_loaded(void *owner, void *data, void *result, const GError *error)
{
    AditWorkbench *self = owner;
    const Order *order = data;
    const AditProject *project = result;

    end(self, _("The Project Could Not Be Opened"), error);
    if (!project)
        return;
    if (order->dataset) {
        adit_preparation_open(self->preparation, order->dataset, project->roles, project->steps);
        g_signal_emit(self, signals[OPENED], 0);
    }
    adit_runs_restore(self->runs, project->records);
    g_signal_emit(self, signals[LOADED], 0, project, order->data_error);
}

static const AditWork loading = {load_project, on_project_loaded, free_order};

void adit_workbench_load(AditWorkbench *self, const char *path)
{
    begin(self, &loading, (Order){g_file_new_for_path(path)});
}

void adit_workbench_locate(AditWorkbench *self, AditProject *project, GFile *file)
{
    begin(self, &loading, (Order){g_object_ref(file), .project = project});
}

static void *make_report(void *data, AditMonitor *monitor, GError **error)
{
    const Order *order = data;

    if (order->study)
        return adit_study_run(order->dataset, order->job, order->study, monitor, error);
    if (order->file)
        return adit_report_add_timing(adit_result_load(g_file_peek_path(order->file), error));
    if (order->source)
        return adit_report_add_timing(adit_apply(order->source, order->dataset, monitor, error));

    AditReport *report = adit_run(order->dataset, order->job, monitor, error);
    return adit_job_get_method(order->job)->is_tool ? report : adit_report_add_timing(report);
}

static const char *name_failure(const Order *order)
{
    if (order->kind == LIVE_RUN)
        return NULL;
    if (order->source)
        return _("The Model Could Not Be Applied");
    if (order->file)
        return _("The Result Could Not Be Opened");
    return order->study ? _("The Study Failed") : _("The Run Failed");
}

static void announce_report(void *owner, void *data, void *report, const GError *error);

static const AditWork reporting = {make_report, announce_report, free_order,
                                   (GDestroyNotify)adit_report_unref};

static void announce_report(void *owner, void *data, void *report, const GError *error)
{
    AditWorkbench *self = owner;
    const Order *order = data;
    g_autofree Order *next = g_queue_pop_head(&self->waiting);

    end(self, name_failure(order), error);
    if (report) {
        adit_runs_add(self->runs, order->draft, report, order->replaced);
        g_signal_emit(self, signals[FINISHED], 0, report, order->kind == LIVE_RUN);
    }
    if (next)
        begin(self, &reporting, *next);
}

static AditDataset *ref_dataset(AditWorkbench *self)
{
    return adit_dataset_ref(adit_preparation_get_dataset(self->preparation));
}

static Order order_run(AditWorkbench *self, const AditJob *job, Kind kind)
{
    g_autoptr(AditRoles) roles = adit_preparation_dup_roles(self->preparation);
    AditDataset *dataset = ref_dataset(self);

    return (Order){.dataset = dataset,
                   .job = adit_job_dup(job),
                   .kind = kind,
                   .draft = adit_record_new(adit_preparation_get_source(self->preparation), dataset,
                                            roles, job)};
}

gboolean adit_workbench_is_computing(AditWorkbench *self)
{
    return self->monitor && self->computes;
}

gboolean adit_workbench_can_run(AditWorkbench *self)
{
    return !adit_preparation_get_monitor(self->preparation) &&
           (!self->monitor || self->kind != OTHER);
}

void adit_workbench_run(AditWorkbench *self, const AditJob *job)
{
    const Order order = order_run(self, job, RUN);

    if (self->monitor && self->kind == RUN)
        g_queue_push_tail(&self->waiting, g_memdup2(&order, sizeof order));
    else
        begin(self, &reporting, order);
}

gboolean adit_workbench_run_live(AditWorkbench *self, const AditJob *job,
                                 const AditRecord *replaced)
{
    if (!adit_workbench_can_run(self) || (self->monitor && self->kind != LIVE_RUN))
        return FALSE;

    Order order = order_run(self, job, LIVE_RUN);
    order.replaced = replaced ? adit_record_ref(replaced) : NULL;
    begin(self, &reporting, order);
    return TRUE;
}

void adit_workbench_study(AditWorkbench *self, const AditJob *job, const AditJob *study)
{
    begin(self, &reporting,
          (Order){.dataset = ref_dataset(self),
                  .job = adit_job_dup(job),
                  .study = adit_job_dup(study)});
}

void adit_workbench_open_result(AditWorkbench *self, GFile *file)
{
    begin(self, &reporting, (Order){g_object_ref(file)});
}

void adit_workbench_apply(AditWorkbench *self, const AditReport *source, const AditDataset *dataset)
{
    begin(self, &reporting,
          (Order){.dataset = adit_dataset_ref(dataset), .source = adit_report_ref(source)});
}

static void *export_job(void *data, AditMonitor *monitor, GError **error)
{
    const Order *order = data;

    adit_monitor_begin(monitor, N_("Exporting the job"), 1);
    return adit_batch_export(order->dataset, order->job, g_file_peek_path(order->file), monitor,
                             error)
               ? data
               : NULL;
}

static void announce_export(void *owner, void *data, void *result, const GError *error)
{
    end(owner, _("The Job Could Not Be Exported"), error);
    if (result)
        g_signal_emit(owner, signals[EXPORTED], 0, _("Saved the job and its Slurm script"));
}

void adit_workbench_export_job(AditWorkbench *self, const AditJob *job, GFile *folder)
{
    static const AditWork work = {export_job, announce_export, free_order};

    begin(self, &work, (Order){g_object_ref(folder), ref_dataset(self), adit_job_dup(job)});
}

void adit_workbench_cancel(AditWorkbench *self)
{
    g_queue_clear_full(&self->waiting, free_order);
    if (get_monitor(self))
        adit_monitor_cancel(get_monitor(self));
}

void adit_workbench_finish(AditWorkbench *self)
{
    if (self->monitor)
        adit_monitor_finish(self->monitor);
}

gboolean adit_workbench_can_finish(AditWorkbench *self)
{
    return self->monitor && adit_monitor_get_progress(self->monitor).can_finish;
}

AditPreparation *adit_workbench_get_preparation(AditWorkbench *self)
{
    return self->preparation;
}

AditRuns *adit_workbench_get_runs(AditWorkbench *self)
{
    return self->runs;
}

gboolean adit_workbench_is_busy(AditWorkbench *self)
{
    return get_monitor(self) != NULL;
}

static void finalize(GObject *object)
{
    AditWorkbench *self = ADIT_WORKBENCH(object);

    adit_background_drop(&self->monitor);
    g_clear_handle_id(&self->poll, g_source_remove);
    g_object_unref(self->preparation);
    g_object_unref(self->runs);
    g_queue_clear_full(&self->waiting, free_order);
    G_OBJECT_CLASS(adit_workbench_parent_class)->finalize(object);
}

static guint add_signal(const char *name, guint count, GType first, GType second)
{
    return g_signal_new(name, ADIT_TYPE_WORKBENCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                        G_TYPE_NONE, count, first, second);
}

static void adit_workbench_class_init(AditWorkbenchClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    signals[BUSY_CHANGED] = add_signal("busy-changed", 0, 0, 0);
    signals[PROGRESSED] = add_signal("progressed", 2, G_TYPE_STRING, G_TYPE_DOUBLE);
    signals[PREVIEWED] = add_signal("previewed", 1, G_TYPE_POINTER, 0);
    signals[OPENED] = add_signal("opened", 0, 0, 0);
    signals[MISREAD] = add_signal("misread", 2, G_TYPE_FILE, G_TYPE_STRING);
    signals[FINISHED] = add_signal("finished", 2, G_TYPE_POINTER, G_TYPE_BOOLEAN);
    signals[LOADED] = add_signal("loaded", 2, G_TYPE_POINTER, G_TYPE_POINTER);
    signals[EXPORTED] = add_signal("exported", 1, G_TYPE_STRING, 0);
    signals[STOPPED] = add_signal("stopped", 2, G_TYPE_STRING, G_TYPE_POINTER);
}

static void adit_workbench_init(AditWorkbench *self)
{
    self->runs = g_object_new(ADIT_TYPE_RUNS, NULL);
    self->preparation = g_object_new(ADIT_TYPE_PREPARATION, NULL);
    g_signal_connect_object(self->preparation, "changed", G_CALLBACK(follow_work), self,
                            G_CONNECT_SWAPPED);
}
