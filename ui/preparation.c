/* The open table, the roles and the steps that have been chosen for it, and the table they give. */
#include "ui/preparation.h"

#include "engine/base/error.h"
#include "ui/background.h"
#include "ui/widgets.h"

/* Immutable, and shared by reference. */
typedef struct {
    AditRoles *roles;
    GPtrArray *steps;
    gint64 time;
} Plan;

/* A plan, and what comes of it. */
typedef struct {
    Plan *plan;
    AditDataset *source;
    AditDataset *dataset;
    char *failure;
    gboolean is_bare; /* a table that has just been opened, before its steps */
} Result;

struct _AditPreparation {
    GObject parent;
    AditDataset *read; /* as the importer gave it */
    GPtrArray *history;
    guint current;
    Result result;
    AditMonitor *monitor;
};

G_DEFINE_FINAL_TYPE(AditPreparation, adit_preparation, G_TYPE_OBJECT)

static void clear_plan(void *data)
{
    g_hash_table_unref(((Plan *)data)->roles);
    g_ptr_array_unref(((Plan *)data)->steps);
}

static void release_plan(void *plan)
{
    g_rc_box_release_full(plan, clear_plan);
}

/* Takes `steps`. */
static Plan *make_plan(AditRoles *roles, GPtrArray *steps)
{
    Plan plan = {roles ? adit_roles_dup(roles) : adit_roles_new(), steps, g_get_monotonic_time()};

    return g_rc_box_dup(sizeof plan, &plan);
}

static Plan *get_plan(AditPreparation *self)
{
    return self->history->pdata[self->current];
}

static void clear_result(Result *result)
{
    g_clear_pointer(&result->plan, release_plan);
    g_clear_pointer(&result->source, adit_dataset_unref);
    g_clear_pointer(&result->dataset, adit_dataset_unref);
    g_clear_pointer(&result->failure, g_free);
}

static void free_result(void *result)
{
    clear_result(result);
    g_free(result);
}

static Result start_result(AditPreparation *self, Plan *plan)
{
    return (Result){g_rc_box_acquire(plan), adit_dataset_cast(self->read, plan->roles)};
}

/* Takes what `result` holds. */
static void adopt(AditPreparation *self, Result *result)
{
    clear_result(&self->result);
    self->result = *result;
    *result = (Result){0};
    if (!self->result.dataset)
        self->result.dataset = adit_dataset_ref(self->result.source);
}

static void *take_steps(void *data, AditMonitor *monitor, GError **error)
{
    Result *result = data;
    g_autoptr(GPtrArray) steps = adit_jobs_dup(result->plan->steps);
    g_autoptr(GError) failure = NULL;
    size_t failed = 0;

    result->dataset = adit_prepare_in_roles(result->source, result->plan->roles, steps, monitor,
                                            &failed, &failure);
    if (g_cancellable_set_error_if_cancelled(adit_monitor_get_cancellable(monitor), error))
        return NULL;
    if (failure) {
        result->failure = g_strdup(failure->message);
        g_ptr_array_set_size(steps, (int)failed);
        result->dataset =
            adit_prepare_in_roles(result->source, result->plan->roles, steps, monitor, NULL, error);
    }
    return result->dataset ? result : NULL;
}

/* Takes `plan`. */
static void remember(AditPreparation *self, Plan *plan)
{
    g_ptr_array_set_size(self->history, (int)MIN(self->current + 1, self->history->len));
    g_ptr_array_add(self->history, plan);
    self->current = self->history->len - 1;
}

static void on_steps_taken(void *owner, void *data, void *result, const GError *error)
{
    AditPreparation *self = owner;

    if (result)
        adopt(self, result);
    else if (self->result.is_bare && !self->result.failure)
        self->result.failure = g_strdup(
            _("The steps were cancelled. Reload the table, or change a step, to take them."));
    else if (!self->result.is_bare &&
             !g_ptr_array_find(self->history, self->result.plan, &self->current))
        remember(self, g_rc_box_acquire(self->result.plan));
    g_signal_emit_by_name(self, "changed");
}

static void carry_out(AditPreparation *self)
{
    static const AditWork work = {take_steps, on_steps_taken, free_result};
    Result result = start_result(self, get_plan(self));

    adit_background_drop(&self->monitor);
    if (result.plan->steps->len == 0)
        adopt(self, &result);
    else
        adit_background_replace(self, &self->monitor, &work, g_memdup2(&result, sizeof result));
    g_signal_emit_by_name(self, "changed");
}

/* Takes `steps`. */
static void change(AditPreparation *self, AditRoles *roles, GPtrArray *steps)
{
    remember(self, make_plan(roles, steps));
    carry_out(self);
}

gboolean adit_preparation_is_from(AditPreparation *self, GFile *file, GBytes *pasted)
{
    const AditOrigin *origin = self->read ? self->read->origin : NULL;

    return origin && (file ? origin->file && g_file_equal(file, origin->file)
                           : pasted && pasted == origin->pasted);
}

