/* A run as a project keeps it. */
#include "engine/project/record.h"

#include "engine/base/error.h"
#include "engine/data/fingerprint.h"
#include "engine/prepare/numbered.h"
#include "engine/prepare/prepare.h"
#include "engine/run/run.h"

AditRecord *adit_record_new(const AditDataset *source, const AditDataset *prepared,
                            AditRoles *roles, const AditJob *job)
{
    AditRecord record = {.asked = adit_job_dup(job),
                         .told = adit_job_before_steps(job, source, prepared),
                         .roles = adit_roles_dup(roles),
                         .fingerprint = g_strdup(adit_dataset_get_fingerprint(source))};

    return g_atomic_rc_box_dup(sizeof record, &record);
}

AditRecord *adit_record_new_like(const AditRecord *like, const AditReport *report, guint number,
                                 const char *name)
{
    AditRecord record = {number, g_strdup(name), adit_report_ref(report)};

    if (like && like->asked) {
        record.asked = adit_job_dup(like->asked);
        record.told = adit_job_dup(like->told);
        record.roles = g_hash_table_ref(like->roles);
        record.fingerprint = g_strdup(like->fingerprint);
    }
    return g_atomic_rc_box_dup(sizeof record, &record);
}

AditRecord *adit_record_ref(const AditRecord *record)
{
    return g_atomic_rc_box_acquire((AditRecord *)record);
}

static void clear(void *data)
{
    AditRecord *record = data;

    g_free(record->name);
    g_clear_pointer(&record->report, adit_report_unref);
    g_clear_pointer(&record->asked, adit_job_free);
    g_clear_pointer(&record->told, adit_job_free);
    g_clear_pointer(&record->roles, g_hash_table_unref);
    g_free(record->fingerprint);
}

void adit_record_unref(AditRecord *record)
{
    g_atomic_rc_box_release_full(record, clear);
}

GPtrArray *adit_records_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)adit_record_unref);
}

char *adit_record_dup_title(const AditRecord *record)
{
    return g_strdup_printf("%u  %s", record->number,
                           record->name ? record->name : record->report->title);
}

/* A method that does not learn looks at every column that there was. Any later step of another kind
 * may name it too, in a condition for instance. */
static gboolean uses_column(const AditRecord *record, const GPtrArray *later, const char *name)
{
    const GPtrArray *own = record->report->steps;
    const AditJob *job = record->asked;

    for (guint i = 0; i < later->len; i++) {
        if (!adit_step_get_kind(later->pdata[i])->is_by_number)
            return TRUE;
    }
    if (adit_job_get_method(job)->learns)
        return adit_job_lists(job, "inputs", name) ||
               g_strcmp0(adit_job_get_text(job, "target"), name) == 0;
    for (guint i = 0; i < own->len; i++) {
        if (g_strcmp0(adit_step_get_new_column(own->pdata[i]), name) == 0)
            return TRUE;
    }
    return FALSE;
}

static GPtrArray *list_used(const AditRecord *record, const GPtrArray *steps)
{
    GPtrArray *used = g_ptr_array_new();

    for (guint i = steps->len; i-- > 0;) {
        const char *name = adit_step_get_new_column(steps->pdata[i]);
        if (!name || uses_column(record, used, name))
            g_ptr_array_insert(used, 0, steps->pdata[i]);
    }
    return used;
}

GPtrArray *adit_record_list_steps(const AditRecord *record)
{
    return list_used(record, record->report->steps);
}

gboolean adit_record_is_of(const AditRecord *record, const AditDataset *source)
{
    return source && record->fingerprint &&
           strncmp(record->fingerprint, adit_dataset_get_fingerprint(source),
                   ADIT_CELL_PRINT_LENGTH) == 0;
}

/* Unless a step names its columns, it works on the inputs. */
static gboolean follows_changed_inputs(const AditRecord *record, const AditJob *step,
                                       const AditTable *source)
{
    if (!adit_job_find_parameter(step, "of") || adit_job_is_set(step, "of"))
        return FALSE;
    for (size_t i = 0; i < adit_table_get_column_count(source); i++) {
        const AditColumn *column = adit_table_get_column(source, i);
        if ((adit_column_get_role(column) == ADIT_ROLE_INPUT) !=
            (adit_roles_get(record->roles, adit_column_get_name(column)) == ADIT_ROLE_INPUT))
            return TRUE;
    }
    return FALSE;
}

const char *adit_record_explain_outdated(const AditRecord *record, const AditDataset *source,
                                         const GPtrArray *steps)
{
    if (!record->asked || !source)
        return NULL;
    if (!g_str_equal(record->fingerprint, adit_dataset_get_fingerprint(source)))
        return g_str_equal(record->report->data_name, source->name) ? _("The data has changed")
                                                                    : _("Of another table");

    g_autoptr(GPtrArray) then = adit_record_list_steps(record);
    g_autoptr(GPtrArray) now = list_used(record, steps);
    gboolean is_same = then->len == now->len;
    for (guint i = 0; is_same && i < now->len; i++)
        is_same = adit_job_equals(then->pdata[i], now->pdata[i]) &&
                  !follows_changed_inputs(record, now->pdata[i], source->table);
    return is_same ? NULL : _("The preparation has changed");
}

const char *adit_record_explain_no_repeat(const AditRecord *record, const AditDataset *source)
{
    g_autoptr(GPtrArray) steps = adit_record_list_steps(record);
    gboolean is_by_number = adit_job_find_parameter(record->asked, "selected") != NULL;
    for (guint i = 0; i < steps->len; i++)
        is_by_number |= adit_step_get_kind(steps->pdata[i])->is_by_number;
    return is_by_number && !adit_record_is_of(record, source)
               ? _("It rests on rows that were selected in other data.")
               : NULL;
}

AditReport *adit_record_repeat(const AditRecord *record, const AditJob *job,
                               const AditDataset *source, AditMonitor *monitor, GError **error)
{
    g_autoptr(GPtrArray) steps = adit_record_list_steps(record);
    g_autoptr(AditDataset) cast = adit_dataset_cast(source, record->roles);
    g_autoptr(AditDataset) prepared =
        adit_prepare_in_roles(cast, record->roles, steps, monitor, NULL, error);

    return prepared ? adit_run(prepared, job, monitor, error) : NULL;
}
