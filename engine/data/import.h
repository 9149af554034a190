/* Reads a file of delimited text into a table. */
#pragma once

#include "engine/data/column-builder.h"
#include "engine/data/table.h"
#include "engine/run/monitor.h"

/* Everything that decides how a file is read. */
typedef struct {
    char separator;
    gboolean has_header;
    AditDecimalMark decimal_mark;
} AditImportOptions;

#define ADIT_IMPORT_DEFAULTS ((AditImportOptions){'\t', TRUE, ADIT_DECIMAL_AUTO})

/* A table and where it came from. Immutable and reference-counted. */
typedef struct {
    AditTable *table;
    char *name;
    char *path;                /* NULL unless it came from a local file */
    GPtrArray *warnings;       /* what the importer assumed, or found odd */
    AditImportOptions options; /* also for files that go with it */
    double import_seconds;
} AditDataset;

/* Takes `table`. */
AditDataset *adit_dataset_new(AditTable *table, const char *name);
AditDataset *adit_dataset_ref(const AditDataset *dataset);
void adit_dataset_unref(AditDataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditDataset, adit_dataset_unref)

/* A file whose name ends in .gz is decompressed. */
AditDataset *adit_import(GFile *file, const AditImportOptions *options, AditMonitor *monitor,
                         GError **error);
