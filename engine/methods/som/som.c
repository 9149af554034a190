/* The self-organizing map: its declaration, and the order of its stages. */
#include "engine/methods/som/som.h"

#include "engine/base/error.h"
#include "engine/methods/common/sample.h"
#include "engine/methods/som/neighbourhood.h"
#include "engine/run/shares.h"

#include <math.h>

static const AditParameter parameters[] = {
    {.key = "width",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = ADIT_SOM_LONGEST_SIDE,
     .label = N_("Width"),
     .help = N_("Units across the map; automatically the height, or a size that suits the number "
                "of rows.")},
    {.key = "height",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = ADIT_SOM_LONGEST_SIDE,
     .label = N_("Height"),
     .help = N_("Units down the map; automatically the width, or a size that suits the number of "
                "rows.")},
    {.key = "epochs",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "100",
     .minimum = 1,
     .maximum = 1000000,
     .label = N_("Epochs"),
     .help = N_("How many times training goes through all the rows.")},
    {.key = "grid",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "rectangular",
     .choices = (const AditChoice[]){{"rectangular", N_("Rectangular")},
                                     {"hexagonal", N_("Hexagonal")},
                                     {0}},
     .label = N_("Grid"),
     .help = N_("Whether the units are squares or hexagons."),
     .is_rare = TRUE},
    {.key = "topology",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "flat",
     .choices = (const AditChoice[]){{"flat", N_("Flat")}, {"toroidal", N_("Toroidal")}, {0}},
     .label = N_("Topology"),
     .help = N_("A toroidal map has no border: each edge joins the opposite one."),
     .is_rare = TRUE},
    {.key = "training",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "batch",
     .choices =
         (const AditChoice[]){{"batch", N_("In batch")}, {"sequential", N_("Sequential")}, {0}},
     .label = N_("Training"),
     .help = N_("Batch training moves the units once an epoch, on many threads. Kohonen's "
                "sequential training moves them after every row, on one."),
     .is_rare = TRUE},
    {.key = "radius-start",
     .type = ADIT_PARAMETER_REAL,
     .fallback = ADIT_AUTOMATIC,
     .maximum = ADIT_SOM_LONGEST_SIDE,
     .label = N_("First radius"),
     .help = N_("How far across the map a row's pull reaches at first, in units; automatically the "
                "longer side, or half of it on a torus."),
     .is_rare = TRUE},
    {.key = "radius-end",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "1",
     .maximum = ADIT_SOM_LONGEST_SIDE,
     .label = N_("Last radius"),
     .help = N_("The radius that training approaches. 1 gives a smooth map, and 0 a closer fit."),
     .is_rare = TRUE},
    {.key = "rate-start",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0.5",
     .maximum = 1,
     .label = N_("First rate"),
     .help = N_("In sequential training, the share of the way that a row first pulls its unit."),
     .is_rare = TRUE},
    {.key = "rate-end",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0.01",
     .maximum = 1,
     .label = N_("Last rate"),
     .help = N_("The learning rate that sequential training approaches."),
     .is_rare = TRUE},
    {.key = "init",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "pca",
     .choices =
         (const AditChoice[]){{"pca", N_("Principal axes")}, {"random", N_("Random rows")}, {0}},
     .label = N_("Start from"),
     .help = N_("Lay the units out on the two principal axes, or copy them from random rows."),
     .is_rare = TRUE},
    {.key = "init-from",
     .type = ADIT_PARAMETER_FILE,
     .label = N_("Start file"),
     .help = N_("Start from a codebook: a row for each unit and a column for each input, such as "
                "an exported codebook.tsv. To go on training it, choose its grid and topology "
                "again, and a small first radius."),
     .is_rare = TRUE},
    {.key = "clusters",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = 1000,
     .label = N_("Clusters"),
     .help = N_("How many basins of the U-Matrix become clusters; automatically those behind a "
                "clear ridge."),
     .is_rare = TRUE},
    {0},
};

static const AditPreset presets[] = {
    {"paper", N_("The paper's"),
     N_("The settings of the parallel batch map's paper: a flat rectangular grid, z-scores, a "
        "random start, and 250 epochs in which the radius falls from the map's side to 0."),
     (const AditSetting[]){{"grid", "rectangular"},
                           {"topology", "flat"},
                           {"training", "batch"},
                           {"scale", "zscore"},
                           {"init", "random"},
                           {"epochs", "250"},
                           {"radius-start", ADIT_AUTOMATIC},
                           {"radius-end", "0"},
                           {0}}},
    {0},
};

