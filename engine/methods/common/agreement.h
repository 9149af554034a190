/* How well clusters agree with a class. */
#pragma once

#include "engine/report/report.h"

/* Adds the cross-table "classes" and, if two rows have a class, Hubert and Arabie's adjusted Rand
 * index. Cluster c has a count for each key of `classes` from counts[c · stride] on. */
void adit_report_agreement(AditReport *report, const AditColumn *classes, const double *counts,
                           size_t clusters, size_t stride);
