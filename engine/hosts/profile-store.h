/* Places that the user has described and named, in a file for each kind of them. */
#pragma once

#include "engine/hosts/probe.h"

enum { ADIT_PROFILES_VERSION = 1 };

/* A profile is a job of `form`, whose first parameter is "name". Texts are marked with N_(). */
typedef struct {
    const AditMethod *form; /* its id is the command, and names the file and the format */
    const char *hosts_key;
    const char *needs; /* what such a place must have */
    const char *adding;
    const char *editing;
    const AditChoice *hints; /* for empty fields */
    char *(*describe)(const AditJob *profile);
    AditProbe *(*test)(const AditJob *profile, AditMonitor *monitor, GError **error);
} AditProfileKind;

/* The saved ones, in a list from adit_jobs_new(). */
GPtrArray *adit_profiles_load(const AditProfileKind *kind, GError **error);
AditJob *adit_profiles_find(const AditProfileKind *kind, const char *name, GError **error);

/* As their file has them. */
char *adit_profiles_print(const AditProfileKind *kind, const GPtrArray *profiles);

/* Saves a profile in place of the one named `replaced`; either may be NULL. */
gboolean adit_profiles_change(const AditProfileKind *kind, const char *replaced,
                              const AditJob *profile, GError **error);
