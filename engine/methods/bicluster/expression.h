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
    AditColumn *classes;      /* of the subjects; or NULL */
    AditColumn *subject_rows; /* their numbers in the table, of which one is NULL */
    AditColumn *gene_rows;
} AditExpression;

/* Clear it even after a failure. */
gboolean adit_expression_read(AditExpression *table, const AditRun *run, GError **error);
void adit_expression_clear(AditExpression *table);

/* The names, classes and numbers, which only the report needs. All ranks call it together. */
void adit_expression_read_names(AditExpression *table, const AditRun *run);

typedef struct {
    size_t first;
    size_t end;
} AditGeneRange;

/* Threads share a pass over the table in tasks, whose genes depend on its shape alone. */
size_t adit_expression_count_tasks(const AditExpression *table);
AditGeneRange adit_expression_get_task(const AditExpression *table, const AditTask *task);

static inline const double *adit_expression_get(const AditExpression *table, size_t gene)
{
    return table->values + gene * table->subjects;
}
