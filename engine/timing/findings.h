/* The report of a scaling study. At least one of its settings has been measured. */
#pragma once

#include "engine/timing/trial.h"

/* `rows` are those of the whole table. */
void adit_findings_report(const AditPlan *plan, const AditJob *study, size_t rows,
                          AditReport *report);

/* Adds a chart of one measure, and one of each setting's phases. */
void adit_findings_draw(const AditPlan *plan, AditMeasure measure, const char *id,
                        const char *title, const char *unit, AditReport *report);
void adit_findings_draw_phases(const AditPlan *plan, AditReport *report);