void adit_preparation_open(AditPreparation *self, const AditDataset *source, AditRoles *roles,
                           const GPtrArray *steps)
{
    const gboolean is_same =
        adit_preparation_is_from(self, source->origin->file, source->origin->pasted);

    steps = !steps && is_same ? get_plan(self)->steps : steps;
    /* Earlier choices would go by names that the columns may no longer have. */
    if (!is_same || roles) {
        Plan *plan = make_plan(roles, steps ? adit_jobs_dup(steps) : adit_jobs_new());
        g_ptr_array_set_size(self->history, 0);
        remember(self, plan);
    }
    g_clear_pointer(&self->read, adit_dataset_unref);
    self->read = adit_dataset_ref(source);

    /* Until the steps are through, the table is shown without them. */
    Plan *bare = make_plan(get_plan(self)->roles, adit_jobs_new());
    Result result = start_result(self, bare);
    release_plan(bare);
    result.is_bare = TRUE;
    adopt(self, &result);
    carry_out(self);
}

const AditDataset *adit_preparation_get_read(AditPreparation *self)
{
    return self->read;
}

const AditDataset *adit_preparation_get_source(AditPreparation *self)
{
    return self->result.source;
}

const AditDataset *adit_preparation_get_dataset(AditPreparation *self)
{
    return self->result.dataset;
}

const char *adit_preparation_get_failure(AditPreparation *self)
{
    return self->result.failure;
}

GPtrArray *adit_preparation_list_columns(AditPreparation *self)
{
    const AditTable *source = self->result.source->table;
    const AditTable *table = self->result.dataset->table;
    GPtrArray *columns = g_ptr_array_new();

    for (size_t i = 0; i < adit_table_get_column_count(source); i++)
        g_ptr_array_add(columns, (void *)adit_table_get_column(source, i));
    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        if (!adit_table_find(source, adit_column_get_name(adit_table_get_column(table, i)), NULL))
            g_ptr_array_add(columns, (void *)adit_table_get_column(table, i));
    }
    return columns;
}

AditRoles *adit_preparation_get_choices(AditPreparation *self)
{
    return get_plan(self)->roles;
}

AditRoles *adit_preparation_dup_roles(AditPreparation *self)
{
    const AditTable *source = self->result.source->table;
    AditRoles *roles = adit_roles_dup(self->result.plan->roles);

    for (size_t i = 0; i < adit_table_get_column_count(source); i++)
        adit_roles_keep(roles, adit_column_get_name(adit_table_get_column(source, i)),
                        adit_table_get_column(source, i));
    return roles;
}

void adit_preparation_set_roles(AditPreparation *self, AditRoles *roles)
{
    change(self, roles, adit_jobs_dup(get_plan(self)->steps));
}

const GPtrArray *adit_preparation_get_steps(AditPreparation *self)
{
    return get_plan(self)->steps;
}

void adit_preparation_set_all(AditPreparation *self, AditRoles *roles, const GPtrArray *steps)
{
    change(self, roles, adit_jobs_dup(steps));
}

void adit_preparation_set_step(AditPreparation *self, size_t place, const AditJob *step)
{
    adit_preparation_set_step_and_roles(self, place, step, get_plan(self)->roles);
}

void adit_preparation_set_step_and_roles(AditPreparation *self, size_t place, const AditJob *step,
                                         AditRoles *roles)
{
    GPtrArray *steps = adit_jobs_dup(get_plan(self)->steps);

    if (place < steps->len)
        g_ptr_array_remove_index(steps, (guint)place);
    if (step)
        g_ptr_array_insert(steps, (int)MIN(place, steps->len), adit_job_dup(step));
    change(self, roles, steps);
}

void adit_preparation_swap_steps(AditPreparation *self, size_t first)
{
    GPtrArray *steps = adit_jobs_dup(get_plan(self)->steps);

    g_ptr_array_insert(steps, (int)first, g_ptr_array_steal_index(steps, (guint)first + 1));
    change(self, get_plan(self)->roles, steps);
}

gint64 adit_preparation_get_time(AditPreparation *self)
{
    return self->history->len > 0 ? get_plan(self)->time : 0;
}

gint64 adit_preparation_peek(AditPreparation *self, int direction)
{
    const guint place = direction < 0 ? self->current : self->current + 1;

    return place > 0 && place < self->history->len ? ((Plan *)self->history->pdata[place])->time
                                                   : 0;
}

void adit_preparation_travel(AditPreparation *self, int direction)
{
    self->current += (guint)direction;
    carry_out(self);
}

AditMonitor *adit_preparation_get_monitor(AditPreparation *self)
{
    return self->monitor;
}

static void finalize(GObject *object)
{
    AditPreparation *self = ADIT_PREPARATION(object);

    adit_background_drop(&self->monitor);
    clear_result(&self->result);
    g_clear_pointer(&self->read, adit_dataset_unref);
    g_ptr_array_unref(self->history);
    G_OBJECT_CLASS(adit_preparation_parent_class)->finalize(object);
}

static void adit_preparation_class_init(AditPreparationClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    adit_signal_add(class, "changed");
}

static void adit_preparation_init(AditPreparation *self)
{
    self->history = g_ptr_array_new_with_free_func(release_plan);
}
