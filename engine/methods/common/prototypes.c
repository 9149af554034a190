/* Centres as a table: reading them, and placing other rows at the nearest. */
#include "engine/methods/common/prototypes.h"

#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/import/import.h"
#include "engine/methods/common/centres.h"
#include "engine/methods/common/reader.h"
#include "engine/report/document.h"
#include "engine/report/views.h"
#include "engine/run/job.h"

#include <math.h>

AditTable *adit_prototypes_import(const AditRun *run, const char *usual_name, GError **error)
{
    const char *path = adit_job_get_text(run->job, "init-from");

    if (g_str_has_suffix(path, ".json")) {
        adit_fail(error, ADIT_ERROR_DATA,
                  _("A run starts from a table, such as the %s beside a saved model."), usual_name);
        return NULL;
    }

    g_autoptr(AditDataset) dataset = adit_import_for_run(run, path, NULL, error);
    return dataset ? adit_table_ref(dataset->table) : NULL;
}

gboolean adit_prototypes_read(const AditTable *table, const size_t *places, const GPtrArray *inputs,
                              const AditSpace *space, double *coordinates, GError **error)
{
    for (guint j = 0; j < inputs->len; j++) {
        const char *name = adit_column_get_name(inputs->pdata[j]);
        g_autofree char *exported = adit_tsv_defuse(name);
        const AditColumn *column =
            adit_table_find(table, adit_table_find(table, exported, NULL) ? exported : name, error);

        if (!column)
            return FALSE;
        if (adit_column_get_type(column) != ADIT_COLUMN_NUMERIC)
            return adit_fail(error, ADIT_ERROR_DATA, _("Column “%s” holds text."), name);
        for (size_t row = 0; row < adit_table_get_rows(table); row++) {
            const double value =
                adit_axis_enter(&space->axes[j], adit_column_get_number(column, row));
            if (!(fabs(value) <= ADIT_PACKED_LIMIT))
                return adit_fail(error, ADIT_ERROR_DATA,
                                 _("Column “%s” is missing in row %zu, or far outside the data."),
                                 name, row + 1);
            coordinates[(places ? places[row] : row) * space->columns + j] = value;
        }
    }
    return TRUE;
}

void adit_prototypes_save(const AditSpace *space, const AditRun *run)
{
    AditReport *report = run->report;
    g_autoptr(GString) constant = g_string_new(NULL);

    for (size_t j = 0; j < space->columns; j++) {
        if (space->axes[j].spread == 0)
            adit_list_append(constant, adit_column_get_name(run->selection->inputs->pdata[j]));
    }
    if (constant->len > 0)
        json_object_set_string_member(report->model, "constant", constant->str);
    for (const char *const *key = (const char *[]){"scale", "missing", NULL}; *key; key++)
        json_object_set_string_member(report->model, *key, adit_job_get_text(run->job, *key));
    json_object_set_double_member(report->model, "spread", space->spread * space->unit);
    adit_report_add_table(report, "scaling", N_("Scaling"), ADIT_TABLE_MODEL,
                          adit_space_to_table(space, run->selection->inputs));
}

/* How far the rows lay from their mean, of which centres that are all near it say nothing. */
static double load_spread(const AditSavedModel *saved)
{
    JsonNode *node = json_object_get_member(adit_saved_model_get_settings(saved), "spread");
    const double spread = node && JSON_NODE_HOLDS_VALUE(node) ? json_node_get_double(node) : 0;

    return isfinite(spread) ? spread : 0;
}

/* Brings the centres from the data's units into a space of their own. */
static gboolean enter_space(AditPrototypes *prototypes, const double *means, const double *divisors,
                            double widest)
{
    const size_t columns = prototypes->coding->count;
    double *values = prototypes->coordinates;

    for (size_t i = 0; i < prototypes->count * columns; i++) {
        const double coordinate = (values[i] - means[i % columns]) / divisors[i % columns];
        if (!isfinite(coordinate))
            return FALSE;
        widest = fmax(widest, fabs(coordinate));
    }

    AditSpace *space = adit_space_new(columns, widest > 0 ? ldexp(1, ilogb(widest)) : 1);
    prototypes->space = space;
    for (size_t j = 0; j < columns; j++) {
        space->axes[j] = (AditAxis){means[j], 1 / (divisors[j] * space->unit)};
        if (!isfinite(space->axes[j].factor))
            return FALSE;
    }
    for (size_t i = 0; i < prototypes->count * columns; i++)
        values[i] = adit_axis_enter(&space->axes[i % columns], values[i]);
    return TRUE;
}

