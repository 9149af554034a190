/* Keeps a copy of the main window's unsaved work, and offers one that a crash has left. */
#include "engine/base/error.h"
#include "ui/background.h"
#include "ui/widgets.h"
#include "ui/window-private.h"

#include <glib/gstdio.h>

enum { SHORTEST_WAIT_MILLISECONDS = 1000 };

#define MOST_SHARE 0.1 /* of the time, that goes into writing copies */

typedef struct {
    AditProject *project;
    AditRecovery *place;
    char *name;
    double started;
} Order;

static void free_order(void *data)
{
    g_autofree Order *order = data;

    adit_project_free(order->project);
    adit_recovery_unref(order->place);
    g_free(order->name);
}

static void *write_copy(void *data, AditMonitor *monitor, GError **error)
{
    const Order *order = data;

    adit_recovery_set_name(order->place, order->name ? order->name : "Adit");
    adit_project_save(order->project, adit_recovery_get_path(order->place), error);
    return NULL;
}

static void on_written(void *owner, void *data, void *result, const GError *error)
{
    AditWindow *self = owner;

    self->copying.is_writing = FALSE;
    self->copying.seconds = adit_now() - ((Order *)data)->started;
    if (error)
        gtk_label_set_text(self->status, _("No copy could be kept: save soon"));
    adit_window_keep_copy(self);
}

static gboolean start_writing(void *data)
{
    static const AditWork work = {write_copy, on_written, free_order};
    AditWindow *self = data;
    AditCopying *copying = &self->copying;

    copying->timer = 0;
    copying->place = copying->place ? copying->place : adit_recovery_new();
    if (!copying->place)
        return G_SOURCE_REMOVE;

    const Order order = {adit_window_collect(self), adit_recovery_ref(copying->place),
                         adit_window_dup_name(self), adit_now()};
    order.project->original = adit_window_is_overtaken(self) ? NULL : g_strdup(self->saving.path);
    g_free(copying->stamp);
    copying->stamp = adit_window_dup_stamp(self);
    copying->is_writing = TRUE;
    adit_background_start(self, &work, g_memdup2(&order, sizeof order));
    return G_SOURCE_REMOVE;
}

void adit_window_drop_copy(AditWindow *self)
{
    g_clear_handle_id(&self->copying.timer, g_source_remove);
    g_clear_pointer(&self->copying.place, adit_recovery_unref);
    g_clear_pointer(&self->copying.stamp, g_free);
}

void adit_window_keep_copy(AditWindow *self)
{
    AditCopying *copying = &self->copying;
    g_autofree char *stamp = adit_window_dup_stamp(self);

    /* Until a recovered copy has opened, it is all that there is. */
    if (!adit_window_is_modified(self) && (copying->stamp || self->saving.path))
        adit_window_drop_copy(self);
    else if (adit_window_is_modified(self) && gtk_widget_get_realized(GTK_WIDGET(self)) &&
             !copying->timer && !copying->is_writing && g_strcmp0(stamp, copying->stamp) != 0)
        copying->timer = g_timeout_add(
            (guint)MAX(SHORTEST_WAIT_MILLISECONDS, 1000 * copying->seconds / MOST_SHARE),
            start_writing, self);
}

static gint64 get_time(const char *path)
{
    GStatBuf file = {0};

    g_stat(path, &file);
    return file.st_mtim.tv_sec * G_USEC_PER_SEC + file.st_mtim.tv_nsec / 1000;
}

/* From now on the copy is this window's own. */
static void on_recovered(AditWindow *self)
{
    AditRecovery *place = self->copying.place;

    g_signal_handlers_disconnect_by_func(self->workbench, on_recovered, self);
    self->saving.is_recovered = TRUE;
    /* A project that was saved after the copy is no longer the place for this work. */
    if (place && self->saving.path &&
        get_time(self->saving.path) > get_time(adit_recovery_get_path(place)))
        g_clear_pointer(&self->saving.path, g_free);
    if (place)
        adit_recovery_set_kept(place, FALSE);
    adit_window_update_actions(self);
    adit_window_offer_recovery(self);
}

static void on_not_recovered(AditWindow *self)
{
    if (g_signal_handlers_disconnect_by_func(self->workbench, on_recovered, self) > 0)
        adit_window_drop_copy(self);
}

static void on_answered(AditWindow *self, const char *answer)
{
    AditRecovery *offered = g_steal_pointer(&self->copying.offered);

    if (g_str_equal(answer, "recover")) {
        self = adit_window_find_room(self);
        self->copying.place = offered;
        g_clear_pointer(&self->saving.loading, g_free);
        g_signal_connect_swapped(self->workbench, "loaded", G_CALLBACK(on_recovered), self);
        g_signal_connect_swapped(self->workbench, "stopped", G_CALLBACK(on_not_recovered), self);
        adit_workbench_load(self->workbench, adit_recovery_get_path(offered));
        return;
    }
    adit_recovery_set_kept(offered, !g_str_equal(answer, "discard"));
    adit_recovery_unref(offered);
    if (g_str_equal(answer, "discard"))
        adit_window_offer_recovery(self);
}

void adit_window_offer_recovery(AditWindow *self)
{
    self->copying.offered = adit_recovery_claim();
    if (!self->copying.offered)
        return;

    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(
        get_time(adit_recovery_get_path(self->copying.offered)) / G_USEC_PER_SEC);
    g_autofree char *when = g_date_time_format(time, "%x %R");
    g_autofree char *name = adit_recovery_dup_name(self->copying.offered);
    g_autofree char *body = g_strdup_printf(
        _("Adit ended without saving the work on “%s”. It has a copy from %s."), name, when);
    adit_ask(self, _("Recover Unsaved Work?"), body,
             (const char *[]){"later", _("_Later"), "discard", _("_Discard"), "recover",
                              _("_Recover"), NULL},
             G_CALLBACK(on_answered), self);
}
