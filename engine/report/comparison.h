/* Two runs in one table. */
#pragma once

#include "engine/report/report.h"

/* For people: every summary value, the time, and the settings and steps in which they differ, under
 * a heading for each. */
AditTable *adit_reports_compare(const AditReport *const reports[2], const char *const headings[2]);
