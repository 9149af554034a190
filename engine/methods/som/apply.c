/* A saved map: reading it back, and placing the rows of another table on it. */
#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/data/order.h"
#include "engine/methods/common/reader.h"
#include "engine/methods/som/som.h"
#include "engine/report/saved-model.h"

#include <math.h>

/* The codebook's own columns keep out of the way of the inputs' names. */
static const AditColumn *find_own_column(const AditSavedModel *saved, const GPtrArray *inputs,
                                         const char *name, GError **error)
{
    g_auto(AditLevels) taken = {0};

    adit_levels_init(&taken);
    for (guint j = 0; j < inputs->len; j++)
        adit_levels_add(&taken, inputs->pdata[j]);
    return adit_saved_model_get_column(saved, "codebook", adit_levels_add_unique(&taken, name),
                                       error);
}

static gboolean load_labels(AditSom *som, const AditSavedModel *saved, const GPtrArray *inputs,
                            GError **error)
{
    const AditColumn *majority = find_own_column(saved, inputs, "majority_class", NULL);

    som->labels = adit_columns_new();
    for (const char *const *name = adit_som_label_names; *name; name++) {
        const AditColumn *column = find_own_column(saved, inputs, *name, error);
        if (!column || !adit_column_peek_values(column))
            return adit_saved_model_reject("codebook", error);
        g_ptr_array_add(som->labels, adit_column_rename(column, *name));
    }
    som->majority = majority ? adit_column_to_categorical(majority, SIZE_MAX) : NULL;
    return TRUE;
}

/* Brings the codebook from the data's units into the space. */
static gboolean enter_space(AditSom *som, const double *means, const double *divisors)
{
    const size_t columns = som->coding->count;
    double widest = 0;

    for (size_t i = 0; i < som->units * columns; i++) {
        const double coordinate = (som->codebook[i] - means[i % columns]) / divisors[i % columns];
        if (!isfinite(coordinate))
            return FALSE;
        widest = fmax(widest, fabs(coordinate));
    }
    som->space = g_new0(AditSpace, 1);
    *som->space =
        (AditSpace){columns, g_new0(AditAxis, columns), widest > 0 ? ldexp(1, ilogb(widest)) : 1};
    for (size_t j = 0; j < columns; j++) {
        som->space->axes[j] = (AditAxis){means[j], 1 / (divisors[j] * som->space->unit)};
        if (!isfinite(som->space->axes[j].factor))
            return FALSE;
    }
    for (size_t i = 0; i < som->units * columns; i++)
        som->codebook[i] = adit_axis_enter(&som->space->axes[i % columns], som->codebook[i]);
    return TRUE;
}

void *adit_som_load(const AditSavedModel *saved, GError **error)
{
    g_autoptr(GPtrArray) inputs = adit_saved_model_dup_names(saved, "scaling", "input", error);
    const size_t columns = inputs ? inputs->len : 0;
    const double *means = adit_saved_model_get_numbers(saved, "scaling", "mean", columns, error);
    const double *divisors =
        adit_saved_model_get_numbers(saved, "scaling", "divisor", columns, error);
    const char *missing = adit_saved_model_get_text(saved, "missing", error);
    const AditTable *codebook = adit_saved_model_get_table(saved, "codebook", error);

    if (!inputs || !means || !divisors || !missing || !codebook)
        return NULL;

    g_autoptr(AditSom) som = g_new0(AditSom, 1);
    som->units = adit_table_get_rows(codebook);
    som->coding = adit_coding_new(inputs, means, g_str_equal(missing, "mean"));
    som->codebook = adit_saved_model_dup_matrix(saved, "codebook", som->units, columns, error);
    if (!som->codebook || !load_labels(som, saved, inputs, error) ||
        !(enter_space(som, means, divisors) || adit_saved_model_reject("scaling", error)))
        return NULL;
    return g_steal_pointer(&som);
}

typedef struct {
    const AditCentres *centres;
    int32_t *units;
    double *distances;
} Placing;

