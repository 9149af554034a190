/* A table, where it came from, and how it was prepared. Immutable and reference-counted. */
#pragma once

#include "engine/data/table.h"

#include <gio/gio.h>

typedef struct AditJob AditJob;

/* One of a file's columns, whether or not it was read. */
typedef struct {
    char *file_name;
    char *name;
    unsigned type; /* an AditReadType other than automatic */
    char *note;    /* what is odd about it, or NULL */
} AditFileColumn;

/* Of a generated table only `seconds` is set. Shared by reference. */
typedef struct {
    GFile *file;
    GBytes *pasted;
    AditJob *options; /* as they were given */
    AditJob *found;   /* with what was guessed filled in */
    GArray *columns;  /* of AditFileColumn */
    double share;     /* of the file that was read: below 1 in a preview, 0 if that is not known */
    double seconds;
    char *fingerprint; /* see fingerprint.h */
} AditOrigin;

/* What one step of preparation did. */
typedef struct {
    AditJob *step;
    size_t rows_removed;
    size_t columns_removed;
    size_t columns_added;
    size_t rows; /* that are left */
    size_t columns;
    char *detail;       /* translated; or NULL */
    AditTable *learned; /* what it takes to do the same to other rows; or NULL */
} AditOutcome;

typedef struct {
    AditTable *table;
    char *name;
    GPtrArray *warnings; /* what the importer assumed, or found odd */
    AditOrigin *origin;
    GArray *outcomes;    /* of AditOutcome */
    AditJob *cast_by;    /* the job whose class and inputs the steps were given; or NULL */
    GBytes *source_rows; /* as uint32_t, each row's place before preparation; NULL if the same */
    size_t source_row_count; /* with those: how many rows there were */
    double prepare_seconds;

    size_t first_row;     /* of a rank's share: how many rows the earlier ranks have */
    GHashTable *attached; /* in a worker: the AditDataset for each path that the job names */
} AditDataset;

/* Takes `table`. */
AditDataset *adit_dataset_new(AditTable *table, const char *name);

/* Takes `table`, and gives it the name, the origin and the warnings of `source`. */
AditDataset *adit_dataset_derive(const AditDataset *source, AditTable *table);

AditDataset *adit_dataset_ref(const AditDataset *dataset);
void adit_dataset_unref(AditDataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditDataset, adit_dataset_unref)

/* The number that people know a row by: from 1, and as it was before preparation. */
size_t adit_dataset_number_row(const AditDataset *dataset, size_t row);
size_t adit_dataset_count_source_rows(const AditDataset *dataset);

/* Some consecutive rows of it, without a copy, and with nothing of its history but their numbers.
 */
AditDataset *adit_dataset_slice(const AditDataset *dataset, size_t first, size_t count);

/* A copy of `count` rows, spread evenly over it. */
AditDataset *adit_dataset_thin_out(const AditDataset *dataset, size_t count);

GArray *adit_outcomes_new(void);
