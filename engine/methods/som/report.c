/* A trained and scored map as a report: its summary, tables, per-row outputs and model. */
#include "engine/base/error.h"
#include "engine/methods/som/som.h"

/* A unit's labels, which count from 1. */
enum { UNIT, UNIT_X, UNIT_Y, CLUSTER, LABELS };

enum { MOST_UNITS_PER_ROW = 10 };

const char *const adit_som_label_names[] = {"unit", "unit_x", "unit_y", "cluster", NULL};

static double *list_labels(const AditSom *som, const int32_t *clusters, size_t label)
{
    double *values = g_new(double, som->units);

    for (size_t unit = 0; unit < som->units; unit++) {
        size_t labels[LABELS] = {unit, unit % som->lattice.width, unit / som->lattice.width,
                                 (size_t)clusters[unit]};
        values[unit] = (double)labels[label] + 1;
    }
    return values;
}

typedef struct {
    const AditSom *som;
    const GPtrArray *inputs;
    gpointer *columns;
} Conversion;

static void convert_input(void *data, const AditTask *task)
{
    const Conversion *conversion = data;
    const AditSom *som = conversion->som;
    const size_t j = task->index;
    double *values = g_new(double, som->units);

    for (size_t unit = 0; unit < som->units; unit++)
        values[unit] =
            adit_axis_leave(&som->space->axes[j], som->codebook[unit * som->space->columns + j]);
    conversion->columns[j] = adit_column_new_numeric(
        adit_column_get_name(conversion->inputs->pdata[j]), values, som->units);
}

/* Takes `column`. The inputs keep their names, so it is numbered if it would clash with one. */
static void add_own_column(GPtrArray *columns, const GPtrArray *inputs, AditColumn *column)
{
    g_autofree char *name = adit_columns_find_free_name(inputs, adit_column_get_name(column));

    g_ptr_array_add(columns, adit_column_rename(column, name));
    adit_column_unref(column);
}

/* NULL if the team stops. */
static AditTable *make_codebook(const AditSom *som, const int32_t *clusters, const AditRun *run,
                                AditSomViews *views)
{
    const GPtrArray *inputs = run->selection->inputs;
    g_autofree gpointer *converted = g_new0(gpointer, inputs->len);
    g_autoptr(GPtrArray) columns = adit_columns_new();

    for (size_t label = 0; label < LABELS; label++)
        add_own_column(columns, inputs,
                       adit_column_new_numeric(adit_som_label_names[label],
                                               list_labels(som, clusters, label), som->units));
    views->clusters = columns->pdata[CLUSTER];
    add_own_column(columns, inputs,
                   adit_column_new_numeric(
                       "hits", g_memdup2(som->hits, som->units * sizeof(double)), som->units));
    if (som->majority)
        add_own_column(columns, inputs, adit_column_rename(som->majority, "majority_class"));
    add_own_column(columns, inputs, adit_column_rename(views->heights, "u_height"));

    gboolean is_done = adit_team_run(run->loop->team, inputs->len, 0, convert_input,
                                     &(Conversion){som, inputs, converted});
    for (guint j = 0; j < inputs->len; j++) {
        if (converted[j])
            g_ptr_array_add(columns, converted[j]);
    }
    return is_done ? adit_table_new(g_steal_pointer(&columns)) : NULL;
}

static AditTable *make_errors(const AditSom *som)
{
    double *epochs = g_new(double, som->epochs);
    double *radii = g_new(double, som->epochs);
    GPtrArray *columns = adit_columns_new();

    for (size_t epoch = 0; epoch < som->epochs; epoch++) {
        epochs[epoch] = (double)epoch + 1;
        radii[epoch] = adit_som_get_radius(som, (double)epoch);
    }
    g_ptr_array_add(columns, adit_column_new_numeric("epoch", epochs, som->epochs));
    g_ptr_array_add(columns, adit_column_new_numeric("radius", radii, som->epochs));
    g_ptr_array_add(
        columns, adit_column_new_numeric("quantization_error",
                                         g_memdup2(som->epoch_errors, som->epochs * sizeof(double)),
                                         som->epochs));
    return adit_table_new(columns);
}

