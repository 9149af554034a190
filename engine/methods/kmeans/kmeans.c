/* k-means: its declaration, and the order of its stages. */
#include "engine/methods/kmeans/kmeans.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/methods/kmeans/bounds.h"
#include "engine/methods/kmeans/distinct.h"

#include <float.h>
#include <math.h>

enum { MOST_CLUSTERS = 100000, MOST_TRIED = 100, MOST_RESTARTS = 10, RESTARTED_ROWS = 1000000 };

static const AditParameter parameters[] = {
    {.key = "clusters",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = MOST_CLUSTERS,
     .label = N_("Clusters"),
     .help = N_("How many clusters to make; automatically as many as the start file has, or the "
                "number in a range that has the best silhouette.")},
    {.key = "min-clusters",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "2",
     .minimum = 1,
     .maximum = MOST_TRIED,
     .label = N_("Try from"),
     .help = N_("The fewest clusters to try, if their number is automatic.")},
    {.key = "max-clusters",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = MOST_TRIED,
     .label = N_("Try up to"),
     .help = N_("The most clusters to try; automatically 8 more than the fewest.")},
    {.key = "init",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "kmeans++",
     .choices =
         (const AditChoice[]){{"kmeans++", N_("k-means++")}, {"random", N_("Random rows")}, {0}},
     .label = N_("Start from"),
     .help = N_("k-means++ starts from rows that lie far apart, and usually ends with tighter "
                "clusters than random rows do."),
     .is_rare = TRUE},
    {.key = "init-from",
     .type = ADIT_PARAMETER_FILE,
     .label = N_("Start file"),
     .help = N_("Start from a table with a row for each centre and a column for each input, such "
                "as an exported centres.tsv. The clusters keep its order."),
     .is_rare = TRUE},
    {.key = "restarts",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = 10000,
     .label = N_("Restarts"),
     .help = N_("How many starts to try, of which the tightest result is kept; automatically 10, "
                "and fewer beyond 100,000 rows."),
     .is_rare = TRUE},
    {.key = "iterations",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "300",
     .minimum = 1,
     .maximum = 1000000,
     .label = N_("Iterations"),
     .help = N_("The most times that the rows are labelled and the centres moved, from one start."),
     .is_rare = TRUE},
    {.key = "tolerance",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0.0001",
     .maximum = 1000000,
     .label = N_("Tolerance"),
     .help = N_("Stop when the squares of the centres' moves add up to less than this share of the "
                "inputs' mean variance. With 0, stop only when no row changes cluster."),
     .is_rare = TRUE},
    {0},
};

static const AditPreset presets[] = {
    {"paper", N_("The paper's"),
     N_("The settings of the MapReduce paper: one start from random rows, unscaled inputs, and "
        "iterations until no row changes cluster."),
     (const AditSetting[]){
         {"init", "random"}, {"restarts", "1"}, {"tolerance", "0"}, {"scale", "none"}, {0}}},
    {0},
};

static const AditExample examples[] = {
    {N_("Make three clusters, and compare them with a class:"),
     "iris.tsv --clusters 3 --target Species --out iris-clusters"},
    {N_("Find a good number of clusters:"), "wine.tsv --min-clusters 2 --max-clusters 8"},
    {N_("Run on a graphics card:"), "shuttle.tsv --clusters 50 --device opencl"},
    {0},
};

static const char *explain_unused(const AditJob *job, const char *key)
{
    const gboolean is_of_range = g_str_has_suffix(key, "-clusters");

    if (adit_job_is_set(job, "init-from") &&
        (is_of_range || g_str_equal(key, "init") || g_str_equal(key, "restarts")))
        return _("The centres start from a file.");
    if (adit_job_is_set(job, "clusters") && is_of_range)
        return _("The number of clusters is given.");
    return NULL;
}

static gboolean check(const AditJob *job, GError **error)
{
    return explain_unused(job, "max-clusters") || !adit_job_is_set(job, "max-clusters") ||
           adit_job_get_size(job, "min-clusters") <= adit_job_get_size(job, "max-clusters") ||
           adit_fail(error, ADIT_ERROR_USAGE,
                     _("The range of clusters to try, from %zu up to %zu, is empty."),
                     adit_job_get_size(job, "min-clusters"),
                     adit_job_get_size(job, "max-clusters"));
}

