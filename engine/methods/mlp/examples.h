/* A run's rows as a network learns from them: coded, scaled, and packed in single precision. */
#pragma once

#include "engine/methods/classifier/classifier.h"
#include "engine/methods/mlp/network.h"

/* Some rows for training, and some for validation. */
typedef struct {
    size_t count;
    size_t training_count;
} AditExampleCounts;

/* A position counts this rank's rows over all its shards. An index counts the rows of all ranks:
 * those for training, and then those for validation. */
typedef struct {
    size_t count; /* these two over all ranks */
    size_t training_count;
    AditExampleCounts own;
    AditExampleCounts earlier; /* on the ranks before this one */
    AditPeers *peers;

    size_t stride;
    float *values; /* one position after another */
    int32_t *classes;
    float *class_weights;
    double *class_shares; /* of the rows' weight */
    uint32_t *order;      /* the positions for training, then those for validation */
} AditExamples;

/* The position of the row with an index, or NULL if another rank has it. */
static inline const uint32_t *adit_examples_find(const AditExamples *examples, size_t index)
{
    const AditExampleCounts own = examples->own;
    const AditExampleCounts earlier = examples->earlier;

    if (index < examples->training_count) {
        index -= earlier.training_count;
        return index < own.training_count ? examples->order + index : NULL;
    }
    index -= examples->training_count + earlier.count - earlier.training_count;
    return index < own.count - own.training_count ? examples->order + own.training_count + index
                                                  : NULL;
}

/* Sets the classifier's coding, with each variable's mean, and returns what each variable less its
 * mean is multiplied by. */
double *adit_examples_fit_scaling(AditClassifier *classifier, const AditRun *run, GError **error);

/* Settles the classifier's classes. */
AditExamples *adit_examples_new(AditClassifier *classifier, const AditRun *run, GError **error);

/* Packs the rows, and keeps a share of them for validation. */
gboolean adit_examples_pack(AditExamples *examples, const AditCoding *coding, const double *factors,
                            const AditRun *run, GError **error);

/* Whether there are enough rows for validation that one odd row does not decide their loss. */
gboolean adit_examples_validate_well(const AditExamples *examples);

/* Up to `most` of the rows for validation or, if those are few, of those for training. All count as
 * the same kind in the sample, which every rank gets whole. */
AditExamples *adit_examples_sample(const AditExamples *examples, size_t classes, size_t most,
                                   uint64_t seed);

/* A copy with the rows of all ranks, for this one alone. */
AditExamples *adit_examples_unite(const AditExamples *examples, size_t classes);

void adit_examples_free(AditExamples *examples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditExamples, adit_examples_free)

/* Puts up to ADIT_SHEAF_ROWS positions into a sheaf's examples. */
void adit_examples_gather(const AditExamples *examples, const uint32_t *positions, size_t count,
                          AditSheaf *sheaf);
