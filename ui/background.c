/* Work on another thread, which keeps the application alive until it ends. */
#include "ui/background.h"

typedef struct {
    GWeakRef owner;
    const AditWork *work;
    void *data;
    AditMonitor *monitor;
    AditMonitor **latest; /* or NULL */
    void *result;
    GError *error;
} Errand;

static void run(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    Errand *errand = data;

    errand->result = errand->work->work(errand->data, errand->monitor, &errand->error);
    g_task_return_boolean(task, TRUE);
}

static void finish(GObject *application, GAsyncResult *task, void *data)
{
    g_autofree Errand *errand = data;
    g_autoptr(GObject) owner = g_weak_ref_get(&errand->owner);

    if (owner && (!errand->latest || *errand->latest == errand->monitor)) {
        if (errand->latest)
            g_clear_pointer(errand->latest, adit_monitor_unref);
        errand->work->done(owner, errand->data, errand->result, errand->error);
    }
    if (errand->result && errand->work->free_result)
        errand->work->free_result(errand->result);
    if (errand->work->free_data)
        errand->work->free_data(errand->data);
    g_clear_error(&errand->error);
    adit_monitor_unref(errand->monitor);
    g_weak_ref_clear(&errand->owner);
    g_application_release(G_APPLICATION(application));
}

void adit_background_drop(AditMonitor **latest)
{
    if (*latest)
        adit_monitor_cancel(*latest);
    g_clear_pointer(latest, adit_monitor_unref);
}

void adit_background_replace(void *owner, AditMonitor **latest, const AditWork *work, void *data)
{
    GApplication *application = g_application_get_default();
    Errand *errand = g_new0(Errand, 1);
    g_autoptr(GTask) task = g_task_new(application, NULL, finish, errand);

    g_weak_ref_init(&errand->owner, owner);
    errand->work = work;
    errand->data = data;
    errand->monitor = adit_monitor_new();
    errand->latest = latest;
    if (latest) {
        adit_background_drop(latest);
        *latest = adit_monitor_ref(errand->monitor);
    }
    g_application_hold(application);
    g_task_set_task_data(task, errand, NULL);
    g_task_run_in_thread(task, run);
}

void adit_background_start(void *owner, const AditWork *work, void *data)
{
    adit_background_replace(owner, NULL, work, data);
}
