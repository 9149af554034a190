/* Breiman's waveform, Gaussian blobs, and unbalanced classes. */
#include "engine/generate/generate.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/base/random.h"
#include "engine/generate/recipe.h"
#include "engine/report/views.h"

#include <math.h>

enum {
    PART_CELLS = 1 << 17,
    PARTS_AT_ONCE = 64,
    RESOLUTION = 10000, /* four decimals, so that a file holds exactly the table */
};

/* The sequences of random numbers that a seed starts. */
enum { CLASS_ORDER, MIXTURES, CENTRES, NOISE };

/* By Box and Muller's transform. */
static double draw_normal(uint64_t key, uint64_t position)
{
    return sqrt(-2 * log(adit_random_uniform(key, 2 * position))) *
           cos(2 * G_PI * adit_random_uniform(key, 2 * position + 1));
}

/* Each class of the waveform mixes two of three triangles, whose peaks are in these columns. */
static double mix_waves(size_t group, size_t column, double share)
{
    static const double peaks[3][2] = {{6, 14}, {6, 10}, {14, 10}};

    g_assert(group < G_N_ELEMENTS(peaks));
    return share * fmax(6 - fabs((double)column - peaks[group][0]), 0) +
           (1 - share) * fmax(6 - fabs((double)column - peaks[group][1]), 0);
}

static void fill_classes(const AditRecipe *recipe, size_t first, size_t count, int32_t *keys)
{
    for (size_t i = 0; i < count; i++) {
        const size_t place =
            adit_random_order(adit_random(recipe->seed, CLASS_ORDER), first + i, recipe->rows);
        for (keys[i] = 0; recipe->ends[keys[i]] <= place;)
            keys[i]++;
    }
}

/* It does not depend on the seed, so that another seed gives a test set. */
static double draw_centre(const AditRecipe *recipe, size_t group, size_t column)
{
    return column < recipe->informative
               ? recipe->spread * draw_normal(adit_random(CENTRES, group), column)
               : 0;
}

static void fill_column(const AditRecipe *recipe, size_t column, size_t first, size_t count,
                        const int32_t *keys, double *values)
{
    const uint64_t noise = adit_random(recipe->seed, NOISE + column);
    const uint64_t mixtures = adit_random(recipe->seed, MIXTURES);
    const gboolean is_informative = column < recipe->informative;
    const gboolean lists_centres = recipe->classes->len < count;
    g_autofree double *centres = lists_centres ? g_new0(double, recipe->classes->len) : NULL;

    for (guint group = 0; lists_centres && group < recipe->classes->len; group++)
        centres[group] = draw_centre(recipe, group, column);
    for (size_t i = 0; i < count; i++) {
        const double centre =
            recipe->is_waveform && is_informative
                ? mix_waves((size_t)keys[i], column, adit_random_uniform(mixtures, first + i))
            : lists_centres ? centres[keys[i]]
                            : draw_centre(recipe, (size_t)keys[i], column);
        values[i] = rint((centre + draw_normal(noise, first + i)) * RESOLUTION) / RESOLUTION + 0.0;
    }
}

/* Some rows of the table while they are being made. */
typedef struct {
    const AditRecipe *recipe;
    size_t first;
    size_t count;
    int32_t *keys;
    double **columns;
    AditTeam *team;
} Part;

static size_t get_part_rows(const AditRecipe *recipe)
{
    return MAX(PART_CELLS / recipe->columns, 16);
}

static void fill_rows(void *data, const AditTask *task)
{
    const Part *part = data;
    const size_t size = get_part_rows(part->recipe);
    const size_t first = task->index * size;
    const size_t count = MIN(size, part->count - first);

    fill_classes(part->recipe, part->first + first, count, part->keys + first);
    for (size_t j = 0; j < part->recipe->columns; j++)
        fill_column(part->recipe, j, part->first + first, count, part->keys + first,
                    part->columns[j] + first);
    if (part->team && task->worker == 0)
        adit_monitor_advance(adit_team_get_monitor(part->team),
                             (double)(first * adit_team_count_workers(part->team, part->count)) /
                                 (double)part->count);
}

