/* A window's runs and studies. */
#include "ui/runs.h"

#include "engine/project/shelf.h"
#include "ui/background.h"
#include "ui/widgets.h"

#include <malloc.h>

/* Shared by reference, on the main thread. */
typedef struct {
    gint64 time;
    guint number;
    gboolean is_study;
    gboolean is_undone;
    AditRecord *record; /* until it is on the shelf */
    goffset place;
} Deletion;

struct _AditRuns {
    GObject parent;
    GPtrArray *records;
    guint last_numbers[2]; /* of runs, and of studies */
    guint revision;
    GPtrArray *deletions;
    guint done; /* how many of them are not undone */
    AditShelf *shelf;
};

G_DEFINE_FINAL_TYPE(AditRuns, adit_runs, G_TYPE_OBJECT)

const GPtrArray *adit_runs_get_records(AditRuns *self)
{
    return self->records;
}

guint adit_runs_get_revision(AditRuns *self)
{
    return self->revision;
}

static void announce(AditRuns *self, const char *signal, const AditRecord *record)
{
    self->revision++;
    g_signal_emit_by_name(self, signal, record);
    g_signal_emit_by_name(self, "changed");
}

static AditRecord *find(AditRuns *self, guint number, gboolean is_study)
{
    for (guint i = 0; i < self->records->len; i++) {
        AditRecord *record = self->records->pdata[i];
        if (record->number == number && adit_record_is_study(record) == is_study)
            return record;
    }
    return NULL;
}

static void take_out(AditRuns *self, const AditRecord *record)
{
    g_autoptr(AditRecord) kept = adit_record_ref(record);

    g_ptr_array_remove(self->records, kept);
    announce(self, "removed", kept);
}

/* Any of its number goes afterwards, so that the views stay on what they show. */
static void put_in(AditRuns *self, const AditRecord *record)
{
    const AditRecord *earlier = find(self, record->number, adit_record_is_study(record));
    guint *last = &self->last_numbers[adit_record_is_study(record)];
    guint place = self->records->len;

    while (place > 0 && ((AditRecord *)self->records->pdata[place - 1])->number > record->number)
        place--;
    *last = MAX(*last, record->number);
    g_ptr_array_insert(self->records, (int)place, adit_record_ref(record));
    announce(self, "added", record);
    if (earlier)
        take_out(self, earlier);
}

void adit_runs_add(AditRuns *self, const AditRecord *draft, const AditReport *report,
                   const AditRecord *replaced)
{
    g_autoptr(AditRecord) record =
        adit_record_new_like(draft, report,
                             replaced && g_ptr_array_find(self->records, replaced, NULL)
                                 ? replaced->number
                                 : self->last_numbers[report->verdict != NULL] + 1,
                             NULL);

    put_in(self, record);
}

void adit_runs_restore(AditRuns *self, const GPtrArray *records)
{
    while (self->records->len > 0)
        take_out(self, self->records->pdata[0]);
    for (guint i = 0; i < records->len; i++)
        put_in(self, records->pdata[i]);
}

void adit_runs_rename(AditRuns *self, const AditRecord *record, const char *name)
{
    const AditRecord *now = find(self, record->number, adit_record_is_study(record));
    g_autoptr(AditRecord) renamed =
        now ? adit_record_new_like(now, now->report, now->number, name) : NULL;

    if (renamed)
        put_in(self, renamed);
}

static void clear_deletion(void *deletion)
{
    g_clear_pointer(&((Deletion *)deletion)->record, adit_record_unref);
}

static void release_deletion(void *deletion)
{
    g_rc_box_release_full(deletion, clear_deletion);
}

/* A record on its way to the shelf, or back from it. */
typedef struct {
    Deletion *deletion;
    AditShelf *shelf;
    AditRecord *record;
    goffset place;
} Errand;

static void *give_memory_back(void *data, AditMonitor *monitor, GError **error)
{
    malloc_trim(0);
    return NULL;
}

