/* What a window works on: the open table, and the one import or run that may be under way. */
#include "ui/workbench.h"

#include "engine/base/error.h"
#include "engine/generate/generate.h"
#include "engine/import/import.h"
#include "ui/background.h"

enum { POLL_MILLISECONDS = 100 };
enum { BUSY_CHANGED, PROGRESSED, PREVIEWED, OPENED, FINISHED, STOPPED, SIGNALS };

struct _AditWorkbench {
    GObject parent;
    AditDataset *dataset;
    AditMonitor *monitor; /* while busy */
    guint poll;
};

G_DEFINE_FINAL_TYPE(AditWorkbench, adit_workbench, G_TYPE_OBJECT)

static guint signals[SIGNALS];

/* All that the other thread touches. */
typedef struct {
    AditMonitor *monitor;
    GFile *file;
    AditDataset *dataset;
    AditJob *job;
    AditReport *source;
} Order;

static void free_order(void *data)
{
    g_autofree Order *order = data;

    adit_monitor_unref(order->monitor);
    g_clear_object(&order->file);
    g_clear_pointer(&order->dataset, adit_dataset_unref);
    g_clear_pointer(&order->job, adit_job_free);
    g_clear_pointer(&order->source, adit_report_unref);
}

static gboolean poll_monitor(void *data)
{
    AditWorkbench *self = data;
    double fraction = 0;
    g_autofree char *text = adit_monitor_dup_progress(self->monitor, &fraction);
    g_autoptr(AditFigure) figure = adit_monitor_steal_figure(self->monitor);

    g_signal_emit(self, signals[PROGRESSED], 0, text, fraction);
    if (figure)
        g_signal_emit(self, signals[PREVIEWED], 0, figure);
    return G_SOURCE_CONTINUE;
}

static void begin(AditWorkbench *self, const AditWork *work, Order order)
{
    g_return_if_fail(!self->monitor);

    self->monitor = adit_monitor_new();
    self->poll = g_timeout_add(POLL_MILLISECONDS, poll_monitor, self);
    g_signal_emit(self, signals[BUSY_CHANGED], 0);
    poll_monitor(self);

    order.monitor = adit_monitor_ref(self->monitor);
    adit_background_start(self, work, g_memdup2(&order, sizeof order));
}

static void end(AditWorkbench *self, const char *heading, const GError *error)
{
    g_clear_handle_id(&self->poll, g_source_remove);
    g_clear_pointer(&self->monitor, adit_monitor_unref);
    g_signal_emit(self, signals[BUSY_CHANGED], 0);
    if (error)
        g_signal_emit(self, signals[STOPPED], 0, heading, error);
}

static void *import_file(void *data, GError **error)
{
    const Order *order = data;

    return adit_import(&(AditImport){order->file}, order->monitor, error);
}

static void adopt_dataset(void *owner, void *data, void *dataset, const GError *error)
{
    AditWorkbench *self = owner;
    GFile *file = ((const Order *)data)->file;

    if (dataset) {
        g_clear_pointer(&self->dataset, adit_dataset_unref);
        self->dataset = adit_dataset_ref(dataset);
    }
    end(self, file ? _("The File Could Not Be Opened") : _("The Table Could Not Be Made"), error);
    if (dataset)
        g_signal_emit(self, signals[OPENED], 0, file);
}

void adit_workbench_open(AditWorkbench *self, GFile *file)
{
    static const AditWork work = {import_file, adopt_dataset, free_order,
                                  (GDestroyNotify)adit_dataset_unref};

    begin(self, &work, (Order){.file = g_object_ref(file)});
}

static void *generate(void *data, GError **error)
{
    const Order *order = data;

    return adit_generate(order->job, order->monitor, error);
}

void adit_workbench_generate(AditWorkbench *self, const AditJob *job)
{
    static const AditWork work = {generate, adopt_dataset, free_order,
                                  (GDestroyNotify)adit_dataset_unref};

    begin(self, &work, (Order){.job = adit_job_dup(job)});
}

static void *run_job(void *data, GError **error)
{
    const Order *order = data;

    return adit_run(order->dataset, order->job, order->monitor, error);
}

static void announce_report(void *owner, void *data, void *report, const GError *error)
{
    end(owner,
        ((const Order *)data)->source ? _("The Model Could Not Be Applied") : _("The Run Failed"),
        error);
    if (report)
        g_signal_emit(owner, signals[FINISHED], 0, report);
}

void adit_workbench_run(AditWorkbench *self, const AditJob *job)
{
    static const AditWork work = {run_job, announce_report, free_order,
                                  (GDestroyNotify)adit_report_unref};

    begin(self, &work,
          (Order){.dataset = adit_dataset_ref(self->dataset), .job = adit_job_dup(job)});
}

static void *apply_model(void *data, GError **error)
{
    const Order *order = data;
    g_autoptr(AditDataset) dataset = import_file(data, error);

    return dataset ? adit_apply(order->source, dataset, order->monitor, error) : NULL;
}

void adit_workbench_apply(AditWorkbench *self, const AditReport *source, GFile *file)
{
    static const AditWork work = {apply_model, announce_report, free_order,
                                  (GDestroyNotify)adit_report_unref};

    begin(self, &work, (Order){.file = g_object_ref(file), .source = adit_report_ref(source)});
}

void adit_workbench_cancel(AditWorkbench *self)
{
    if (self->monitor)
        adit_monitor_cancel(self->monitor);
}

const AditDataset *adit_workbench_get_dataset(AditWorkbench *self)
{
    return self->dataset;
}

gboolean adit_workbench_is_busy(AditWorkbench *self)
{
    return self->monitor != NULL;
}

static void dispose(GObject *object)
{
    AditWorkbench *self = ADIT_WORKBENCH(object);

    adit_workbench_cancel(self);
    g_clear_handle_id(&self->poll, g_source_remove);
    g_clear_pointer(&self->monitor, adit_monitor_unref);
    g_clear_pointer(&self->dataset, adit_dataset_unref);
    G_OBJECT_CLASS(adit_workbench_parent_class)->dispose(object);
}

static guint add_signal(const char *name, guint count, GType first, GType second)
{
    return g_signal_new(name, ADIT_TYPE_WORKBENCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                        G_TYPE_NONE, count, first, second);
}

static void adit_workbench_class_init(AditWorkbenchClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    signals[BUSY_CHANGED] = add_signal("busy-changed", 0, 0, 0);
    signals[PROGRESSED] = add_signal("progressed", 2, G_TYPE_STRING, G_TYPE_DOUBLE);
    signals[PREVIEWED] = add_signal("previewed", 1, G_TYPE_POINTER, 0);
    signals[OPENED] = add_signal("opened", 1, G_TYPE_FILE, 0);
    signals[FINISHED] = add_signal("finished", 1, G_TYPE_POINTER, 0);
    signals[STOPPED] = add_signal("stopped", 2, G_TYPE_STRING, G_TYPE_POINTER);
}

static void adit_workbench_init(AditWorkbench *self)
{
}
