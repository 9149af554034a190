/* Places that the user has described and named. */
#include "engine/hosts/profile-store.h"

#include "engine/base/error.h"
#include "engine/base/save.h"
#include "engine/report/document.h"

#include <glib/gstdio.h>
#include <string.h>

static char *find_file(const AditProfileKind *kind)
{
    g_autofree char *name = g_strconcat(kind->form->id, ".json", NULL);

    return g_build_filename(g_get_user_config_dir(), "adit", name, NULL);
}

static char *name_format(const AditProfileKind *kind)
{
    return g_strconcat("adit-", kind->form->id, NULL);
}

GPtrArray *adit_profiles_load(const AditProfileKind *kind, GError **error)
{
    g_autofree char *path = find_file(kind);
    g_autoptr(GPtrArray) profiles = adit_jobs_new();

    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&profiles);

    g_autofree char *format = name_format(kind);
    g_autoptr(JsonNode) document =
        adit_document_read(path, format, ADIT_PROFILES_VERSION, _("a list of profiles"), error);
    JsonArray *stored =
        document ? adit_json_get_array(json_node_get_object(document), kind->form->id) : NULL;
    gboolean is_read = document != NULL;

    for (guint i = 0; is_read && stored && i < json_array_get_length(stored); i++) {
        JsonNode *node = json_array_get_element(stored, i);
        JsonObject *object = JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
        AditJob *profile = adit_job_new(kind->form);

        g_ptr_array_add(profiles, profile);
        is_read = (!object || adit_job_read(profile, object, error)) &&
                  (adit_job_is_set(profile, "name") ||
                   adit_fail(error, ADIT_ERROR_DATA, _("Profile %u has no name."), i + 1));
    }
    if (!is_read)
        g_prefix_error(error, _("Correct or remove %s: "), path);
    return is_read ? g_steal_pointer(&profiles) : NULL;
}

static gboolean has_name(const void *profile, const void *name)
{
    return g_strcmp0(adit_job_get_text(profile, "name"), name) == 0;
}

static gboolean find_place(const AditProfileKind *kind, GPtrArray *profiles, const char *name,
                           guint *place, GError **error)
{
    return g_ptr_array_find_with_equal_func(profiles, name, has_name, place) ||
           adit_fail(error, ADIT_ERROR_USAGE,
                     _("There is no profile named “%s”. “adit-cli %s” lists them."), name,
                     kind->form->id);
}

AditJob *adit_profiles_find(const AditProfileKind *kind, const char *name, GError **error)
{
    g_autoptr(GPtrArray) profiles = adit_profiles_load(kind, error);
    guint place = 0;

    return profiles && find_place(kind, profiles, name, &place, error)
               ? g_ptr_array_steal_index(profiles, place)
               : NULL;
}

char *adit_profiles_print(const AditProfileKind *kind, const GPtrArray *profiles)
{
    g_autofree char *format = name_format(kind);
    g_autoptr(JsonObject) root = adit_document_new(format, ADIT_PROFILES_VERSION);
    JsonArray *stored = json_array_new();

    for (guint i = 0; i < profiles->len; i++) {
        JsonObject *object = json_object_new();
        adit_job_write(profiles->pdata[i], object);
        json_array_add_object_element(stored, object);
    }
    json_object_set_array_member(root, kind->form->id, stored);

    g_autofree char *json = adit_json_print(root, TRUE);
    return g_strconcat(json, "\n", NULL);
}

static gboolean save(const AditProfileKind *kind, const GPtrArray *profiles, GError **error)
{
    g_autofree char *path = find_file(kind);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *json = adit_profiles_print(kind, profiles);

    g_mkdir_with_parents(folder, 0700);
    return adit_save(path, json, strlen(json), error);
}

gboolean adit_profiles_change(const AditProfileKind *kind, const char *replaced,
                              const AditJob *profile, GError **error)
{
    g_autoptr(GPtrArray) profiles = adit_profiles_load(kind, error);
    guint place = profiles ? profiles->len : 0;

    if (!profiles || (replaced && !find_place(kind, profiles, replaced, &place, error)))
        return FALSE;
    if (replaced)
        g_ptr_array_remove_index(profiles, place);
    if (!profile)
        return save(kind, profiles, error);

    const char *name = adit_job_get_text(profile, "name");
    if (!name || !name[strspn(name, " \t")])
        return adit_fail(error, ADIT_ERROR_USAGE, _("Give the profile a name."));
    if (find_place(kind, profiles, name, NULL, NULL))
        return adit_fail(error, ADIT_ERROR_USAGE, _("Another profile is already named “%s”."),
                         name);
    g_ptr_array_insert(profiles, (int)place, adit_job_dup(profile));
    return adit_job_check(profile, error) && save(kind, profiles, error);
}
