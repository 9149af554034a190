/* Where the time of one run has gone, as tables and figures. */
#pragma once

#include "engine/report/draft.h"

/* Adds "phases" and "workers" to a report that is not yet shared. Passes NULL through. */
AditReport *adit_report_add_timing(AditReport *report);

static inline gboolean adit_is_of_timing(const char *id)
{
    return g_str_equal(id, "phases") || g_str_equal(id, "workers");
}

/* An empty chart of bars from the left, with a name for each bar and for each of their parts. */
AditFigure *adit_figure_new_bars(const char *id, const char *title, const char *x_label,
                                 const char *y_label);

/* Adds a part to the end of every bar, and names it unless `name` is NULL. */
void adit_bars_stack(AditChart *chart, const char *name, const double *lengths, size_t count);