/* On the team, or without one on this thread, in which case `count` is at most a part's rows. */
static AditTable *make_rows(const AditRecipe *recipe, size_t first, size_t count, AditTeam *team)
{
    g_autofree double **values = g_new(double *, recipe->columns);
    Part part = {recipe, first, count, g_new0(int32_t, count), values, team};
    GPtrArray *columns = adit_columns_new();

    for (size_t j = 0; j < recipe->columns; j++)
        values[j] = g_new0(double, count);
    if (team)
        adit_team_run(team, adit_divide_up(count, get_part_rows(recipe)), 0, fill_rows, &part);
    else
        fill_rows(&part, &(AditTask){0});

    const size_t rows = team && adit_team_is_stopped(team) ? 0 : count;
    for (size_t j = 0; j < recipe->columns; j++) {
        g_autofree char *name = g_strdup_printf("v%zu", j + 1);
        g_ptr_array_add(columns, adit_column_new_numeric(name, values[j], rows));
    }
    g_ptr_array_add(columns, adit_column_new_keyed("class", part.keys, rows, recipe->classes));
    return adit_table_new(columns);
}

AditDataset *adit_generate(const AditJob *job, AditMonitor *monitor, GError **error)
{
    const double started = adit_now();
    g_auto(AditRecipe) recipe = adit_recipe_read(job);
    g_autoptr(AditTeam) team = adit_team_new(adit_job_count_threads(job), monitor);

    if (!adit_memory_check((double)recipe.rows * (double)(recipe.columns + 1) * sizeof(double),
                           _("This table"), error))
        return NULL;
    adit_monitor_begin(monitor, N_("Generating"), 1);

    g_autoptr(AditDataset) dataset =
        adit_dataset_new(make_rows(&recipe, 0, recipe.rows, team), adit_job_get_text(job, "kind"));
    dataset->origin->seconds = adit_now() - started;
    return adit_team_check(team, error) ? g_steal_pointer(&dataset) : NULL;
}

typedef struct {
    const AditRecipe *recipe;
    size_t first_part;
    GString *texts[PARTS_AT_ONCE];
} Batch;

static void write_part(void *data, const AditTask *task)
{
    Batch *batch = data;
    const size_t size = get_part_rows(batch->recipe);
    const size_t first = (batch->first_part + task->index) * size;
    g_autoptr(AditTable) table =
        make_rows(batch->recipe, first, MIN(size, batch->recipe->rows - first), NULL);
    GString *text = batch->texts[task->index] = g_string_new(NULL);

    if (first == 0)
        adit_tsv_append_header(text, table, ADIT_TSV_FOR_SCRIPTS);
    adit_tsv_append_rows(text, table, NULL, adit_table_get_rows(table), ADIT_TSV_FOR_SCRIPTS);
}

gboolean adit_generate_to_stream(const AditJob *job, GOutputStream *stream, AditMonitor *monitor,
                                 GError **error)
{
    g_auto(AditRecipe) recipe = adit_recipe_read(job);
    g_autoptr(AditTeam) team = adit_team_new(adit_job_count_threads(job), monitor);
    const size_t parts = adit_divide_up(recipe.rows, get_part_rows(&recipe));
    gboolean is_written = TRUE;

    adit_monitor_begin(monitor, N_("Generating"), 1);
    for (size_t first = 0; is_written && first < parts; first += PARTS_AT_ONCE) {
        Batch batch = {&recipe, first};

        adit_team_run(team, MIN(PARTS_AT_ONCE, parts - first), 0, write_part, &batch);
        is_written = adit_team_check(team, error);
        for (size_t i = 0; i < PARTS_AT_ONCE; i++) {
            g_autoptr(GString) text = batch.texts[i];
            if (text && is_written)
                is_written =
                    g_output_stream_write_all(stream, text->str, text->len, NULL, NULL, error);
        }
        adit_monitor_advance(monitor, (double)first / (double)parts);
    }
    return is_written;
}
