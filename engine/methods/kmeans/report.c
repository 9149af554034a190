/* Scored clusters as a report: its summary, tables, per-row outputs and model. */
#include "engine/base/error.h"
#include "engine/methods/common/agreement.h"
#include "engine/methods/common/assignment.h"
#include "engine/methods/kmeans/kmeans.h"
#include "engine/report/draft.h"

#include <math.h>

/* Below this, Kaufman and Rousseeuw find no substantial structure. */
#define WEAKEST_SILHOUETTE 0.25

static double sum_within(const AditKmeans *kmeans, size_t cluster)
{
    double within = 0;

    for (size_t j = 0; j < kmeans->space->columns; j++)
        within += adit_kmeans_get_within(kmeans, cluster, j);
    return within;
}

/* Returns the sum of squares within the clusters. */
static double add_summary(const AditKmeans *kmeans, AditReport *report)
{
    const AditClustering *chosen = kmeans->chosen;
    double within = 0;
    double total = 0;

    for (size_t cluster = 0; cluster < chosen->count; cluster++)
        within += sum_within(kmeans, cluster);
    for (size_t j = 0; j < kmeans->space->columns; j++)
        total += adit_kmeans_get_total(kmeans, j);

    const double between = fmax(total - within, 0);
    g_free(report->title);
    report->title = g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "k-means, %s cluster", "k-means, %s clusters", chosen->count),
        adit_format_count(chosen->count, ADIT_TEXT));
    adit_report_add_number(report, "wcss", N_("Within SS"),
                           adit_kmeans_scale_squares(kmeans, within));
    adit_report_add_number(report, "bcss", N_("Between SS"),
                           adit_kmeans_scale_squares(kmeans, between));
    adit_report_add_number(report, "tss", NULL, adit_kmeans_scale_squares(kmeans, total));
    adit_report_add_number(report, "explained", N_("R²"), total > 0 ? between / total : 0);
    if (kmeans->sample_silhouettes) {
        adit_report_add_number(report, "silhouette", N_("Silhouette"), chosen->silhouette);
        adit_report_add_number(report, "silhouette_rows", NULL, (double)kmeans->sample->count);
    }
    adit_report_add_number(report, "clusters", NULL, (double)chosen->count);
    adit_report_add_number(report, "iterations", N_("Iterations"), chosen->steps->len);
    adit_report_add_number(report, "converged", NULL, chosen->has_converged);
    adit_report_add_number(report, "reseeded", NULL, (double)chosen->reseeded);
    return within;
}

static void warn(const AditKmeans *kmeans, AditReport *report)
{
    const AditClustering *chosen = kmeans->chosen;
    size_t empty = 0;

    for (size_t cluster = 0; cluster < chosen->count; cluster++)
        empty += adit_kmeans_get_size(kmeans, cluster) == 0 ? 1 : 0;
    if (!chosen->has_converged)
        adit_report_warn(report,
                         g_dngettext(GETTEXT_PACKAGE,
                                     "The clusters were still changing after %s iteration. Allow "
                                     "more to let them settle.",
                                     "The clusters were still changing after %s iterations. Allow "
                                     "more to let them settle.",
                                     chosen->steps->len),
                         adit_format_count(chosen->steps->len, ADIT_TEXT));
    if (empty > 0)
        adit_report_warn(report,
                         g_dngettext(GETTEXT_PACKAGE, "%s cluster has no rows.",
                                     "%s clusters have no rows.", empty),
                         adit_format_count(empty, ADIT_TEXT));
    if (kmeans->tried->len > 1 && chosen->silhouette < WEAKEST_SILHOUETTE)
        adit_report_warn(report, _("No number of clusters that was tried has a silhouette of 0.25, "
                                   "so the rows may not form distinct groups."));
    else if (kmeans->tried->len > 1 &&
             chosen->count == adit_job_get_size(report->job, "max-clusters"))
        adit_report_warn(report, _("The most clusters that were tried have the best silhouette, so "
                                   "still more may be better."));
}

/* NaN for a cluster with no row in the sample. */
static double *average_silhouettes(const AditKmeans *kmeans)
{
    double *means = g_new0(double, kmeans->chosen->count);
    g_autofree double *counts = g_new0(double, kmeans->chosen->count);

    for (size_t i = 0; kmeans->sample_silhouettes && i < kmeans->sample->count; i++) {
        means[kmeans->sample_clusters[i]] += kmeans->sample_silhouettes[i];
        counts[kmeans->sample_clusters[i]]++;
    }
    for (size_t cluster = 0; cluster < kmeans->chosen->count; cluster++)
        means[cluster] = counts[cluster] > 0 ? means[cluster] / counts[cluster] : NAN;
    return means;
}

static void add_clusters(const AditKmeans *kmeans, const AditRun *run)
{
    const double unit = kmeans->space->unit;
    g_autofree double *silhouettes = average_silhouettes(kmeans);
    AditDraft *draft = adit_draft_new();

    for (size_t cluster = 0;
         cluster < kmeans->chosen->count && !adit_team_is_stopped(run->loop->team); cluster++) {
        const double size = adit_kmeans_get_size(kmeans, cluster);
        const double within = sum_within(kmeans, cluster);
        g_autofree char *words = adit_kmeans_describe(kmeans, cluster, run->selection->inputs);

        adit_draft_number(draft, "cluster", _("Cluster"), (double)cluster + 1);
        adit_draft_number(draft, "size", _("Rows"), size);
        adit_draft_text(draft, NULL, _("Set apart by"), words);
        adit_draft_number(draft, "wcss", _("Within SS"), adit_kmeans_scale_squares(kmeans, within));
        adit_draft_number(draft, "radius", _("RMS distance"), sqrt(within / fmax(size, 1)) * unit);
        adit_draft_number(draft, "farthest", _("Farthest row"),
                          adit_kmeans_get_tally(kmeans, cluster)[ADIT_TALLY_FARTHEST] * unit);
        if (kmeans->sample_silhouettes)
            adit_draft_number(draft, "silhouette", _("Silhouette"), silhouettes[cluster]);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, run->report, "clusters", N_("Clusters"),
                   kmeans->chosen->count <= 100 ? ADIT_TABLE_MAIN : ADIT_TABLE_DETAIL);
}

