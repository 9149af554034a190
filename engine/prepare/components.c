/* Places rows on principal components that have been learned. A row with a gap gets gaps. */
#include "engine/prepare/components.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/report/saved-model.h"

#include <cblas.h>
#include <string.h>

enum { CHUNK_ROWS = 128, FIRST_COMPONENT = 3 };

typedef struct {
    const AditColumn *means;
    const AditColumn *divisors;
    size_t rows;
    size_t columns;
    size_t count;
    const AditColumn **sources;
    double *loadings; /* a line for each component */
    GPtrArray *scores;
} Projection;

static void clear_projection(Projection *projection)
{
    g_free(projection->sources);
    g_free(projection->loadings);
    g_ptr_array_unref(projection->scores);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Projection, clear_projection)

static void project_chunk(void *data, const AditTask *task)
{
    const Projection *projection = data;
    const size_t first = task->index * CHUNK_ROWS;
    const size_t rows = MIN(CHUNK_ROWS, projection->rows - first);
    double *lines = task->scratch;
    double *scores = lines + projection->columns * CHUNK_ROWS;

    for (size_t j = 0; j < projection->columns; j++) {
        const double mean = adit_column_get_number(projection->means, j);
        const double divisor = adit_column_get_number(projection->divisors, j);
        for (size_t i = 0; i < CHUNK_ROWS; i++)
            lines[j * CHUNK_ROWS + i] =
                i < rows
                    ? (adit_column_get_number(projection->sources[j], first + i) - mean) / divisor
                    : 0;
    }
    /* Always a whole chunk, so that a row's scores do not depend on how many rows follow it. */
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)projection->count, CHUNK_ROWS,
                (int)projection->columns, 1, projection->loadings, (int)projection->columns, lines,
                CHUNK_ROWS, 0, scores, CHUNK_ROWS);
    for (size_t k = 0; k < projection->count; k++)
        memcpy((double *)projection->scores->pdata[k] + first, scores + k * CHUNK_ROWS,
               rows * sizeof(double));
}

static const char *get_name(const AditTable *learned, size_t component)
{
    return adit_column_get_name(adit_table_get_column(learned, FIRST_COMPONENT + component));
}

static gboolean set_up(Projection *projection, const AditTable *learned, const AditTable *table,
                       GError **error)
{
    const AditColumn *names = adit_learned_get(learned, "column", ADIT_COLUMN_CATEGORICAL, error);

    projection->means = adit_learned_get(learned, "mean", ADIT_COLUMN_NUMERIC, error);
    projection->divisors = adit_learned_get(learned, "divisor", ADIT_COLUMN_NUMERIC, error);
    if (!names || !projection->means || !projection->divisors ||
        adit_table_get_column_count(learned) <= FIRST_COMPONENT)
        return adit_saved_model_reject("PC1", error);
    projection->count = adit_table_get_column_count(learned) - FIRST_COMPONENT;
    projection->sources = g_new(const AditColumn *, projection->columns);
    projection->loadings = g_new(double, projection->count * projection->columns);
    for (size_t j = 0; j < projection->columns; j++) {
        projection->sources[j] =
            adit_step_find_numbers(table, adit_column_format(names, j, 0, ADIT_TEXT), error);
        if (!projection->sources[j])
            return FALSE;
        if (adit_column_get_number(projection->divisors, j) <= 0)
            return adit_saved_model_reject("divisor", error);
    }
    if (!adit_memory_check((double)projection->count * (double)projection->rows * sizeof(double),
                           _("The table of components"), error))
        return FALSE;
    for (size_t k = 0; k < projection->count; k++) {
        const AditColumn *loadings =
            adit_learned_get(learned, get_name(learned, k), ADIT_COLUMN_NUMERIC, error);
        double *scores =
            loadings ? adit_allocate_column(projection->rows, sizeof(double), error) : NULL;

        if (!scores)
            return FALSE;
        g_ptr_array_add(projection->scores, scores);
        for (size_t j = 0; j < projection->columns; j++)
            projection->loadings[k * projection->columns + j] = adit_column_get_number(loadings, j);
    }
    return TRUE;
}

AditTable *adit_components_apply(const AditTable *learned, const AditTable *table, AditTeam *team,
                                 GError **error)
{
    g_auto(Projection) projection = {.rows = adit_table_get_rows(table),
                                     .columns = adit_table_get_rows(learned),
                                     .scores = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) replacements = adit_replacements_new();
    g_autoptr(GPtrArray) added = adit_columns_new();

    if (!set_up(&projection, learned, table, error))
        return NULL;
    adit_team_run(team, adit_divide_up(projection.rows, CHUNK_ROWS),
                  (projection.columns + projection.count) * CHUNK_ROWS * sizeof(double),
                  project_chunk, &projection);
    if (!adit_team_check(team, error))
        return NULL;
    for (size_t j = 0; j < projection.columns; j++)
        g_hash_table_insert(replacements, (void *)projection.sources[j], NULL);
    for (size_t k = 0; k < projection.count; k++) {
        g_autoptr(AditColumn) scores = adit_column_new_numeric(
            get_name(learned, k), g_steal_pointer(&projection.scores->pdata[k]), projection.rows);
        g_ptr_array_add(added, adit_column_with_role(scores, ADIT_ROLE_INPUT));
    }
    return adit_table_replace(table, replacements, added, error);
}

AditTable *adit_components_narrow(const AditTable *learned, GHashTable *needed)
{
    gboolean is_needed = FALSE;

    for (size_t k = 0; FIRST_COMPONENT + k < adit_table_get_column_count(learned); k++)
        is_needed |= g_hash_table_remove(needed, get_name(learned, k));
    for (size_t j = 0; is_needed && j < adit_table_get_rows(learned); j++)
        g_hash_table_add(needed, g_strdup(adit_column_format(adit_table_get_column(learned, 0), j,
                                                             0, ADIT_TEXT)));
    return is_needed ? adit_table_ref(learned) : NULL;
}