static double suggest(const AditJob *job, const char *key, size_t rows)
{
    if (g_str_equal(key, "max-clusters"))
        return fmin(adit_job_get_number(job, "min-clusters") + 8, MOST_TRIED);
    if (!g_str_equal(key, "restarts"))
        return NAN;
    return CLAMP(floor(RESTARTED_ROWS / fmax((double)rows, 1)), 1, MOST_RESTARTS);
}

static void free_kmeans(AditKmeans *kmeans)
{
    g_clear_pointer(&kmeans->space, adit_space_free);
    g_clear_pointer(&kmeans->tried, g_ptr_array_unref);
    g_clear_pointer(&kmeans->sample, adit_kmeans_sample_free);
    g_clear_pointer(&kmeans->classes, adit_column_unref);
    g_free(kmeans->tallies);
    g_clear_pointer(&kmeans->row_clusters, g_bytes_unref);
    g_clear_pointer(&kmeans->row_distances, adit_column_unref);
    g_free(kmeans->sample_clusters);
    g_free(kmeans->sample_silhouettes);
    g_clear_pointer(&kmeans->saved, adit_prototypes_free);
    g_free(kmeans);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditKmeans, free_kmeans)

/* Also settles the job's clusters and restarts. */
static AditTable *read_start(const AditRun *run, GError **error)
{
    g_autoptr(AditTable) table = adit_prototypes_import(run, "centres.tsv", error);
    const size_t count = table ? adit_table_get_rows(table) : 0;

    if (!table)
        return NULL;
    if (adit_job_is_set(run->job, "clusters") && adit_job_get_size(run->job, "clusters") != count) {
        adit_fail(error, ADIT_ERROR_DATA,
                  _("The start file has %s centres, but the number of clusters is set to %s."),
                  adit_format_count(count, ADIT_TEXT),
                  adit_format_count(adit_job_get_size(run->job, "clusters"), ADIT_TEXT));
        return NULL;
    }
    if (count > MOST_CLUSTERS) {
        adit_fail(error, ADIT_ERROR_DATA, _("The start file has %s centres; the limit is %s."),
                  adit_format_count(count, ADIT_TEXT), adit_format_count(MOST_CLUSTERS, ADIT_TEXT));
        return NULL;
    }
    adit_job_set_number(run->job, "clusters", (double)count);
    adit_job_set_number(run->job, "restarts", 1);
    return g_steal_pointer(&table);
}

static gboolean check_size(const AditRun *run, const AditSpace *space, size_t most, GError **error)
{
    const double columns = (double)space->columns;
    const double workers = (double)adit_loop_count_workers(run->loop);
    /* The candidates twice over, the sums and tallies, and each worker's scores. */
    const double per_cluster = 8 * (columns + 1) * (20 + 6 * workers) + 300 * workers;
    g_autofree char *what =
        g_strdup_printf(_("Making %s clusters of this table"), adit_format_count(most, ADIT_TEXT));

    if (!isfinite(2 * space->squares * space->unit * space->unit))
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("The inputs are too large for their sum of squares to be a number. "
                           "Scale them to z-scores or by their range."));
    if (space->squares > 0 && space->squares * space->unit * space->unit < DBL_MIN / DBL_EPSILON)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("The inputs vary too little for their sum of squares to be a number. "
                           "Scale them to z-scores or by their range."));
    return adit_memory_check((double)most * per_cluster +
                                 (double)run->loop->own_count *
                                     (4 * columns + 4 + adit_bounds_measure_row(most)),
                             what, error);
}

/* No more clusters than there are distinct rows; 0 on failure. */
static size_t limit_clusters(const AditRun *run, const AditSpace *space, size_t wanted,
                             GError **error)
{
    const size_t distinct = adit_count_distinct_rows(run->loop, space, wanted, error);

    if (distinct > 0 && distinct < wanted)
        adit_report_warn(run->report,
                         g_dngettext(GETTEXT_PACKAGE,
                                     "The table has only %s distinct row, so it cannot have %s "
                                     "clusters. There are no more clusters than distinct rows.",
                                     "The table has only %s distinct rows, so it cannot have %s "
                                     "clusters. There are no more clusters than distinct rows.",
                                     distinct),
                         adit_format_count(distinct, ADIT_TEXT),
                         adit_format_count(wanted, ADIT_TEXT));
    return distinct;
}

