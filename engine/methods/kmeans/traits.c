/* What sets each cluster apart, and which inputs part the clusters. */
#include "engine/base/error.h"
#include "engine/data/order.h"
#include "engine/methods/kmeans/kmeans.h"
#include "engine/report/draft.h"

#include <math.h>

enum { MOST_TRAITS = 5, MOST_WORDS = 3 };

/* In standard deviations: a smaller difference is not put into words. */
#define LEAST_NOTABLE 0.5

double adit_kmeans_get_profile(const AditKmeans *kmeans, size_t cluster, size_t input)
{
    const double spread = kmeans->space->axes[input].spread;

    return spread > 0 ? kmeans->chosen->centres[cluster * kmeans->space->columns + input] / spread
                      : 0;
}

static size_t *rank_traits(const AditKmeans *kmeans, size_t cluster)
{
    g_autofree double *strengths = g_new(double, kmeans->space->columns);

    for (size_t j = 0; j < kmeans->space->columns; j++)
        strengths[j] = fabs(adit_kmeans_get_profile(kmeans, cluster, j));
    return adit_rank_numbers(strengths, kmeans->space->columns);
}

static double sum_within(const AditKmeans *kmeans, size_t input)
{
    double within = 0;

    for (size_t cluster = 0; cluster < kmeans->chosen->count; cluster++)
        within += adit_kmeans_get_within(kmeans, cluster, input);
    return within;
}

static double get_explained(const AditKmeans *kmeans, size_t input)
{
    const double total = adit_kmeans_get_total(kmeans, input);

    return total > 0 ? fmax(1 - sum_within(kmeans, input) / total, 0) : 0;
}

size_t *adit_kmeans_rank_inputs(const AditKmeans *kmeans)
{
    g_autofree double *strengths = g_new(double, kmeans->space->columns);

    for (size_t j = 0; j < kmeans->space->columns; j++)
        strengths[j] = get_explained(kmeans, j);
    return adit_rank_numbers(strengths, kmeans->space->columns);
}

char *adit_kmeans_describe(const AditKmeans *kmeans, size_t cluster, const GPtrArray *inputs)
{
    g_autofree size_t *order = rank_traits(kmeans, cluster);
    GString *words = g_string_new(NULL);

    for (size_t i = 0; i < MIN(inputs->len, MOST_WORDS); i++) {
        const double difference = adit_kmeans_get_profile(kmeans, cluster, order[i]);
        if (fabs(difference) < LEAST_NOTABLE)
            break;
        g_string_append(words, i > 0 ? _(", ") : "");
        g_string_append_printf(words, difference > 0 ? _("high %s") : _("low %s"),
                               adit_column_get_name(inputs->pdata[order[i]]));
    }
    g_string_append(words, words->len > 0 ? "" : _("near the mean"));
    return g_string_free(words, FALSE);
}

static void add_cluster_traits(const AditKmeans *kmeans, size_t cluster, const GPtrArray *inputs,
                               AditDraft *draft)
{
    g_autofree size_t *order = rank_traits(kmeans, cluster);

    for (size_t i = 0; i < MIN(inputs->len, MOST_TRAITS); i++) {
        const size_t j = order[i];
        const AditAxis *axis = &kmeans->space->axes[j];

        adit_draft_number(draft, "cluster", _("Cluster"), (double)cluster + 1);
        adit_draft_text(draft, "input", _("Input"), adit_column_get_name(inputs->pdata[j]));
        adit_draft_number(draft, "centre", _("Centre"), adit_kmeans_get_centre(kmeans, cluster, j));
        adit_draft_number(draft, "mean", _("Mean of all rows"), axis->mean);
        adit_draft_number(draft, "difference", _("Difference in SDs"),
                          adit_kmeans_get_profile(kmeans, cluster, j));
        adit_draft_end_row(draft);
    }
}

void adit_kmeans_add_traits(const AditKmeans *kmeans, const AditRun *run)
{
    const GPtrArray *inputs = run->selection->inputs;
    g_autofree size_t *order = adit_kmeans_rank_inputs(kmeans);
    AditDraft *draft = adit_draft_new();

    for (size_t cluster = 0;
         cluster < kmeans->chosen->count && !adit_team_is_stopped(run->loop->team); cluster++)
        add_cluster_traits(kmeans, cluster, inputs, draft);
    adit_draft_add(draft, run->report, "traits", N_("What sets each apart"), ADIT_TABLE_DETAIL);

    draft = adit_draft_new();
    for (size_t i = 0; i < inputs->len; i++) {
        const double within = sum_within(kmeans, order[i]);
        const double between = fmax(adit_kmeans_get_total(kmeans, order[i]) - within, 0);

        adit_draft_text(draft, "input", _("Input"), adit_column_get_name(inputs->pdata[order[i]]));
        adit_draft_number(draft, "wcss", _("Within SS"), adit_kmeans_scale_squares(kmeans, within));
        adit_draft_number(draft, "bcss", _("Between SS"),
                          adit_kmeans_scale_squares(kmeans, between));
        adit_draft_number(draft, "explained", _("R²"), get_explained(kmeans, order[i]));
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, run->report, "separation", N_("Separation by input"), ADIT_TABLE_DETAIL);
}