static void add_centres(const AditKmeans *kmeans, const AditRun *run)
{
    const GPtrArray *inputs = run->selection->inputs;
    AditDraft *draft = adit_draft_new();

    for (size_t cluster = 0; cluster < kmeans->chosen->count; cluster++) {
        adit_draft_number(draft, "cluster", _("Cluster"), (double)cluster + 1);
        adit_draft_number(draft, "size", _("Rows"), adit_kmeans_get_size(kmeans, cluster));
        for (guint j = 0; j < inputs->len; j++)
            adit_draft_number(draft, adit_column_get_name(inputs->pdata[j]), NULL,
                              adit_kmeans_get_centre(kmeans, cluster, j));
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, run->report, "centres", N_("Centres"), ADIT_TABLE_MODEL_DETAIL);
}

static void add_convergence(const AditKmeans *kmeans, AditReport *report)
{
    const GArray *steps = kmeans->chosen->steps;
    AditDraft *draft = adit_draft_new();

    for (guint i = 0; i < steps->len; i++) {
        const AditLloydStep *step = &g_array_index(steps, AditLloydStep, i);

        adit_draft_number(draft, "iteration", _("Iteration"), i + 1);
        adit_draft_number(draft, "wcss", _("Within SS"),
                          adit_kmeans_scale_squares(kmeans, step->squares));
        adit_draft_number(draft, "moved", _("Rows that moved"), (double)step->moved);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "convergence", N_("Convergence"), ADIT_TABLE_EXTRA);
}

static void add_range(const AditKmeans *kmeans, AditReport *report)
{
    AditDraft *draft = adit_draft_new();

    for (guint i = 0; i < kmeans->tried->len; i++) {
        const AditClustering *tried = kmeans->tried->pdata[i];
        const gboolean is_chosen = tried == kmeans->chosen;

        adit_draft_number(draft, "clusters", _("Clusters"), (double)tried->count);
        adit_draft_number(draft, "wcss", _("Within SS"),
                          adit_kmeans_scale_squares(kmeans, tried->squares));
        adit_draft_number(draft, "explained", _("R²"),
                          fmax(1 - tried->squares / kmeans->space->squares, 0));
        adit_draft_number(draft, "silhouette", _("Silhouette"), tried->silhouette);
        adit_draft_word(draft, "suggested", _("Suggested"), is_chosen ? ADIT_YES : ADIT_NO,
                        is_chosen ? _("yes") : "");
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "range", N_("Numbers of clusters"), ADIT_TABLE_MAIN);
    adit_report_add_number(report, "suggested_clusters", NULL, (double)kmeans->chosen->count);
}

static AditColumn *number_clusters(GBytes *clusters, size_t count)
{
    double *numbers = g_new(double, count);

    for (size_t cluster = 0; cluster < count; cluster++)
        numbers[cluster] = (double)cluster + 1;
    return adit_column_new_lookup("cluster", clusters, numbers);
}

gboolean adit_kmeans_report(void *model, const AditRun *run, GError **error)
{
    const AditKmeans *kmeans = model;
    AditReport *report = run->report;
    const double within = add_summary(kmeans, report);

    warn(kmeans, report);
    adit_assigner_check_precision(run, kmeans->space, sqrt(within / (double)run->loop->row_count));
    if (kmeans->tried->len > 1)
        add_range(kmeans, report);
    add_clusters(kmeans, run);
    add_centres(kmeans, run);
    if (kmeans->classes)
        adit_report_agreement(report, kmeans->classes,
                              kmeans->tallies + ADIT_TALLY_INPUTS + 2 * kmeans->space->columns,
                              kmeans->chosen->count, kmeans->tally_size);
    adit_kmeans_add_traits(kmeans, run);
    add_convergence(kmeans, report);
    report->model = json_object_new();
    adit_prototypes_save(kmeans->space, run);
    g_ptr_array_add(report->row_outputs,
                    number_clusters(kmeans->row_clusters, kmeans->chosen->count));
    g_ptr_array_add(report->row_outputs, adit_column_ref(kmeans->row_distances));
    return adit_kmeans_add_figures(kmeans, run, error);
}

gboolean adit_kmeans_apply(void *model, const AditRun *run, GError **error)
{
    const AditPrototypes *saved = ((const AditKmeans *)model)->saved;
    GPtrArray *outputs = run->report->row_outputs;
    g_auto(AditPlacement) placed = {0};

    if (!adit_prototypes_place(saved, run, &placed, error))
        return FALSE;
    g_ptr_array_add(outputs, number_clusters(placed.nearest, saved->count));
    g_ptr_array_add(outputs, adit_column_ref(placed.distances));
    g_ptr_array_add(outputs, adit_column_ref(placed.flags));
    return TRUE;
}
