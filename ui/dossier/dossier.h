/* Reports of runs, and tables, in forms to hand to someone else. */
#pragma once

#include "engine/project/record.h"
#include "engine/run/monitor.h"

typedef struct {
    const char *name; /* the run's heading, which is the user's text */
    const AditReport *report;
} AditChapter;

/* For a command, before it runs: refuses a name that ends in neither .html nor .pdf as bad usage,
 * makes its folder if need be, and fails unless files can be created there. */
gboolean adit_dossier_prepare_path(const char *path, GError **error);

/* As PDF if the path ends in .pdf, and otherwise as HTML. Atomic, safe on any thread, and
 * cancellable. Refuses to replace the data of a run. */
gboolean adit_dossier_save(const char *title, const AditChapter *chapters, size_t count,
                           const char *path, AditMonitor *monitor, GError **error);

/* The same with a chapter for each AditRecord. */
gboolean adit_dossier_save_records(const char *title, const GPtrArray *records, const char *path,
                                   AditMonitor *monitor, GError **error);

/* For the clipboard's text/html: the same rows as adit_tsv_append_rows() takes, with the same
 * apostrophe before text that a spreadsheet would run. */
char *adit_table_to_html(const AditTable *table, const uint32_t *order, size_t rows,
                         gboolean has_header);
