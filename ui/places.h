/* The list of places where a job can run, with the settings of a run on ranks. Emits "changed". */
#pragma once

#include "engine/run/job.h"

#include <gtk/gtk.h>

#define ADIT_TYPE_PLACES adit_places_get_type()
G_DECLARE_FINAL_TYPE(AditPlaces, adit_places, ADIT, PLACES, GtkBox)

/* It looks for the devices in the background. Its labels join `labels`. */
AditPlaces *adit_places_new(GtkSizeGroup *labels);

/* Whether this list, and not a field, sets a parameter. */
gboolean adit_places_sets(const char *key);

gboolean adit_places_apply(AditPlaces *self, AditJob *job, GError **error);

/* Chooses the place that a job names. */
void adit_places_show(AditPlaces *self, const AditJob *job);

/* Disables the places where the job cannot run. One that is chosen stays so, and says why not. */
void adit_places_suit(AditPlaces *self, const AditJob *job);
