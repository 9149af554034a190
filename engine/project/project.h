/* All that a window holds, and its file. Reading one starts no program, and opens nothing but that
 * file and a regular file of data. */
#pragma once

#include "engine/data/row-set.h"
#include "engine/project/record.h"

#define ADIT_PROJECT_SUFFIX ".adit"

typedef struct {
    /* Where the table came from. Without a table the name is NULL. */
    char *name;
    GFile *file; /* or NULL */
    GBytes *pasted;
    AditJob *options; /* NULL if it was generated */
    char *fingerprint;
    size_t rows;

    AditDataset *data;   /* as it was read; NULL until it is */
    gboolean holds_data; /* on request. One that no file on this computer has is always held */

    AditRoles *roles;
    GPtrArray *steps;
    GPtrArray *selection; /* its parts, as AditRowSet */
    AditJob *form;        /* the settings for the next run; or NULL */
    GPtrArray *records;   /* the oldest first */
    char *original;       /* in a copy for recovery: the path of the project itself, or NULL */
} AditProject;

/* An empty one. */
AditProject *adit_project_new(void);
void adit_project_free(AditProject *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditProject, adit_project_free)

/* Makes it the project's table, in place of any other. */
void adit_project_set_data(AditProject *project, const AditDataset *data);

/* Copies what says where the table came from. */
void adit_project_copy_source(AditProject *project, const AditProject *from);

gboolean adit_project_save(const AditProject *project, const char *path, GError **error);

/* The data's file is the one at the same place from the project's, if there is one. */
AditProject *adit_project_load(const char *path, GError **error);

/* The table that it holds or names, or with `other` that file, read with its options. */
AditDataset *adit_project_read_data(const AditProject *project, GFile *other, AditMonitor *monitor,
                                    GError **error);

/* Whether a table is the one with which it was saved. */
gboolean adit_project_is_of(const AditProject *project, const AditDataset *data);
