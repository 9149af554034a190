/* The classes' scores for some rows, and what they would be without each row in training.
 *
 * Without a row x of class c, with u = x − m and a = n/(n − 1), the class's mean is a·u from x and
 * the cross-products lose a·uu'. Sherman and Morrison's formula gives the distances from that. */
#include "engine/methods/discriminant/discriminant.h"

#include <cblas.h>
#include <math.h>

/* A row that leaves less than this share of the determinant is fitted anew. */
#define LEAST_REMAINDER 1e-6

static void score_linear(const AditClassifier *classifier, const AditChunk *chunk, double *scores)
{
    const AditDiscriminant *model = (const AditDiscriminant *)classifier;
    const int size = (int)classifier->coding->count;

    for (size_t group = 0; group < classifier->classes->len; group++) {
        const double constant = model->constants[group] + log(model->classifier.priors[group]);
        for (size_t i = 0; i < chunk->count; i++)
            scores[group * ADIT_CHUNK_ROWS + i] = constant;
    }
    if (size > 0)
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)classifier->classes->len,
                    (int)chunk->count, size, 1, model->weights, size, chunk->lines, ADIT_CHUNK_ROWS,
                    1, scores, ADIT_CHUNK_ROWS);
}

/* The squared distance of each row from the mean of `group`, or if there are any, of its own. */
static void measure(const AditDiscriminant *model, const AditMetric *metric, const AditChunk *chunk,
                    size_t group, const int32_t *own_classes, double *squares)
{
    double *lines = chunk->scratch;

    for (size_t j = 0; j < metric->size; j++) {
        for (size_t i = 0; i < chunk->count; i++)
            lines[j * ADIT_CHUNK_ROWS + i] =
                chunk->lines[j * ADIT_CHUNK_ROWS + i] -
                model->means[(own_classes ? (size_t)own_classes[i] : group) * metric->size + j];
    }
    adit_metric_measure(metric, lines, chunk->count, squares);
}

static double get_peak(const AditDiscriminant *model, size_t group)
{
    return log(model->classifier.priors[group]) -
           ((const AditMetric *)model->metrics->pdata[group])->log_determinant / 2;
}

static void score_quadratic(const AditClassifier *classifier, const AditChunk *chunk,
                            double *scores)
{
    const AditDiscriminant *model = (const AditDiscriminant *)classifier;

    for (size_t group = 0; group < classifier->classes->len; group++) {
        const double peak = get_peak(model, group);
        double *line = scores + group * ADIT_CHUNK_ROWS;
        measure(model, model->metrics->pdata[group], chunk, group, NULL, line);
        for (size_t i = 0; i < chunk->count; i++)
            line[i] = peak - line[i] / 2;
    }
}

/* What leaving out a row does, for a covariance with `df` degrees of freedom. */
typedef struct {
    double stretch;   /* a */
    double remainder; /* the share of the cross-products' determinant that is left; or NaN */
    double square;    /* the row's squared distance from its class */
} Removal;

static Removal remove_row(const AditDiscriminant *model, size_t group, double df, double square)
{
    const double count = model->scatter->counts[group];
    const double stretch = count / (count - 1);
    const double remainder = 1 - stretch * square / df;
    Removal removal = {stretch,
                       count > 1 && df > 1 && remainder > LEAST_REMAINDER ? remainder : NAN};

    removal.square = (df - 1) / df * stretch * stretch * square / removal.remainder;
    return removal;
}

static void leave_out_linear(const AditClassifier *classifier, const AditChunk *chunk,
                             const int32_t *classes, double *scores)
{
    const AditDiscriminant *model = (const AditDiscriminant *)classifier;
    const size_t count = classifier->classes->len;
    const double df = adit_scatter_get_df(model->scatter, ADIT_POOLED);
    g_autofree double *log_priors = g_new0(double, count);
    double squares[ADIT_CHUNK_ROWS];

    for (size_t group = 0; group < count; group++)
        log_priors[group] = log(model->classifier.priors[group]);
    score_linear(classifier, chunk, scores);
    measure(model, model->pooled, chunk, 0, classes, squares);
    for (size_t i = 0; i < chunk->count; i++) {
        const size_t own = (size_t)classes[i];
        const Removal removal = remove_row(model, own, df, squares[i]);
        const double own_score = scores[own * ADIT_CHUNK_ROWS + i] - log_priors[own];

        for (size_t group = 0; group < count; group++) {
            double *score = &scores[group * ADIT_CHUNK_ROWS + i];
            /* With v from the other class's mean to the row: v'S⁻¹v, and u'S⁻¹v. */
            const double square = squares[i] + 2 * (own_score - (*score - log_priors[group]));
            const double product =
                (squares[i] + square - model->distances[own * count + group]) / 2;
            const double added = removal.stretch * product * product / (df * removal.remainder);
            *score = group == own ? log_priors[own] - removal.square / 2
                                  : log_priors[group] - (df - 1) / df * (square + added) / 2;
        }
    }
}

static void leave_out_quadratic(const AditClassifier *classifier, const AditChunk *chunk,
                                const int32_t *classes, double *scores)
{
    const AditDiscriminant *model = (const AditDiscriminant *)classifier;

    score_quadratic(classifier, chunk, scores);
    for (size_t i = 0; i < chunk->count; i++) {
        const size_t own = (size_t)classes[i];
        const AditMetric *metric = model->metrics->pdata[own];
        const double df = adit_scatter_get_df(model->scatter, own);
        double *score = &scores[own * ADIT_CHUNK_ROWS + i];
        const Removal removal = remove_row(model, own, df, 2 * (get_peak(model, own) - *score));
        const double log_determinant = metric->log_determinant + log(removal.remainder) +
                                       (double)metric->size * log(df / (df - 1));

        *score = log(classifier->priors[own]) - (log_determinant + removal.square) / 2;
    }
}

void adit_discriminant_equip(AditDiscriminant *model, gboolean can_leave_out)
{
    AditClassifier *classifier = &model->classifier;

    classifier->score = model->is_quadratic ? score_quadratic : score_linear;
    if (can_leave_out)
        classifier->score_left_out = model->is_quadratic ? leave_out_quadratic : leave_out_linear;
    if (can_leave_out || model->is_quadratic)
        classifier->scratch_size = adit_metric_get_scratch_size(classifier->coding->count);
}
