/* The place for a copy of a window's unsaved work: a folder that is locked for as long as its
 * process lives. Shared by reference; the last one removes the folder. */
#pragma once

#include <glib.h>

typedef struct AditRecovery AditRecovery;

/* NULL if no folder can be made. */
AditRecovery *adit_recovery_new(void);

/* Takes over a copy that a process has left behind; NULL if there is none. */
AditRecovery *adit_recovery_claim(void);

AditRecovery *adit_recovery_ref(AditRecovery *recovery);
void adit_recovery_unref(AditRecovery *recovery);

/* Whether the copy outlasts it, to be claimed again. One that is claimed starts so. */
void adit_recovery_set_kept(AditRecovery *recovery, gboolean is_kept);

/* Of the copy, which is a project. */
const char *adit_recovery_get_path(const AditRecovery *recovery);

/* What the work is called, so that it can be offered without being read. Empty if it has none. */
void adit_recovery_set_name(const AditRecovery *recovery, const char *name);
char *adit_recovery_dup_name(const AditRecovery *recovery);
