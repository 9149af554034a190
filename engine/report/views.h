/* A report, or one of its tables, as text. */
#pragma once

#include "engine/base/save.h"
#include "engine/report/report.h"

enum { ADIT_REPORT_VERSION = 1, ADIT_MODEL_VERSION = 2 };

/* For a terminal: the summary, the short tables and the timing. */
char *adit_report_to_text(const AditReport *report);

/* Numbers keep full precision, and one that is missing or not finite is null. */
char *adit_report_to_json(const AditReport *report);

/* NULL if the method has no model. */
char *adit_report_to_model_json(const AditReport *report);

/* With full precision, and with an apostrophe before text that a spreadsheet would run. */
char *adit_table_to_tsv(const AditTable *table);

/* Its two parts. `order` lists the rows, or is NULL; `gap` stands for a missing value. */
void adit_tsv_append_header(GString *tsv, const AditTable *table);
void adit_tsv_append_rows(GString *tsv, const AditTable *table, const uint32_t *order, size_t rows,
                          const char *gap);

/* Text as adit_table_to_tsv() spells it, before any quoting. */
char *adit_tsv_defuse(const char *text);

/* Adds each table as ID.tsv, the per-row outputs as rows.tsv and the model as model.json. */
gboolean adit_report_bundle_tables(const AditReport *report, const AditBundle *bundle,
                                   GError **error);
