/* The list of runs, and the figures, summary and tables of the one selected. Emits "changed" when
 * what it shows changes. */
#pragma once

#include "engine/report/report.h"
#include "ui/grid.h"

#include <adwaita.h>

#define ADIT_TYPE_RESULTS adit_results_get_type()
G_DECLARE_FINAL_TYPE(AditResults, adit_results, ADIT, RESULTS, AdwBin)

/* Words it for scaling studies in place of runs. */
void adit_results_hold_studies(AditResults *self);

/* Adds a run, and selects it. */
void adit_results_add(AditResults *self, const AditReport *report);

/* Sets the live figure of the run under way. The first one adds that run, and selects it. */
void adit_results_preview(AditResults *self, const AditFigure *figure);
void adit_results_end_preview(AditResults *self);
gboolean adit_results_is_previewing(AditResults *self);

/* What is on show, or NULL; never a live figure. */
const AditReport *adit_results_get_report(AditResults *self);
const AditFigure *adit_results_get_figure(AditResults *self);
AditGrid *adit_results_get_grid(AditResults *self, const char **id);

/* A factor of 0 shows the whole figure. */
void adit_results_zoom(AditResults *self, double factor);
