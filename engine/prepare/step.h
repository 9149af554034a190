/* The kinds of step that prepare a table. A step is a job of its kind's form. */
#pragma once

#include "engine/methods/common/moments.h"
#include "engine/run/job.h"

/* What a step works with, and then what it wants done. */
typedef struct {
    const AditJob *step;
    const AditDataset *dataset; /* as the steps before have left it */
    AditTeam *team;
    const uint32_t *training; /* the rows to learn from: all but those set apart for testing */
    size_t training_count;
    const AditDataset *source; /* before the first step */

    char *detail;
    guint8 *is_removed; /* for each row; see adit_step_mark_rows() */
    GPtrArray *dropped; /* columns; starts empty */
    AditTable *learned;
    size_t added;     /* how many columns that makes, besides those that replace one */
    AditTable *table; /* to replace the columns outright */
} AditStepWork;

typedef struct {
    AditMethod form; /* a parameter with the form's id as its key is the value of the step's flag */
    gboolean (*run)(AditStepWork *work, GError **error);

    /* For a step that learns: changes any table as it changes its own. `learned` may come from an
     * edited file. */
    AditTable *(*apply)(const AditTable *learned, const AditTable *table, AditTeam *team,
                        GError **error);

    /* Given the names of the columns that are needed after the step, adds those needed before it,
     * and returns the part of `learned` that makes them; or NULL if that is nothing. */
    AditTable *(*narrow)(const AditTable *learned, GHashTable *needed);

    /* For a step that renames: the name that a column had before it. May be NULL. */
    const char *(*trace)(const AditJob *step, const char *name);

    gboolean is_by_number; /* it comes from a selection, and has no form: see numbered.h */
} AditStepKind;

/* NULL past the last, or if there is none. */
const AditStepKind *adit_step_kinds_get(size_t index);
const AditStepKind *adit_step_kinds_find(const char *id);

static inline const AditStepKind *adit_step_get_kind(const AditJob *step)
{
    return (const AditStepKind *)adit_job_get_method(step);
}

/* Its values in a few words, which may be none. */
char *adit_step_describe(const AditJob *step);

/* For the kinds. */

#define ADIT_STEP_COLUMNS                                                                          \
    {                                                                                              \
        .key = "of", .type = ADIT_PARAMETER_COLUMNS, .label = N_("Columns"),                       \
        .help = N_("The columns that the step before works on; unless chosen, the inputs.")        \
    }

/* The columns that the step names, or else the inputs that suit it. The table lends them. */
GPtrArray *adit_step_list_columns(const AditStepWork *work, gboolean only_numeric, GError **error);

/* Returns `is_removed`, with no row marked at first; or NULL if the team has stopped. */
guint8 *adit_step_mark_rows(AditStepWork *work);

/* A loop over numeric columns and some rows; release with g_free(). */
AditLoop *adit_step_make_loop(const AditStepWork *work, const GPtrArray *columns,
                              const uint32_t *rows, size_t count);

/* Over the training rows. */
AditMoments *adit_step_measure(const AditStepWork *work, const GPtrArray *columns, GError **error);

/* A column of `learned` that has no gaps and is of this type; or NULL, with `error` set unless it
 * already is. */
const AditColumn *adit_learned_get(const AditTable *learned, const char *name, AditColumnType type,
                                   GError **error);

/* For `narrow`: the rows of `learned` whose cell in the column `result` is needed. */
AditTable *adit_learned_narrow(const AditTable *learned, const char *result, GHashTable *needed);

/* A column of numbers that a learned step needs in another table. */
const AditColumn *adit_step_find_numbers(const AditTable *table, const char *name, GError **error);

/* The table with some columns replaced, as `replacements` maps them, or left out where that gives
 * NULL; and with `added` after them unless that is NULL. */
AditTable *adit_table_replace(const AditTable *table, GHashTable *replacements,
                              const GPtrArray *added, GError **error);
GHashTable *adit_replacements_new(void);
