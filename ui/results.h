/* The list of runs, and the figures, summary and tables of the one selected. Emits "changed" when
 * what it shows changes. */
#pragma once

#include "ui/item-view.h"
#include "ui/workbench.h"

#define ADIT_TYPE_RESULTS adit_results_get_type()
G_DECLARE_FINAL_TYPE(AditResults, adit_results, ADIT, RESULTS, AdwBin)

/* Lists scaling studies in place of runs. */
void adit_results_hold_studies(AditResults *self);

/* A run that is added is selected. */
void adit_results_follow(AditResults *self, AditWorkbench *workbench, AditSelector *selector);

/* Sets the live figure of the run under way. The first one adds that run, and selects it. */
void adit_results_preview(AditResults *self, const AditFigure *figure);
void adit_results_end_preview(AditResults *self);
gboolean adit_results_is_previewing(AditResults *self);

/* What is on show, or NULL; never a live figure. */
const AditRecord *adit_results_get_record(AditResults *self);
const AditReport *adit_results_get_report(AditResults *self);
const AditItem *adit_results_get_item(AditResults *self);
AditItemView *adit_results_get_view(AditResults *self);

void adit_results_show_guide(AditResults *self);

/* On the list of figures and tables. */
void adit_results_focus(AditResults *self);
