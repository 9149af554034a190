/* A run as a project keeps it: its report, and all that it takes to repeat it. Immutable and
 * shared by reference. */
#pragma once

#include "engine/data/roles.h"
#include "engine/run/job.h"

typedef struct {
    guint number; /* runs and studies are counted apart */
    char *name;   /* the user's; or NULL */
    AditReport *report;

    /* All NULL for what was not run on the open table: a model applied to another file, or the
     * result of a batch job. */
    AditJob *asked;    /* with its automatic values still open */
    AditJob *told;     /* the same as a command line has it: see adit_job_before_steps() */
    AditRoles *roles;  /* as adit_prepare_in_roles() was given them */
    char *fingerprint; /* of the table as it was read */
} AditRecord;

/* Of a job that is about to run, and so without number and report. */
AditRecord *adit_record_new(const AditDataset *source, const AditDataset *prepared,
                            AditRoles *roles, const AditJob *job);

/* `like` and `name` may be NULL. */
AditRecord *adit_record_new_like(const AditRecord *like, const AditReport *report, guint number,
                                 const char *name);
AditRecord *adit_record_ref(const AditRecord *record);
void adit_record_unref(AditRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditRecord, adit_record_unref)

/* An empty list that owns the records added to it. */
GPtrArray *adit_records_new(void);

static inline gboolean adit_record_is_study(const AditRecord *record)
{
    return record->report->verdict != NULL;
}

/* Such as "3  Map 30 × 30". */
char *adit_record_dup_title(const AditRecord *record);

/* Its steps, without the new columns that it had no use for. The report lends them. */
GPtrArray *adit_record_list_steps(const AditRecord *record);

/* Whether its rows' numbers are those of this table, which may be NULL. */
gboolean adit_record_is_of(const AditRecord *record, const AditDataset *source);

/* Why it would not come out the same on the table as it is now, in a few words; or NULL. */
const char *adit_record_explain_outdated(const AditRecord *record, const AditDataset *source,
                                         const GPtrArray *steps);

/* Why one that has been asked cannot be run again on this table; or NULL. */
const char *adit_record_explain_no_repeat(const AditRecord *record, const AditDataset *source);

/* With `job` in place of the one that was asked. */
AditReport *adit_record_repeat(const AditRecord *record, const AditJob *job,
                               const AditDataset *source, AditMonitor *monitor, GError **error);
