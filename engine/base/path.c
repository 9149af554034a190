/* Paths as the system reads them. */
#include "engine/base/path.h"

#include <stdlib.h>

char *adit_path_resolve(const char *path)
{
    g_autofree char *padded = g_strconcat("/", path, NULL);
    const char *last = g_strrstr(padded, "/../");
    g_autofree char *start = last ? g_strndup(path, (size_t)(last - padded) + strlen("..")) : NULL;
    g_autofree char *folder = start ? realpath(start, NULL) : NULL;
    g_autofree char *whole = folder ? g_build_filename(folder, last + strlen("/../"), NULL) : NULL;

    return g_canonicalize_filename(whole ? whole : path, NULL);
}

GFile *adit_file_for_path(const char *path)
{
    g_autofree char *resolved = adit_path_resolve(path);

    return g_file_new_for_path(resolved);
}
