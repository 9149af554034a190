/* The import wizard: a file's options beside a live preview, and then the load. */
#pragma once

#include "engine/data/dataset.h"
#include "engine/data/roles.h"

#include <adwaita.h>

#define ADIT_TYPE_WIZARD adit_wizard_get_type()
G_DECLARE_FINAL_TYPE(AditWizard, adit_wizard, ADIT, WIZARD, AdwWindow)

typedef void (*AditImportedFunc)(void *parent, const AditDataset *dataset, AditRoles *roles);

/* All is borrowed, and all but the source and the function may be NULL. */
typedef struct {
    AditImportedFunc imported; /* called unless the user cancels */
    GFile *file;               /* one of these two */
    GBytes *pasted;
    const AditJob *options;
    const AditDataset *earlier; /* an earlier reading of the source, */
    AditRoles *roles;           /* and the roles chosen for it */
    gboolean is_unchanged;      /* so that reading serves as the first preview */
    const char *problem;        /* why a load has failed */

    gboolean is_for_scoring; /* the options were chosen for another file, and roles do not matter */
} AditWizardStart;

void adit_wizard_present(void *parent, const AditWizardStart *start);
