/* A line on standard error that follows a monitor, if standard error is a terminal. */
#pragma once

#include "engine/run/monitor.h"

typedef struct AditProgressBar AditProgressBar;

AditProgressBar *adit_progress_bar_start(AditMonitor *monitor);

/* Erases the line. */
void adit_progress_bar_stop(AditProgressBar *bar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditProgressBar, adit_progress_bar_stop)
