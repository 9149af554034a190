/* A line on standard error that follows a monitor, if standard error is a terminal. */
#pragma once

#include "engine/run/monitor.h"

typedef struct AditProgressBar AditProgressBar;

/* With `always_listens`, an interrupt finishes the work even where no line is shown. */
AditProgressBar *adit_progress_bar_start(AditMonitor *monitor, gboolean always_listens);

/* Erases the line. */
void adit_progress_bar_stop(AditProgressBar *bar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditProgressBar, adit_progress_bar_stop)
