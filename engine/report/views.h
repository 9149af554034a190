/* A report, or one of its tables, as text. */
#pragma once

#include "engine/base/save.h"
#include "engine/report/report.h"

enum { ADIT_REPORT_VERSION = 1, ADIT_MODEL_VERSION = 2 };

/* For a terminal: the summary, the short tables and the timing. */
char *adit_report_to_text(const AditReport *report);

char *adit_table_to_text(const AditTable *table);

/* JSON of version 1 in some format, with warnings and one table as a report has them. */
char *adit_table_to_document(const char *format, const AditReportTable *entry,
                             const GPtrArray *warnings);

/* Numbers keep full precision, and one that is missing or not finite is null. */
char *adit_report_to_json(const AditReport *report);

/* NULL if the method has no model. */
char *adit_report_to_model_json(const AditReport *report);

/* With full precision, and with an apostrophe before text that a spreadsheet would run. */
char *adit_table_to_tsv(const AditTable *table);

/* The same of the per-row outputs, which the report has: a little at a time, on the run's threads.
 */
gboolean adit_report_write_rows(const AditReport *report, GOutputStream *stream, GError **error);

typedef enum {
    ADIT_TSV_FOR_SCRIPTS,
    ADIT_TSV_FOR_PASTING, /* a gap is an empty cell, and the decimal mark is the locale's */
    ADIT_TSV_FOR_IMPORT,  /* names and categories that look like numbers are quoted */
} AditTsvUse;

char *adit_table_to_tsv_for(const AditTable *table, AditTsvUse use);

/* Its two parts. `order` lists the rows, or is NULL. */
void adit_tsv_append_header(GString *tsv, const AditTable *table, AditTsvUse use);
void adit_tsv_append_rows(GString *tsv, const AditTable *table, const uint32_t *order, size_t rows,
                          AditTsvUse use);

/* Text as adit_table_to_tsv() spells it, before any quoting. */
char *adit_tsv_defuse(const char *text);

/* Adds the per-row outputs, if any, as rows.tsv. */
gboolean adit_report_bundle_rows(const AditReport *report, const AditBundle *bundle,
                                 GError **error);

/* Adds each table as ID.tsv and the model as model.json. */
gboolean adit_report_bundle_tables(const AditReport *report, const AditBundle *bundle,
                                   GError **error);
