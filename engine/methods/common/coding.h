/* How a model's inputs become its variables: a numeric input is one, and a categorical input gives
 * an indicator for each category but the last. It is fitted on the training rows, and saved. */
#pragma once

#include "engine/methods/method.h"

typedef struct {
    char *name;
    GPtrArray *categories; /* NULL if it is numeric */
} AditInput;

typedef struct {
    char *name; /* the input's, or input=category */
    size_t input;
    int32_t category;
    double mean;       /* fills a gap, and is the origin from which the model sees the variable */
    gboolean has_gaps; /* while fitting: `mean` is already known, since it fills some */
} AditVariable;

typedef struct {
    size_t input_count;
    AditInput *inputs;
    size_t count;
    AditVariable *variables;
    gboolean fills_gaps;
} AditCoding;

/* Reads only the inputs that are categorical or have gaps to fill. */
AditCoding *adit_coding_fit(const AditRun *run, GError **error);

/* Of numeric inputs. */
AditCoding *adit_coding_new(const GPtrArray *names, const double *means, gboolean fills_gaps);

/* With the variables at some rising positions alone, and the inputs that they need. */
AditCoding *adit_coding_restrict(const AditCoding *coding, const size_t *positions, size_t count);

void adit_coding_free(AditCoding *coding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditCoding, adit_coding_free)

/* Adds the setting "missing" and the table "inputs" to the report's model. */
void adit_coding_save(const AditCoding *coding, AditReport *report);
AditCoding *adit_coding_load(const AditSavedModel *saved, GError **error);
