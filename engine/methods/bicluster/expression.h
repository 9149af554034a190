/* A table of genes and subjects, as dictionary learning sees it: gene after gene, each centred, and
 * all multiplied by one factor. Every rank has all of it. */
#pragma once

#include "engine/methods/method.h"

typedef struct {
    size_t genes;
    size_t subjects;
    double *values;
    double unit;    /* a value here, times this, is one in the table's units */
    double squares; /* the sum over all values */

    /* Only the first rank has these. */
    AditColumn *gene_names;
    AditColumn *subject_names;
    AditColumn *classes; /* of the subjects; or NULL */
} AditExpression;

/* Clear it even after a failure. */
gboolean adit_expression_read(AditExpression *table, const AditRun *run, GError **error);
void adit_expression_clear(AditExpression *table);

static inline const double *adit_expression_get(const AditExpression *table, size_t gene)
{
    return table->values + gene * table->subjects;
}
