/* What the window remembers from one day to the next. */
#include "ui/settings.h"

#define GROUP "window"

static char *name_file(void)
{
    return g_build_filename(g_get_user_config_dir(), "adit", "settings.ini", NULL);
}

static GKeyFile *get_settings(void)
{
    static GKeyFile *settings;

    if (!settings) {
        g_autofree char *path = name_file();
        settings = g_key_file_new();
        g_key_file_load_from_file(settings, path, G_KEY_FILE_KEEP_COMMENTS, NULL);
        g_key_file_set_integer(settings, GROUP, "version", 1);
    }
    return settings;
}

char *adit_settings_dup_text(const char *key)
{
    return g_key_file_get_string(get_settings(), GROUP, key, NULL);
}

int adit_settings_get_number(const char *key)
{
    return g_key_file_get_integer(get_settings(), GROUP, key, NULL);
}

void adit_settings_set_text(const char *key, const char *text)
{
    g_key_file_set_string(get_settings(), GROUP, key, text);
}

void adit_settings_set_number(const char *key, int number)
{
    g_key_file_set_integer(get_settings(), GROUP, key, number);
}

void adit_settings_save(void)
{
    g_autofree char *path = name_file();
    g_autofree char *folder = g_path_get_dirname(path);

    g_mkdir_with_parents(folder, 0700);
    g_key_file_save_to_file(get_settings(), path, NULL);
}
