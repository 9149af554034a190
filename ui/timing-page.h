/* The form for a scaling study, and the studies that have run. */
#pragma once

#include "ui/results.h"

#define ADIT_TYPE_TIMING_PAGE adit_timing_page_get_type()
G_DECLARE_FINAL_TYPE(AditTimingPage, adit_timing_page, ADIT, TIMING_PAGE, GtkBox)

/* A job of adit_study_method. */
AditJob *adit_timing_page_make_study(AditTimingPage *self, GError **error);

AditResults *adit_timing_page_get_studies(AditTimingPage *self);