/* An input that was constant has no scale, and a new value of it could drown all the others. */
static void silence_constants(const AditPrototypes *prototypes, const AditSavedModel *saved)
{
    const char *list = adit_json_get_string(adit_saved_model_get_settings(saved), "constant");
    g_auto(GStrv) names = adit_list_split(list);
    char **next = names; /* they are in the order of the inputs */

    for (size_t j = 0; *next && j < prototypes->space->columns; j++) {
        if (g_str_equal(*next, prototypes->coding->inputs[j].name)) {
            prototypes->space->axes[j].factor = 0;
            next++;
        }
    }
}

AditPrototypes *adit_prototypes_load(const AditSavedModel *saved, const char *id, GError **error)
{
    g_autoptr(GPtrArray) inputs = adit_saved_model_dup_names(saved, "scaling", "input", error);
    const size_t columns = inputs ? inputs->len : 0;
    const double *means = adit_saved_model_get_numbers(saved, "scaling", "mean", columns, error);
    const double *divisors =
        adit_saved_model_get_numbers(saved, "scaling", "divisor", columns, error);
    const char *missing = adit_saved_model_get_text(saved, "missing", error);
    const AditTable *table = adit_saved_model_get_table(saved, id, error);

    if (!inputs || !means || !divisors || !missing || !table)
        return NULL;

    g_autoptr(AditPrototypes) prototypes = g_new0(AditPrototypes, 1);
    prototypes->id = id;
    prototypes->count = adit_table_get_rows(table);
    prototypes->coding = adit_coding_new(inputs, means, g_str_equal(missing, "mean"));
    prototypes->coordinates =
        adit_saved_model_dup_matrix(saved, id, prototypes->count, columns, error);
    if (!prototypes->coordinates)
        return NULL;
    if (!enter_space(prototypes, means, divisors, load_spread(saved))) {
        adit_saved_model_reject("scaling", error);
        return NULL;
    }
    silence_constants(prototypes, saved);
    return g_steal_pointer(&prototypes);
}

void adit_prototypes_free(AditPrototypes *prototypes)
{
    adit_coding_free(prototypes->coding);
    g_clear_pointer(&prototypes->space, adit_space_free);
    g_free(prototypes->coordinates);
    g_free(prototypes);
}

const AditColumn *adit_prototypes_find_column(const AditPrototypes *prototypes,
                                              const AditSavedModel *saved, const char *name)
{
    g_auto(AditLevels) taken = {0};

    adit_levels_init(&taken);
    for (size_t j = 0; j < prototypes->coding->input_count; j++)
        adit_levels_add(&taken, prototypes->coding->inputs[j].name);
    return adit_saved_model_get_column(saved, prototypes->id, adit_levels_add_unique(&taken, name),
                                       NULL);
}

typedef struct {
    const AditCentres *centres;
    int32_t *nearest;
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
        placing->nearest[chunk->rows[i]] = ADIT_NO_KEY;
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
            placing->nearest[rows[first + i]] = (int32_t)centres->centre_of_slot[nearest.slots[i]];
            placing->distances[rows[first + i]] = nearest.distances[i] * centres->space->unit;
        }
    }
}

void adit_placement_clear(AditPlacement *placement)
{
    g_clear_pointer(&placement->nearest, g_bytes_unref);
    g_clear_pointer(&placement->distances, adit_column_unref);
    g_clear_pointer(&placement->flags, adit_column_unref);
}

gboolean adit_prototypes_place(const AditPrototypes *prototypes, const AditRun *run,
                               AditPlacement *placement, GError **error)
{
    AditTeam *team = run->loop->team;
    g_autoptr(AditReader) reader = adit_reader_new(prototypes->coding, run->dataset, error);

    if (!reader)
        return FALSE;

    const size_t rows = reader->rows;
    g_autoptr(AditCentres) centres = adit_centres_new(prototypes->space, prototypes->coordinates,
                                                      prototypes->count, NULL, NULL, team);
    g_autofree int32_t *nearest = adit_team_allocate(team, rows, sizeof(int32_t));
    g_autofree int32_t *flags = adit_team_allocate(team, rows, sizeof(int32_t));
    g_autofree double *distances = adit_team_allocate(team, rows, sizeof(double));
    const AditVisit visit = {
        .name = N_("Placing the rows"),
        .scratch_size = adit_search_measure(prototypes->space, prototypes->count),
        .function = place_chunk,
        .data = &(Placing){centres, nearest, distances},
        .flags = flags,
    };

    if (!adit_reader_visit(reader, run->loop, &visit, error))
        return FALSE;
    placement->nearest = g_bytes_new_take(g_steal_pointer(&nearest), rows * sizeof(int32_t));
    placement->distances = adit_column_new_numeric("distance", g_steal_pointer(&distances), rows);
    placement->flags = adit_reader_describe_flags(reader, g_steal_pointer(&flags));
    adit_report_flags(placement->flags, run);
    return TRUE;
}
