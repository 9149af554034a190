/* The place for a copy of a window's unsaved work. */
#include "engine/project/recovery.h"

#include "engine/base/save.h"
#include "engine/project/project.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

struct AditRecovery {
    char *folder;
    char *path;
    int lock;
    gboolean is_kept;
};

static char *name_root(void)
{
    return g_build_filename(g_get_user_state_dir(), "adit", "unsaved", NULL);
}

/* NULL if another process holds it. */
static AditRecovery *lock(const char *folder)
{
    AditRecovery recovery = {.lock = g_open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0)};

    if (recovery.lock < 0)
        return NULL;
    if (flock(recovery.lock, LOCK_EX | LOCK_NB) != 0) {
        close(recovery.lock);
        return NULL;
    }
    recovery.folder = g_strdup(folder);
    recovery.path = g_build_filename(folder, "work" ADIT_PROJECT_SUFFIX, NULL);
    return g_atomic_rc_box_dup(sizeof recovery, &recovery);
}

AditRecovery *adit_recovery_new(void)
{
    g_autofree char *root = name_root();
    g_autofree char *folder = g_build_filename(root, "XXXXXX", NULL);

    return g_mkdir_with_parents(root, 0700) == 0 && g_mkdtemp(folder) ? lock(folder) : NULL;
}

AditRecovery *adit_recovery_claim(void)
{
    g_autofree char *root = name_root();
    g_autoptr(GDir) folders = g_dir_open(root, 0, NULL);

    for (const char *name = NULL; folders && (name = g_dir_read_name(folders));) {
        g_autofree char *folder = g_build_filename(root, name, NULL);
        AditRecovery *recovery = lock(folder);

        if (!recovery)
            continue;
        recovery->is_kept = g_file_test(recovery->path, G_FILE_TEST_IS_REGULAR);
        if (recovery->is_kept)
            return recovery;
        adit_recovery_unref(recovery);
    }
    return NULL;
}

AditRecovery *adit_recovery_ref(AditRecovery *recovery)
{
    return g_atomic_rc_box_acquire(recovery);
}

static void clear(void *data)
{
    AditRecovery *recovery = data;

    if (!recovery->is_kept)
        adit_remove_folder(recovery->folder);
    close(recovery->lock);
    g_free(recovery->folder);
    g_free(recovery->path);
}

void adit_recovery_unref(AditRecovery *recovery)
{
    g_atomic_rc_box_release_full(recovery, clear);
}

void adit_recovery_set_kept(AditRecovery *recovery, gboolean is_kept)
{
    recovery->is_kept = is_kept;
}

const char *adit_recovery_get_path(const AditRecovery *recovery)
{
    return recovery->path;
}

void adit_recovery_set_name(const AditRecovery *recovery, const char *name)
{
    g_autofree char *path = g_build_filename(recovery->folder, "name", NULL);

    g_file_set_contents(path, name, -1, NULL);
}

char *adit_recovery_dup_name(const AditRecovery *recovery)
{
    g_autofree char *path = g_build_filename(recovery->folder, "name", NULL);
    g_autofree char *name = NULL;

    return g_utf8_make_valid(g_file_get_contents(path, &name, NULL, NULL) ? name : "", -1);
}
