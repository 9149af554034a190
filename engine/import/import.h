/* Reads a file of text into a table. The preview and the load are the same call. */
#pragma once

#include "engine/data/dataset.h"
#include "engine/import/options.h"

/* What becomes of a choice for a column that the file lacks. */
typedef enum {
    ADIT_IMPORT_STRICT,  /* an error: it has just been typed */
    ADIT_IMPORT_REUSED,  /* a notice: the file may have changed */
    ADIT_IMPORT_RELATED, /* nothing: the choices were made for another file */
} AditStrictness;

typedef struct {
    GFile *file;            /* one of these two */
    GBytes *pasted;         /* UTF-8 */
    const AditJob *options; /* of adit_import_method; or NULL */
    AditStrictness strictness;
    size_t threads;       /* 0 for one on each core. The result is the same on any number */
    size_t preview_bytes; /* read only about so many; or 0 */
    size_t stretch_bytes; /* 0 but in tests */
    AditPeers *peers;     /* if each rank reads only its own part */
} AditImport;

AditDataset *adit_import(const AditImport *import, AditMonitor *monitor, GError **error);

/* A file that goes with a run: on its threads, and with `options` unless that is NULL. Among ranks
 * it is one that the run's table has attached, or else each reads its own part. */
AditDataset *adit_import_for_run(const AditRun *run, const char *path, const AditJob *options,
                                 GError **error);
