/* The result of a run, as data. The window, the terminal, JSON and TSV are views of it.
 *
 * A method fills one in, and from then on it is immutable and shared by reference. Keys, ids and
 * column names are for scripts and are never translated; labels and titles are static strings
 * marked with N_(). */
#pragma once

#include "engine/data/dataset.h"
#include "engine/report/figure.h"
#include "engine/run/device.h"
#include "engine/run/timing.h"

#include <json-glib/json-glib.h>

typedef struct AditJob AditJob;

typedef struct {
    const char *key;
    const char *label; /* NULL if only scripts see it */
    double number;
} AditSummaryItem;

typedef enum {
    ADIT_TABLE_LEAD,         /* comes before all other tables and figures, and is printed whole */
    ADIT_TABLE_MAIN,         /* printed whole on a terminal */
    ADIT_TABLE_DETAIL,       /* printed only if it is short */
    ADIT_TABLE_MODEL_DETAIL, /* the same, and part of the saved model */
    ADIT_TABLE_EXTRA,        /* never printed */
    ADIT_TABLE_MODEL,        /* never printed, and part of the saved model */
} AditTableRole;

typedef struct {
    const char *id;
    const char *title;
    AditTableRole role;
    AditTable *table;
    AditTable *shown; /* the same for people: with translated headings, and maybe more columns */
} AditReportTable;

typedef struct AditReport {
    AditJob *job;
    AditJob *import_options; /* or NULL */
    GPtrArray *steps;        /* the jobs that prepared the table */
    AditJob *cast_by;        /* as in the dataset */
    char *data_name;
    GPtrArray *data_paths;     /* the files that it was made from */
    char *title;               /* a few words, such as "Map 30 × 30" */
    GArray *summary;           /* of AditSummaryItem */
    GArray *tables;            /* of AditReportTable */
    GPtrArray *figures;        /* the first is the one to show */
    GPtrArray *warnings;       /* the importer's, then the run's */
    GPtrArray *row_outputs;    /* columns with a cell for each row used, or for each of the table */
    JsonObject *model;         /* the saved model's settings; NULL if there is no model */
    int model_version;         /* the oldest of the format that holds it */
    GArray *model_tables;      /* of AditReportTable: those that only the saved model holds */
    struct AditReport *source; /* the run whose model this one applies; or NULL */
    double seconds[ADIT_PHASES]; /* of preparation, only the steps: see adit_report_get_seconds() */
    double fit_seconds;          /* from the table in memory to the finished model */
    GArray *workers;             /* of AditWorkerTime: for each rank, or else for each thread */
    gboolean reads_shares;       /* each rank has imported its own */
    char *device_name;           /* NULL if the run has used no device */
    double device_seconds[ADIT_DEVICE_PHASES]; /* parts of the fit */
    size_t working_bytes; /* what the fit's pass over the rows held at most; 0 if not measured */

    char *verdict;   /* of a scaling study, in a few sentences; otherwise NULL */
    AditJob *advice; /* the job as that study recommends it; or NULL */
} AditReport;

AditReport *adit_report_new(const AditDataset *dataset, const AditJob *job);
/* Of a table that is not at hand. */
AditReport *adit_report_new_bare(const char *data_name, const AditJob *job);

AditReport *adit_report_ref(const AditReport *report);
void adit_report_unref(AditReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditReport, adit_report_unref)

void adit_report_add_number(AditReport *report, const char *key, const char *label, double number);

/* Of the summary; NaN if it has none with this key. */
double adit_report_get_number(const AditReport *report, const char *key);

/* Takes `table`. */
void adit_report_add_table(AditReport *report, const char *id, const char *title,
                           AditTableRole role, AditTable *table);

/* Takes both. */
void adit_report_add_shown_table(AditReport *report, const char *id, const char *title,
                                 AditTableRole role, AditTable *table, AditTable *shown);

/* Takes `table`. */
void adit_report_add_model_table(AditReport *report, const char *id, const char *title,
                                 AditTable *table);

/* NULL if it has none with this id. */
const AditReportTable *adit_report_find_table(const AditReport *report, const char *id);

/* The tables of the saved model, as pointers to AditReportTable. */
GPtrArray *adit_report_list_model_tables(const AditReport *report);

/* Does nothing without a report. */
void adit_report_warn(AditReport *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The per-row outputs as a table, or NULL if there are none. */
AditTable *adit_report_dup_rows(const AditReport *report);

/* Preparation has the steps, and whatever part of the fit is in no other phase. */
double adit_report_get_seconds(const AditReport *report, AditPhase phase);

/* Of `seconds` spent on getting it from a worker, counts what the worker has not as transfer, and
 * returns that. */
double adit_report_count_transfer(AditReport *report, double seconds);

/* The rest of the fit, beside what its device has taken. */
double adit_report_get_host_seconds(const AditReport *report);

/* A sentence with the parts of a fit on a device. */
char *adit_report_describe_device_time(const AditReport *report);

/* The fit and the evaluation together. */
double adit_report_get_run_seconds(const AditReport *report);

/* Such as "2 ranks × 4 threads". */
char *adit_report_describe_place(const AditReport *report);

/* A line with the phases that have taken any time. */
char *adit_report_describe_phases(const AditReport *report);

/* Whether it measures the machine, and so differs between two runs of one job. */
gboolean adit_summary_is_speed(const AditSummaryItem *item);

/* A summary value as people read it. */
const char *adit_summary_format(const AditSummaryItem *item, AditText *buffer);