static AditTable *make_clusters(const AditSom *som, const int32_t *clusters, size_t count)
{
    double *numbers = g_new0(double, count);
    double *units = g_new0(double, count);
    double *rows = g_new0(double, count);
    GPtrArray *columns = adit_columns_new();

    for (size_t unit = 0; unit < som->units; unit++) {
        numbers[clusters[unit]] = clusters[unit] + 1;
        units[clusters[unit]]++;
        rows[clusters[unit]] += som->hits[unit];
    }
    g_ptr_array_add(columns, adit_column_new_numeric("cluster", numbers, count));
    g_ptr_array_add(columns, adit_column_new_numeric("units", units, count));
    g_ptr_array_add(columns, adit_column_new_numeric("rows", rows, count));
    return adit_table_new(columns);
}

static void add_model(const AditSom *som, AditReport *report)
{
    report->model = json_object_new();
    json_object_set_int_member(report->model, "width", (gint64)som->lattice.width);
    json_object_set_int_member(report->model, "height", (gint64)som->lattice.height);
    for (const char *const *key = (const char *[]){"grid", "topology", NULL}; *key; key++)
        json_object_set_string_member(report->model, *key, adit_job_get_text(report->job, *key));
}

static void add_summary(const AditSom *som, size_t clusters, AditReport *report)
{
    g_free(report->title);
    report->title = g_strdup_printf(_("Map %zu × %zu"), som->lattice.width, som->lattice.height);
    adit_report_add_number(report, "quantization_error", N_("Quantization error"),
                           som->quantization_error);
    adit_report_add_number(report, "topographic_error", N_("Topographic error"),
                           som->topographic_error);
    adit_report_add_number(report, "clusters", N_("Clusters"), (double)clusters);
}

static void warn_of_clusters(const AditSom *som, size_t clusters, size_t wanted, const AditRun *run)
{
    AditReport *report = run->report;

    if (!wanted && som->units > MOST_UNITS_PER_ROW * run->loop->row_count)
        adit_report_warn(
            report,
            _("The map has far more units than the table has rows, so single "
              "rows may pass for clusters. Use a smaller map, or set the number of clusters."));
    else if (clusters < wanted)
        adit_report_warn(report,
                         g_dngettext(GETTEXT_PACKAGE,
                                     "The U-Matrix has only %zu basin, so there are fewer "
                                     "clusters than the %zu asked for.",
                                     "The U-Matrix has only %zu basins, so there are fewer "
                                     "clusters than the %zu asked for.",
                                     clusters),
                         clusters, wanted);
}

gboolean adit_som_report(void *model, const AditRun *run, GError **error)
{
    const AditSom *som = model;
    AditReport *report = run->report;
    AditTeam *team = run->loop->team;
    const size_t wanted = adit_job_get_size(run->job, "clusters");
    size_t count = 0;

    adit_monitor_begin(adit_team_get_monitor(team), N_("Finding clusters"), 1);
    g_autoptr(AditColumn) heights = adit_som_measure_heights(som, team);
    g_autoptr(AditColumn) umatrix = adit_som_measure_umatrix(som, heights, team);
    g_autofree int32_t *clusters = adit_som_find_clusters(som, heights, wanted, &count, team);
    AditSomViews views = {.heights = heights, .umatrix = umatrix};

    views.codebook = clusters ? make_codebook(som, clusters, run, &views) : NULL;
    if (!views.codebook)
        return adit_team_check(team, error);

    AditTable *errors = make_errors(som);
    views.errors = errors;
    views.lacks_classes =
        som->majority && adit_column_get_whole(run->selection->target).missing > 0;
    add_summary(som, count, report);
    warn_of_clusters(som, count, wanted, run);
    adit_assigner_check_precision(run, som->space, som->quantization_error / som->space->unit);
    adit_report_add_table(report, "codebook", N_("Codebook"), ADIT_TABLE_MODEL, views.codebook);
    adit_report_add_table(report, "clusters", N_("Clusters"), ADIT_TABLE_DETAIL,
                          make_clusters(som, clusters, count));
    adit_report_add_table(report, "errors", N_("Error by epoch"), ADIT_TABLE_DETAIL, errors);
    adit_som_add_figures(som, &views, report);
    add_model(som, report);
    adit_prototypes_save(som->space, run);

    for (size_t label = 0; label < LABELS; label++)
        g_ptr_array_add(report->row_outputs,
                        adit_column_new_lookup(adit_som_label_names[label], som->row_units,
                                               list_labels(som, clusters, label)));
    g_ptr_array_add(report->row_outputs, adit_column_ref(som->row_distances));
    return TRUE;
}