static const AditExample examples[] = {
    {N_("Train a map, and save its figures and tables:"),
     "iris.tsv --target Species --out iris-map"},
    {N_("Repeat the paper's run on two threads:"), "shuttle.tsv --preset paper --threads 2"},
    {N_("A hexagonal torus, as JSON:"),
     "wine.tsv --width 20 --height 14 --grid hexagonal --topology toroidal --json"},
    {0},
};

static gboolean needs_even_height(const AditJob *job)
{
    return adit_job_is(job, "grid", "hexagonal") && adit_job_is(job, "topology", "toroidal");
}

static gboolean check(const AditJob *job, GError **error)
{
    return !needs_even_height(job) || adit_job_get_size(job, "height") % 2 == 0 ||
           adit_fail(error, ADIT_ERROR_USAGE,
                     _("A hexagonal torus needs an even height, or its top and bottom rows cannot "
                       "interlock."));
}

static const char *explain_unused(const AditJob *job, const char *key)
{
    gboolean is_batch = adit_job_is(job, "training", "batch");

    if (is_batch && g_str_has_prefix(key, "rate-"))
        return _("Only sequential training has a learning rate.");
    if (!is_batch && g_str_equal(key, "threads"))
        return _("Sequential training takes one row at a time, on one thread.");
    if (adit_job_is_set(job, "init-from") && g_str_equal(key, "init"))
        return _("The map starts from a file.");
    return NULL;
}

/* A U-Matrix needs empty units for its ridges, so small tables get about four units a row, up to
 * 30 × 30. Past 50,000 rows the map grows again, with 4√rows units. The side is even. */
static double suggest_side(size_t rows)
{
    double side = fmax(fmin(2 * sqrt((double)rows), 30), 2 * pow((double)rows, 0.25));

    return CLAMP(2 * round(side / 2), 4, 100);
}

static double get_side(const AditJob *job, const char *key, const char *other_key, size_t rows)
{
    if (adit_job_is_set(job, key))
        return adit_job_get_number(job, key);
    if (adit_job_is_set(job, "init-from"))
        return NAN;
    if (!adit_job_is_set(job, other_key))
        return suggest_side(rows);

    double side = adit_job_get_number(job, other_key);
    return needs_even_height(job) && g_str_equal(key, "height") ? side + fmod(side, 2) : side;
}

static double suggest(const AditJob *job, const char *key, size_t rows)
{
    double width = get_side(job, "width", "height", rows);
    double height = get_side(job, "height", "width", rows);

    if (g_str_equal(key, "radius-start"))
        return MAX(width, height) / (adit_job_is(job, "topology", "toroidal") ? 2 : 1);
    if (g_str_equal(key, "width"))
        return width;
    return g_str_equal(key, "height") ? height : NAN;
}

static gboolean check_memory(const AditSom *som, const AditRun *run, GError **error)
{
    const AditLoop *loop = run->loop;
    const AditLattice *lattice = &som->lattice;
    const double units = (double)lattice->width * (double)lattice->height;
    const double inputs = (double)loop->input_count;
    const double classes = som->classes ? (double)adit_column_get_level_count(som->classes) : 0;
    const double workers = (double)adit_team_count_workers(
        loop->team, loop->own_count / adit_som_choose_block_rows(loop) + 1);
    /* Copies of the codebook and of the classes' counts; then each worker's scores, and the
     * report's columns. */
    double per_unit =
        8 * (inputs + 1) * (6 + workers) + 8 * classes * (1 + workers) + 200 * workers + 200;
    double bytes = units * per_unit + adit_neighbourhood_measure(lattice) +
                   (double)loop->own_count * (4 * inputs + 16);
    g_autofree char *what = g_strdup_printf(_("A map of %s × %s units on this table"),
                                            adit_format_count(lattice->width, ADIT_TEXT),
                                            adit_format_count(lattice->height, ADIT_TEXT));

    return adit_memory_check(bytes, what, error) &&
           (units <= 1 << 30 || adit_fail(error, ADIT_ERROR_MEMORY,
                                          _("%s is too large: the limit is 2³⁰ units."), what));
}

void adit_som_free(void *model)
{
    AditSom *som = model;

    g_clear_pointer(&som->space, adit_space_free);
    g_clear_pointer(&som->classes, adit_column_unref);
    g_free(som->codebook);
    g_free(som->epoch_errors);
    g_free(som->hits);
    g_clear_pointer(&som->majority, adit_column_unref);
    g_clear_pointer(&som->row_units, g_bytes_unref);
    g_clear_pointer(&som->row_distances, adit_column_unref);
    g_clear_pointer(&som->saved, adit_prototypes_free);
    g_clear_pointer(&som->labels, g_ptr_array_unref);
    g_free(som);
}

