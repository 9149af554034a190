/* Looks guides up in a method's list and in the shared ones. */
#include "engine/report/guides.h"

#include "engine/base/error.h"
#include "engine/run/job.h"

static const char *find(const AditGuide *guides, AditGuideSubject subject, const char *id)
{
    for (const AditGuide *guide = guides; guide && guide->id; guide++) {
        if ((guide->subject & subject) && g_pattern_match_simple(guide->id, id))
            return _(guide->text);
    }
    return NULL;
}

const char *adit_guide_to_method(const AditMethod *method)
{
    return find(method->guides, ADIT_OF_METHOD, method->id);
}

/* A study's job is the one that it has timed, but none of that method's items are in its report. */
static const AditGuide *get_own_guides(const AditReport *report)
{
    if (!report->verdict)
        return adit_job_get_method(report->job)->guides;
    return adit_report_find_table(report, "variants") ? adit_variant_guides : adit_study_guides;
}

const char *adit_guide_to_item(const AditReport *report, const char *id, gboolean is_table)
{
    const AditMethod *method = adit_job_get_method(report->job);
    const AditGuide *const lists[] = {
        get_own_guides(report),
        method->classifies || method->gives_rows ? adit_classifier_guides : NULL,
        adit_common_guides, adit_preparation_guides, adit_timing_guides};
    const char *text = NULL;

    for (size_t i = 0; !text && i < G_N_ELEMENTS(lists); i++)
        text = find(lists[i], is_table ? ADIT_OF_TABLE : ADIT_OF_FIGURE, id);
    return text;
}

gboolean adit_guides_know(const char *id, gboolean is_table)
{
    const AditGuideSubject subject = is_table ? ADIT_OF_TABLE : ADIT_OF_FIGURE;
    const AditGuide *const shared[] = {adit_classifier_guides,  adit_common_guides,
                                       adit_preparation_guides, adit_timing_guides,
                                       adit_study_guides,       adit_variant_guides};
    const char *text = NULL;

    for (size_t i = 0; !text && i < G_N_ELEMENTS(shared); i++)
        text = find(shared[i], subject, id);
    for (size_t i = 0; !text && adit_methods_get(i); i++)
        text = find(adit_methods_get(i)->guides, subject, id);
    return text != NULL;
}
