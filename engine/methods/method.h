/* The declaration of a method, and the registry of them all. */
#pragma once

#include "engine/data/roles.h"
#include "engine/report/report.h"
#include "engine/run/loop.h"
#include "engine/run/parameter.h"
#include "engine/run/selection.h"

typedef struct AditSavedModel AditSavedModel;

/* What a method's steps work with. */
typedef struct {
    AditJob *job; /* the report's: a step fills in the automatic values that it chooses */
    const AditDataset *dataset;
    const AditSelection *selection;
    const AditLoop *loop;
    AditReport *report;      /* NULL while fitting on a training part */
    const void *whole_model; /* while one row is left out: the model of all rows */
    const AditDataset *test; /* the table in a classifier's test file, prepared like the other */
} AditRun;

/* The run's rows with other inputs, which it borrows. It is released with g_free(). */
AditLoop *adit_run_loop_over(const AditRun *run, const AditColumn *const *inputs, size_t count);

typedef struct {
    const char *key;
    const char *text;
} AditSetting;

typedef struct {
    const char *key;
    const char *label;
    const char *help;
    const AditSetting *settings;
} AditPreset;

typedef struct {
    const char *purpose;
    const char *arguments; /* what follows the method's name on a command line */
} AditExample;

typedef enum {
    ADIT_OF_METHOD = 1,
    ADIT_OF_FIGURE = 2,
    ADIT_OF_TABLE = 4,
    ADIT_OF_BOTH = ADIT_OF_FIGURE | ADIT_OF_TABLE,
} AditGuideSubject;

/* "How to read this": what is shown and what to conclude from it, in one to three sentences. */
typedef struct {
    AditGuideSubject subject;
    const char *id; /* of the method, figure or table; a * stands for any text */
    const char *text;
} AditGuide;

/* Text is marked with N_(). Lists may be NULL, and end with a zeroed entry. */
typedef struct {
    const char *id; /* the command */
    const char *label;
    const char *help;
    gboolean learns;      /* from inputs, and so takes adit_data_parameters */
    gboolean takes_roles; /* does not learn, and yet takes adit_role_parameters */
    gboolean names_rows;  /* in its report, so a worker needs adit_selection_find_names() */
    gboolean is_unscaled; /* it takes the inputs in their own units */

    /* Its model starts with an AditClassifier. It needs a class, takes categorical inputs, and
     * takes adit_classifier_parameters. */
    gboolean classifies;
    AditCategoryUse categories; /* which of those it takes when the job names no inputs */

    gboolean is_form;    /* only declares parameters: nothing runs, so it has no threads */
    gboolean is_tool;    /* the window has a place of its own for it, outside the list of methods */
    gboolean gives_rows; /* its per-row outputs are its result */
    gboolean gives_table; /* and are a table of its own, without row numbers */
    const char *operand;  /* the key of a parameter that comes first on a command line, or NULL */

    /* Its file in kernels/opencl, if it runs on devices. A job for one thread only does not. */
    const char *device_kernels;
    gboolean runs_on_board; /* of the Parallella, and so takes adit_board_parameters */

    const AditParameter *parameters;
    const AditPreset *presets;
    const AditExample *examples;
    const AditGuide *guides; /* to itself, and to the figures and tables that are its own */

    /* Optional: checks a job's values against each other. */
    gboolean (*check)(const AditJob *job, GError **error);

    /* Optional: why a parameter has no effect in this job, translated, or NULL. A reason for
     * "threads" makes the job run on one thread and in one shard. */
    const char *(*explain_unused)(const AditJob *job, const char *key);

    /* Optional: what an automatic number would be for this many rows, or NaN if unknown. */
    double (*suggest)(const AditJob *job, const char *key, size_t rows);

    /* Optional: adds to the import options what the job knows of its table. */
    gboolean (*advise)(const AditJob *job, AditJob *options, GError **error);

    /* Runs stages on the loop, and returns the model. */
    void *(*fit)(const AditRun *run, GError **error);

    /* Optional: runs the finished model over the rows, for errors and per-row outputs. */
    gboolean (*score)(void *model, const AditRun *run, GError **error);

    gboolean (*report)(void *model, const AditRun *run, GError **error);

    /* If the report holds a model: reads it back, and runs it over every row of another table. */
    void *(*load)(const AditSavedModel *saved, GError **error);
    gboolean (*apply)(void *model, const AditRun *run, GError **error);

    GDestroyNotify free_model;
} AditMethod;

/* NULL past the last. */
const AditMethod *adit_methods_get(size_t index);
const AditMethod *adit_methods_find(const char *id);
