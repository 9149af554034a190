/* Writing results to disk. */
#pragma once

#include <glib.h>

/* Replaces a file in one step, as adit_replace_file() does. */
gboolean adit_save(const char *path, const void *bytes, size_t length, GError **error);

/* Fails for a folder, and for any of the files in `data_paths`. */
gboolean adit_can_replace(const char *path, const GPtrArray *data_paths, GError **error);

/* Files that wait in a hidden folder, to take their places together or not at all. */
typedef struct AditBundle AditBundle;

/* Makes `folder` if need be, and fails unless files can be created in it. */
AditBundle *adit_bundle_new(const char *folder, GError **error);
void adit_bundle_free(AditBundle *bundle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditBundle, adit_bundle_free)

/* Adds the file `id`.`suffix`. Safe on any thread. */
gboolean adit_bundle_add(const AditBundle *bundle, const char *id, const char *suffix,
                         const void *bytes, size_t length, GError **error);

/* Where to write a file of this name, to add it. */
char *adit_bundle_place(const AditBundle *bundle, const char *name);

/* Refuses to replace any of the files in `data_paths`. */
gboolean adit_bundle_commit(const AditBundle *bundle, const GPtrArray *data_paths, GError **error);

/* Makes the folder if need be. */
gboolean adit_can_write_in(const char *folder, GError **error);

gboolean adit_fail_to_write(const char *path, const char *reason, GError **error);

/* The end of a message of GLib's, whose start names a temporary file or a descriptor. */
const char *adit_error_get_reason(const GError *error);

/* One of Adit's own, with the files in it. */
void adit_remove_folder(const char *folder);

/* For a name that was chosen without its suffix. The user has been asked about replacing that name
 * but not this one, so it fails if the file exists. */
char *adit_add_suffix(const char *path, const char *suffix, GError **error);