static gboolean is_within_reach(const AditSpace *space, const AditChunk *chunk, size_t i)
{
    for (size_t j = 0; j < space->columns; j++) {
        if (!(fabs(chunk->lines[j * ADIT_CHUNK_ROWS + i] * space->axes[j].factor) <=
              ADIT_PACKED_LIMIT))
            return FALSE;
    }
    return TRUE;
}

static void place_chunk(void *data, const AditChunk *chunk)
{
    const Placing *placing = data;
    const AditCentres *centres = placing->centres;
    AditSearch search = adit_search_take(centres, &(AditArena){chunk->scratch, 0});
    uint32_t rows[ADIT_CHUNK_ROWS];
    size_t count = 0;

    for (size_t i = 0; i < chunk->count; i++) {
        placing->units[chunk->rows[i]] = ADIT_NO_KEY;
        placing->distances[chunk->rows[i]] = NAN;
        if (!is_within_reach(centres->space, chunk, i))
            adit_chunk_flag_extreme(chunk, i);
        if (adit_flag_allows_scoring(chunk->flags[i]))
            rows[count++] = chunk->rows[i];
    }
    for (size_t first = 0; first < count; first += ADIT_TILE_ROWS) {
        const size_t size = MIN(ADIT_TILE_ROWS, count - first);
        AditNearest nearest;

        adit_centres_search_all(centres, chunk->shard, rows + first, size, &search, &nearest);
        for (size_t i = 0; i < size; i++) {
            placing->units[rows[first + i]] = (int32_t)centres->centre_of_slot[nearest.slots[i]];
            placing->distances[rows[first + i]] = nearest.distances[i] * centres->space->unit;
        }
    }
}

static AditColumn *look_up_classes(const AditColumn *majority, const int32_t *units, size_t rows)
{
    int32_t *keys = g_new(int32_t, rows);

    for (size_t row = 0; row < rows; row++)
        keys[row] = units[row] == ADIT_NO_KEY ? ADIT_NO_KEY
                                              : adit_column_get_key(majority, (size_t)units[row]);
    return adit_column_new_keyed("predicted", keys, rows, adit_column_get_levels(majority));
}

gboolean adit_som_apply(void *model, const AditRun *run, GError **error)
{
    const AditSom *som = model;
    AditTeam *team = run->loop->team;
    GPtrArray *outputs = run->report->row_outputs;
    g_autoptr(AditReader) reader = adit_reader_new(som->coding, run->dataset, error);

    if (!reader)
        return FALSE;

    const size_t rows = reader->rows;
    g_autoptr(AditCentres) centres =
        adit_centres_new(som->space, som->codebook, som->units, NULL, NULL, team);
    g_autofree int32_t *units = adit_team_allocate(team, rows, sizeof(int32_t));
    g_autofree int32_t *flags = adit_team_allocate(team, rows, sizeof(int32_t));
    g_autofree double *distances = adit_team_allocate(team, rows, sizeof(double));
    AditArena workspace = {0};

    adit_search_take(centres, &workspace);
    const AditVisit visit = {.name = N_("Placing the rows on the map"),
                             .scratch_size = workspace.size,
                             .function = place_chunk,
                             .data = &(Placing){centres, units, distances},
                             .flags = flags};
    if (!adit_reader_visit(reader, run->loop, &visit, error))
        return FALSE;

    AditColumn *predicted = som->majority ? look_up_classes(som->majority, units, rows) : NULL;
    g_autoptr(GBytes) keys = g_bytes_new_take(g_steal_pointer(&units), rows * sizeof(int32_t));
    for (guint i = 0; i < som->labels->len; i++) {
        const AditColumn *label = som->labels->pdata[i];
        g_ptr_array_add(outputs, adit_column_new_lookup(adit_column_get_name(label), keys,
                                                        g_memdup2(adit_column_peek_values(label),
                                                                  som->units * sizeof(double))));
    }
    g_ptr_array_add(outputs,
                    adit_column_new_numeric("distance", g_steal_pointer(&distances), rows));
    if (predicted)
        g_ptr_array_add(outputs, predicted);
    g_ptr_array_add(outputs, adit_reader_describe_flags(reader, g_steal_pointer(&flags)));
    adit_report_flags(outputs->pdata[outputs->len - 1], run);
    return TRUE;
}