/* Of equal silhouettes, that of the fewer clusters wins. */
static gboolean choose_count(AditKmeans *kmeans, const AditRun *run, GError **error)
{
    const GPtrArray *tried = kmeans->tried;
    g_autoptr(GPtrArray) labellings = g_ptr_array_new_with_free_func(g_free);
    const AditClustering *last = tried->pdata[tried->len - 1];

    kmeans->sample = adit_kmeans_sample_draw(run, kmeans->space, error);
    if (!kmeans->sample)
        return FALSE;
    for (guint i = 0; i < tried->len; i++) {
        const AditClustering *clustering = tried->pdata[i];
        g_ptr_array_add(labellings, adit_kmeans_sample_label(kmeans->sample, clustering->centres,
                                                             clustering->count, run->loop->team));
    }

    g_autofree double *silhouettes =
        adit_silhouettes_measure(kmeans->sample, labellings, last->count, run->loop->team);
    for (guint i = 0; i < tried->len; i++) {
        AditClustering *clustering = tried->pdata[i];

        clustering->silhouette =
            adit_silhouettes_average(kmeans->sample, silhouettes + i * kmeans->sample->count);
        if (clustering->silhouette > kmeans->chosen->silhouette ||
            (isnan(kmeans->chosen->silhouette) && !isnan(clustering->silhouette)))
            kmeans->chosen = clustering;
    }
    return adit_team_check(run->loop->team, error);
}

static void *fit(const AditRun *run, GError **error)
{
    AditJob *job = run->job;
    const gboolean has_file = adit_job_is_set(job, "init-from");
    g_autoptr(AditTable) start = has_file ? read_start(run, error) : NULL;
    const gboolean is_range = !adit_job_is_set(job, "clusters");
    g_autoptr(AditKmeans) kmeans = g_new0(AditKmeans, 1);
    g_auto(AditStarts) starts = {0};

    if (has_file && !start)
        return NULL;
    for (const char *const *key = (const char *[]){"restarts", "max-clusters", NULL}; *key; key++) {
        if (!adit_job_is_set(job, *key) && !explain_unused(job, *key))
            adit_job_set_number(job, *key, suggest(job, *key, run->loop->row_count));
    }
    kmeans->space = adit_space_fit(run, error);
    if (!kmeans->space)
        return NULL;

    const size_t most = limit_clusters(
        run, kmeans->space, adit_job_get_size(job, is_range ? "max-clusters" : "clusters"), error);
    if (most == 0 || !check_size(run, kmeans->space, most, error) ||
        !adit_starts_init(&starts, run, kmeans->space, start, most, error))
        return NULL;

    const size_t fewest = is_range ? MIN(adit_job_get_size(job, "min-clusters"), most) : most;
    kmeans->tried = adit_kmeans_iterate(run, &starts, fewest, most, error);
    if (!kmeans->tried)
        return NULL;
    kmeans->chosen = kmeans->tried->pdata[0];
    return fewest == most || choose_count(kmeans, run, error) ? g_steal_pointer(&kmeans) : NULL;
}

static void *load(const AditSavedModel *saved, GError **error)
{
    g_autoptr(AditKmeans) kmeans = g_new0(AditKmeans, 1);

    kmeans->saved = adit_prototypes_load(saved, "centres", error);
    return kmeans->saved ? g_steal_pointer(&kmeans) : NULL;
}

const AditMethod adit_kmeans_method = {
    .id = "kmeans",
    .label = N_("k-means"),
    .help = N_("Part the rows into clusters around their means, and show what sets each apart."),
    .guides = adit_kmeans_guides,
    .learns = TRUE,
    .device_kernels = "assign.cl",
    .parameters = parameters,
    .presets = presets,
    .examples = examples,
    .check = check,
    .explain_unused = explain_unused,
    .suggest = suggest,
    .fit = fit,
    .score = adit_kmeans_score,
    .report = adit_kmeans_report,
    .load = load,
    .apply = adit_kmeans_apply,
    .free_model = (GDestroyNotify)free_kmeans,
};
