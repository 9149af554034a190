/* The dialog that describes a cluster, and tests the connection to it. */
#pragma once

#include "engine/run/job.h"

#include <adwaita.h>

#define ADIT_TYPE_CLUSTER_DIALOG adit_cluster_dialog_get_type()
G_DECLARE_FINAL_TYPE(AditClusterDialog, adit_cluster_dialog, ADIT, CLUSTER_DIALOG, AdwWindow)

/* Gets the name that a profile has been saved under, or NULL if it has been removed. */
typedef void (*AditProfileFunc)(void *owner, const char *name);

/* `owner` is a widget, and `profile` is NULL for a new one. */
void adit_cluster_dialog_present(void *owner, const AditJob *profile, AditProfileFunc on_changed);
