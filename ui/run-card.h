/* A run's row in the list of runs: its title, its table, what sets it apart, and what it took. */
#pragma once

#include "engine/report/report.h"

#include <gtk/gtk.h>

GtkWidget *adit_run_card_new(const AditReport *report, guint number);
