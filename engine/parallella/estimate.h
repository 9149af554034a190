/* What a Parallella's cores have counted, and an estimate of the time that a board takes for it. */
#pragma once

#include "engine/report/report.h"
#include "epiphany/host/protocol.h"

typedef struct {
    BoardJob job;
    BoardResult result;
    size_t samples;
    size_t steps; /* of the atoms */
    gboolean is_emulated;
} AditBoardWork;

/* From published costs, and without the cores' stalls: docs/parallella.md has the method. */
double adit_board_work_estimate_seconds(const AditBoardWork *work);

/* Adds the counts to the summary and, unless a board has measured its time, the estimate. */
void adit_board_work_report(const AditBoardWork *work, AditReport *report);
