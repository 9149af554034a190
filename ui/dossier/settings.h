/* What it takes to repeat a run, for people. */
#pragma once

#include "engine/report/report.h"
#include "ui/dossier/excerpt.h"

/* The import options that are not defaults, the steps of preparation, the settings that had an
 * effect, and where it ran. */
AditExcerpt *adit_report_list_settings(const AditReport *report);
