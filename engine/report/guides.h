/* Finds "How to read this" for a method, or for a figure or a table of a report. */
#pragma once

#include "engine/methods/method.h"

/* Both give translated plain text, or NULL if there is none. The per-row outputs are the table
 * "rows". A method's own guide to an item comes before a shared one. */
const char *adit_guide_to_method(const AditMethod *method);
const char *adit_guide_to_item(const AditReport *report, const char *id, gboolean is_table);

/* Whether any report can have a table, or else a figure, with this id. */
gboolean adit_guides_know(const char *id, gboolean is_table);

/* To what shared code adds to a report. Each list is in a guide.c beside that code. */
extern const AditGuide adit_classifier_guides[], adit_common_guides[], adit_preparation_guides[],
    adit_timing_guides[], adit_study_guides[], adit_variant_guides[];
