/* The command "devices". */
#pragma once

#include <glib.h>

#define ADIT_DEVICES_HELP N_("List the places where a job can run, with their kinds and memory.")

/* What it prints. `arguments` starts with its name. */
char *adit_device_list_run(char **arguments, GError **error);
