/* The atoms from which the learning starts. */
#include "engine/methods/bicluster/bicluster.h"

#include <cblas.h>
#include <string.h>

#define NEGLIGIBLE 1e-9 /* as a share of the largest gene's sum of squares */

typedef struct {
    const AditExpression *table;
    const double *axis; /* what the latest atom adds to the span of the earlier ones; or NULL */
    double *left;       /* of each gene's sum of squares, outside that span */
} Search;

static void scale_to_unit(double *atom, size_t subjects)
{
    const double norm = cblas_dnrm2((int)subjects, atom, 1);

    cblas_dscal((int)subjects, norm > 0 ? 1 / norm : 0, atom, 1);
}

static void measure_left(void *data, const AditTask *task)
{
    const Search *search = data;
    const AditGeneRange range = adit_expression_get_task(search->table, task);

    for (size_t gene = range.first; gene < range.end; gene++) {
        const double *values = adit_expression_get(search->table, gene);
        const double product = cblas_ddot((int)search->table->subjects, values, 1,
                                          search->axis ? search->axis : values, 1);

        search->left[gene] = search->axis ? search->left[gene] - product * product : product;
    }
}

/* The first wins among those that differ by rounding alone. */
static size_t find_largest(const double *values, size_t count, double negligible)
{
    double bar = values[0] + negligible;
    size_t best = 0;

    for (size_t i = 1; i < count; i++) {
        if (G_UNLIKELY(values[i] > bar)) {
            best = i;
            bar = values[i] + negligible;
        }
    }
    return best;
}

/* Each atom is the gene of which the earlier atoms explain least. */
static void start_from_genes(AditBiclusters *model, AditTeam *team)
{
    const AditExpression *table = &model->table;
    const int subjects = (int)table->subjects;
    g_autofree double *left = adit_team_allocate(team, table->genes, sizeof(double));
    g_autofree double *basis =
        adit_team_allocate(team, model->dictionary.atoms, table->subjects * sizeof(double));
    Search search = {table, NULL, left};
    double negligible = 0;

    for (size_t k = 0; k < model->dictionary.atoms; k++) {
        if (!adit_team_run(team, adit_expression_count_tasks(table), 0, measure_left, &search))
            return;
        if (k == 0)
            negligible = NEGLIGIBLE * left[find_largest(left, table->genes, 0)];

        const size_t best = find_largest(left, table->genes, negligible);
        double *atom = model->dictionary.weights + k * table->subjects;
        double *axis = basis + k * table->subjects;
        if (left[best] <= negligible)
            return; /* the other atoms keep their random start */
        memcpy(atom, adit_expression_get(table, best), table->subjects * sizeof(double));
        scale_to_unit(atom, table->subjects);
        memcpy(axis, atom, table->subjects * sizeof(double));
        for (const double *earlier = basis; earlier < axis; earlier += subjects)
            cblas_daxpy(subjects, -cblas_ddot(subjects, earlier, 1, axis, 1), earlier, 1, axis, 1);
        scale_to_unit(axis, table->subjects);
        search.axis = axis;
    }
}

void adit_biclusters_start(AditBiclusters *model, const AditRun *run)
{
    AditDictionary *dictionary = &model->dictionary;
    const uint64_t seed = adit_job_get_size(run->job, "seed");

    for (size_t i = 0; i < dictionary->atoms * dictionary->subjects; i++)
        dictionary->weights[i] = adit_random_uniform(seed, i) - 0.5;
    for (size_t k = 0; k < dictionary->atoms; k++)
        scale_to_unit(dictionary->weights + k * dictionary->subjects, dictionary->subjects);
    if (adit_job_is(run->job, "init", "genes"))
        start_from_genes(model, run->loop->team);
    adit_dictionary_refresh(dictionary);
}