static void free_errand(void *data)
{
    static const AditWork trimming = {give_memory_back};
    g_autofree Errand *errand = data;

    release_deletion(errand->deletion);
    adit_shelf_unref(errand->shelf);
    g_clear_pointer(&errand->record, adit_record_unref);
    adit_background_start(NULL, &trimming, NULL);
}

static void send(AditRuns *self, const AditWork *work, Deletion *deletion)
{
    const Errand errand = {g_rc_box_acquire(deletion), adit_shelf_ref(self->shelf),
                           deletion->record ? adit_record_ref(deletion->record) : NULL,
                           deletion->place};

    adit_background_start(self, work, g_memdup2(&errand, sizeof errand));
}

static void *shelve(void *data, AditMonitor *monitor, GError **error)
{
    Errand *errand = data;

    return adit_shelf_put(errand->shelf, errand->record, &errand->place, error) ? data : NULL;
}

/* If the disk is full, it stays in memory. */
static void on_shelved(void *owner, void *data, void *result, const GError *error)
{
    const Errand *errand = data;

    if (result && errand->deletion->record == errand->record) {
        clear_deletion(errand->deletion);
        errand->deletion->place = errand->place;
    }
}

static void carry_out(AditRuns *self, Deletion *deletion)
{
    static const AditWork work = {shelve, on_shelved, free_errand};
    const AditRecord *record = find(self, deletion->number, deletion->is_study);

    deletion->is_undone = FALSE;
    self->done++;
    if (!record)
        return;
    clear_deletion(deletion);
    deletion->record = adit_record_ref(record);
    take_out(self, record);
    send(self, &work, deletion);
}

void adit_runs_delete(AditRuns *self, const AditRecord *record)
{
    Deletion deletion = {g_get_monotonic_time(), record->number, adit_record_is_study(record)};

    g_ptr_array_set_size(self->deletions, (int)self->done);
    g_ptr_array_add(self->deletions, g_rc_box_dup(sizeof deletion, &deletion));
    carry_out(self, self->deletions->pdata[self->done]);
}

static void *fetch(void *data, AditMonitor *monitor, GError **error)
{
    return adit_shelf_get(((Errand *)data)->shelf, ((Errand *)data)->place, error);
}

static void on_fetched(void *self, void *data, void *record, const GError *error)
{
    if (error)
        g_signal_emit_by_name(self, "lost", error);
    else if (((Errand *)data)->deletion->is_undone)
        put_in(self, record);
}

gint64 adit_runs_peek(AditRuns *self, int direction)
{
    const guint place = direction < 0 ? self->done - 1 : self->done;

    return place < self->deletions->len ? ((Deletion *)self->deletions->pdata[place])->time : 0;
}

void adit_runs_travel(AditRuns *self, int direction)
{
    static const AditWork work = {fetch, on_fetched, free_errand,
                                  (GDestroyNotify)adit_record_unref};

    if (direction > 0) {
        carry_out(self, self->deletions->pdata[self->done]);
        return;
    }

    Deletion *deletion = self->deletions->pdata[--self->done];
    deletion->is_undone = TRUE;
    if (deletion->record)
        put_in(self, deletion->record);
    else
        send(self, &work, deletion);
}

static void finalize(GObject *object)
{
    AditRuns *self = ADIT_RUNS(object);

    g_ptr_array_unref(self->records);
    g_ptr_array_unref(self->deletions);
    adit_shelf_unref(self->shelf);
    G_OBJECT_CLASS(adit_runs_parent_class)->finalize(object);
}

static void adit_runs_class_init(AditRunsClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    adit_signal_add(class, "changed");
    for (const char **name = (const char *[]){"added", "removed", "lost", NULL}; *name; name++)
        g_signal_new(*name, ADIT_TYPE_RUNS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                     G_TYPE_POINTER);
}

static void adit_runs_init(AditRuns *self)
{
    self->records = adit_records_new();
    self->deletions = g_ptr_array_new_with_free_func(release_deletion);
    self->shelf = adit_shelf_new();
}
