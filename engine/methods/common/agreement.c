/* How well clusters agree with a class. */
#include "engine/methods/common/agreement.h"

#include "engine/base/error.h"
#include "engine/report/draft.h"

static double count_pairs(double rows)
{
    return rows * (rows - 1) / 2;
}

void adit_report_agreement(AditReport *report, const AditColumn *classes, const double *counts,
                           size_t clusters, size_t stride)
{
    const size_t levels = adit_column_get_level_count(classes);
    g_autofree double *class_sizes = g_new0(double, levels + 1);
    AditDraft *draft = adit_draft_new();
    double in_both = 0;
    double in_cluster = 0;
    double in_class = 0;
    double rows = 0;

    for (size_t cluster = 0; cluster < clusters; cluster++) {
        double size = 0;

        adit_draft_number(draft, "cluster", _("Cluster"), (double)cluster + 1);
        for (size_t key = 0; key < levels; key++) {
            const double count = counts[cluster * stride + key];
            adit_draft_number(draft, adit_column_get_level(classes, key), NULL, count);
            in_both += count_pairs(count);
            class_sizes[key] += count;
            size += count;
        }
        adit_draft_end_row(draft);
        in_cluster += count_pairs(size);
        rows += size;
    }
    adit_draft_add(draft, report, "classes", N_("Clusters by class"), ADIT_TABLE_DETAIL);
    if (rows < 2)
        return;

    for (size_t key = 0; key < levels; key++)
        in_class += count_pairs(class_sizes[key]);

    /* In this order it is exact for one cluster, and for one class. */
    const double expected =
        MAX(in_cluster, in_class) / count_pairs(rows) * MIN(in_cluster, in_class);
    const double most = (in_cluster + in_class) / 2;
    adit_report_add_number(report, "adjusted_rand_index", N_("Adjusted Rand"),
                           most > expected ? (in_both - expected) / (most - expected) : 1);
}
