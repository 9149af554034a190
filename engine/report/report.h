/* The result of a run, as data. The window, the terminal, JSON and TSV are views of it.
 *
 * A method fills one in, and from then on it is immutable and shared by reference. Keys, ids and
 * column names are for scripts and are never translated; labels and titles are static strings
 * marked with N_(). */
#pragma once

#include "engine/data/import.h"
#include "engine/report/figure.h"

#include <json-glib/json-glib.h>

typedef struct AditJob AditJob;

typedef struct {
    const char *key;
    const char *label;
    double number;
} AditSummaryItem;

typedef enum {
    ADIT_TABLE_MAIN,   /* printed whole on a terminal */
    ADIT_TABLE_DETAIL, /* printed only if it is short */
    ADIT_TABLE_MODEL,  /* never printed, and part of the saved model */
} AditTableRole;

typedef struct {
    const char *id;
    const char *title;
    AditTableRole role;
    AditTable *table;
} AditReportTable;

typedef struct {
    AditJob *job;
    char *data_name;
    char *data_path;        /* or NULL */
    char *title;            /* a few words, such as "Map 30 × 30" */
    GArray *summary;        /* of AditSummaryItem */
    GArray *tables;         /* of AditReportTable */
    GPtrArray *figures;     /* the first is the one to show */
    GPtrArray *warnings;    /* the importer's, then the run's */
    GPtrArray *row_outputs; /* columns with a cell for each row used */
    JsonObject *model;      /* what the saved model holds beside its tables; or NULL */
    double import_seconds;
    double fit_seconds;
    double evaluate_seconds;
} AditReport;

AditReport *adit_report_new(const AditDataset *dataset, const AditJob *job);
AditReport *adit_report_ref(const AditReport *report);
void adit_report_unref(AditReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditReport, adit_report_unref)

void adit_report_add_number(AditReport *report, const char *key, const char *label, double number);

/* Takes `table`. */
void adit_report_add_table(AditReport *report, const char *id, const char *title,
                           AditTableRole role, AditTable *table);

void adit_report_warn(AditReport *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The per-row outputs as a table, or NULL if there are none. */
AditTable *adit_report_dup_rows(const AditReport *report);

/* A summary value as people read it. */
const char *adit_summary_format(const AditSummaryItem *item, AditText *buffer);