static AditColumn *find_classes(const AditRun *run)
{
    const AditColumn *target = run->selection->target;
    AditColumn *classes =
        target ? adit_share_to_ordered(run->loop->peers, target, ADIT_SOM_MOST_CLASSES) : NULL;

    if (target && !classes)
        adit_report_warn(run->report,
                         _("The class “%s” has more than %d different values, so the units' "
                           "majority classes are left out."),
                         adit_column_get_name(target), ADIT_SOM_MOST_CLASSES);
    return classes;
}

static AditSom *create(const AditRun *run, GError **error)
{
    AditJob *job = run->job;
    g_autoptr(AditSom) som = g_new0(AditSom, 1);

    for (const char *const *key = (const char *[]){"width", "height", "radius-start", NULL}; *key;
         key++) {
        if (!adit_job_is_set(job, *key))
            adit_job_set_number(job, *key, suggest(job, *key, run->loop->row_count));
    }
    som->lattice = (AditLattice){adit_job_get_size(job, "width"), adit_job_get_size(job, "height"),
                                 adit_job_is(job, "grid", "hexagonal"),
                                 adit_job_is(job, "topology", "toroidal")};
    som->classes = find_classes(run);
    if (!check(job, error) || !check_memory(som, run, error))
        return NULL;

    som->units = adit_lattice_get_units(&som->lattice);
    som->epochs = adit_job_get_size(job, "epochs");
    som->radius_start = adit_job_get_number(job, "radius-start");
    som->radius_end = adit_job_get_number(job, "radius-end");
    if (som->radius_end > som->radius_start)
        adit_report_warn(run->report, _("The last radius is larger than the first, so the map gets "
                                        "smoother as it trains, and fits the rows less."));
    som->epoch_errors = g_new0(double, som->epochs);
    som->codebook = adit_allocate(som->units, run->loop->input_count * sizeof(double), error);
    som->space = som->codebook ? adit_space_fit(run, error) : NULL;
    return som->space ? g_steal_pointer(&som) : NULL;
}

static gboolean train(AditSom *som, const AditSomStart *saved, const AditRun *run, GError **error)
{
    const gboolean is_batch = adit_job_is(run->job, "training", "batch");
    const gboolean starts_on_axes = !saved && adit_job_is(run->job, "init", "pca");
    g_autoptr(AditPrincipalAxes) axes = NULL;

    /* Batch training searches faster along the axes, wherever it starts. */
    if (starts_on_axes ||
        (is_batch && !run->loop->device && som->space->columns <= ADIT_MOST_COLUMNS_FOR_ALL_AXES)) {
        axes = adit_principal_axes_find(run->loop, som->space, error);
        if (!axes)
            return FALSE;
    }
    if (starts_on_axes)
        adit_som_start_from_axes(som, axes);
    else if (saved ? !adit_som_start_from_table(som, saved, run->selection->inputs, error)
                   : !adit_sample_rows(run->loop, som->space, adit_job_get_size(run->job, "seed"),
                                       som->units, som->codebook, error))
        return FALSE;

    return is_batch ? adit_som_train_batch(som, run->loop, axes, error)
                    : adit_som_train_sequential(som, run->loop, run->job, error);
}

static void *fit(const AditRun *run, GError **error)
{
    const gboolean has_file = adit_job_is_set(run->job, "init-from");
    g_auto(AditSomStart) saved = {0};

    if (has_file && !adit_som_read_start(&saved, run, error))
        return NULL;

    g_autoptr(AditSom) som = create(run, error);
    return som && train(som, has_file ? &saved : NULL, run, error) ? g_steal_pointer(&som) : NULL;
}

const AditMethod adit_som_method = {
    .id = "som",
    .label = N_("Self-organizing map"),
    .help = N_("Lay the rows out on a map so that similar ones lie together, and show the groups "
               "as basins in its U-Matrix."),
    .guides = adit_som_guides,
    .learns = TRUE,
    .device_kernels = "assign.cl",
    .parameters = parameters,
    .presets = presets,
    .examples = examples,
    .check = check,
    .explain_unused = explain_unused,
    .suggest = suggest,
    .fit = fit,
    .score = adit_som_score,
    .report = adit_som_report,
    .load = adit_som_load,
    .apply = adit_som_apply,
    .free_model = adit_som_free,
};
