/* A run's row in the list of runs: its title, its table, what sets it apart, and what it took. */
#pragma once

#include "engine/project/record.h"

#include <gtk/gtk.h>

GtkWidget *adit_run_card_new(const AditRecord *record);
const AditRecord *adit_run_card_get_record(void *card);

/* Says why the run is out of date, or with NULL that it is not. */
void adit_run_card_set_outdated(void *card, const char *reason);
