/* What all classifiers share: the start of their models, and evaluating, saving and applying them.
 * A classifier supplies only its scores. */
#pragma once

#include "engine/methods/common/reader.h"
#include "engine/run/job.h"

typedef struct AditClassifier AditClassifier;

struct AditClassifier {
    AditCoding *coding;
    char *target;
    GPtrArray *classes;
    double *priors; /* or NULL, if it has none */
    double *costs;  /* a line for each actual class; NULL if every error costs the same */
    size_t scratch_size;

    /* Writes a line of ADIT_CHUNK_ROWS for each class: the logarithm of the posterior, plus any
     * amount for each row. */
    void (*score)(const AditClassifier *classifier, const AditChunk *chunk, double *scores);

    /* Optional: the same for training rows of known `classes`, each as if the model had been fitted
     * without it, but for the priors. A row with a NaN score is fitted anew. */
    void (*score_left_out)(const AditClassifier *classifier, const AditChunk *chunk,
                           const int32_t *classes, double *scores);
};

void adit_classifier_clear(AditClassifier *classifier);

gboolean adit_classifier_check(const AditJob *job, GError **error);

/* Once its classes are known, sets a classifier's target and its costs. */
gboolean adit_classifier_settle(AditClassifier *classifier, const AditRun *run, GError **error);

/* Starts the report's model with the setting "target", the coding, and the tables "classes" and
 * "costs". Takes `classes`, a table whose column "class" names them. */
void adit_classifier_save(const AditClassifier *classifier, AditTable *classes, AditReport *report);
gboolean adit_classifier_load(AditClassifier *classifier, const AditSavedModel *saved,
                              GError **error);

/* Reads and prepares the job's test file. */
AditDataset *adit_classifier_read_test(const AditRun *run, GError **error);

/* For a method's `score` and `apply`. */
gboolean adit_classifier_evaluate(void *classifier, const AditRun *run, GError **error);
gboolean adit_classifier_apply(void *classifier, const AditRun *run, GError **error);
