/* The dialog that asks what table to generate. */
#pragma once

#include "engine/run/job.h"

#include <gtk/gtk.h>

typedef void (*AditGenerateFunc)(GtkWindow *parent, const AditJob *job);

/* Calls `generate` with a valid job, unless the user cancels. */
void adit_generator_present(GtkWindow *parent, AditGenerateFunc generate);
