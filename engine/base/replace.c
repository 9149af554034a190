/* Writes a file as a stream, and gives it its name only once all of it is on the disk. */
#include "engine/base/replace.h"

#include "engine/base/error.h"
#include "engine/base/save.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>

#define DESCRIPTORS "/proc/self/fd"

enum { MOST_LINKS = 40 };

/* Without a name, so that a kill leaves nothing behind; −1 where the system has no such files. */
static int open_nameless(const char *folder, mode_t mode)
{
    return g_access(DESCRIPTORS, X_OK) == 0 ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode)
                                            : -1;
}

static gboolean give_name(int descriptor, const char *path)
{
    g_autofree char *own = g_strdup_printf(DESCRIPTORS "/%d", descriptor);

    return linkat(AT_FDCWD, own, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static gboolean fill_file(int descriptor, const char *path, AditFillFunc fill, const void *data,
                          GError **error)
{
    g_autoptr(GOutputStream) stream = g_unix_output_stream_new(descriptor, FALSE);
    g_autoptr(GError) failure = NULL;

    if (fill(stream, data, &failure))
        return g_fsync(descriptor) == 0 || adit_fail_to_write(path, g_strerror(errno), error);
    if (failure->domain != ADIT_ERROR)
        return adit_fail_to_write(path, adit_error_get_reason(failure), error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

/* Where a chain of links ends, even if no file is there yet. */
static char *follow_links(const char *path)
{
    char *end = g_strdup(path);

    for (int i = 0; i < MOST_LINKS; i++) {
        g_autofree char *next = g_file_read_link(end, NULL);
        g_autofree char *folder = g_path_get_dirname(end);

        if (!next)
            break;
        g_free(end);
        end = g_path_is_absolute(next) ? g_strdup(next) : g_build_filename(folder, next, NULL);
    }
    return end;
}

/* NULL if nothing is there, or a file that may be replaced. */
static const char *find_obstacle(const char *path, const char *target)
{
    GStatBuf old;

    if (g_stat(path, &old) != 0)
        return errno == ENOENT ? NULL : g_strerror(errno);
    if (S_ISDIR(old.st_mode))
        return g_strerror(EISDIR);
    if (!S_ISREG(old.st_mode) || old.st_nlink == 0)
        return _("It is not a regular file");
    return g_access(target, W_OK) == 0 ? NULL : g_strerror(errno);
}

/* As far as this user may. */
static void take_over(int descriptor, const GStatBuf *old)
{
    if (fchown(descriptor, old->st_uid, old->st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, old->st_gid) != 0)
        g_debug("A replaced file changes its group.");
    fchmod(descriptor, old->st_mode & 0777);
}

gboolean adit_replace_file(const char *path, AditFillFunc fill, const void *data, GError **error)
{
    g_autofree char *target = follow_links(path);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *draft = g_strconcat(folder, "/.adit-", unique, NULL);
    const char *obstacle = find_obstacle(path, target);
    GStatBuf old = {.st_mode = 0666};

    if (obstacle)
        return adit_fail_to_write(path, obstacle, error);

    const gboolean replaces = g_stat(target, &old) == 0;
    const mode_t mode = old.st_mode & 0777;
    const int nameless = open_nameless(folder, mode);
    const int descriptor =
        nameless >= 0 ? nameless : open(draft, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
    if (descriptor < 0)
        return adit_fail_to_write(
            path, errno == EACCES ? _("Its folder takes no new files") : g_strerror(errno), error);
    if (replaces)
        take_over(descriptor, &old);

    /* A link cannot replace a file, so the hidden name comes first. */
    const gboolean is_saved =
        fill_file(descriptor, path, fill, data, error) &&
        (((nameless < 0 || give_name(descriptor, draft)) && g_rename(draft, target) == 0) ||
         adit_fail_to_write(path, g_strerror(errno), error));
    close(descriptor);
    if (!is_saved)
        g_unlink(draft);
    return is_saved;
}

gboolean adit_replace_with(const char *finished, const char *path, GError **error)
{
    GStatBuf old;
    const int descriptor =
        g_stat(path, &old) == 0 && S_ISREG(old.st_mode) ? open(finished, O_RDONLY | O_CLOEXEC) : -1;
    int failure = 0;

    if (descriptor >= 0) {
        take_over(descriptor, &old);
        failure = g_fsync(descriptor) == 0 ? 0 : errno;
        close(descriptor);
    }
    return (!failure && g_rename(finished, path) == 0) ||
           adit_fail_to_write(path, g_strerror(failure ? failure : errno), error);
}
