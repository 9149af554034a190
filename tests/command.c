/* Runs adit-cli as a script does. */
#include "tests/command.h"

void outcome_clear(Outcome *outcome)
{
    g_free(outcome->output);
    g_free(outcome->errors);
}

Outcome launch_cli(GSubprocessLauncher *launcher, const char *arguments)
{
    g_autofree char *sample = sample_path("iris.tsv");
    g_autofree char *iris = read_file(sample);
    g_autofree char *folder = scratch_path("");
    g_autofree char *line = g_strjoin(" ", "adit-cli", arguments, NULL);
    g_auto(GStrv) words = g_strsplit(g_strstrip(line), " ", -1);
    Outcome outcome = {0};

    g_free(write_file("iris.tsv", iris, -1));
    g_free(words[0]);
    words[0] = program_path("adit-cli");
    g_subprocess_launcher_set_cwd(launcher, folder);
    g_subprocess_launcher_setenv(launcher, "XDG_CACHE_HOME", folder, TRUE);
    g_subprocess_launcher_setenv(launcher, "XDG_CONFIG_HOME", g_get_user_config_dir(), TRUE);

    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char **)words, NULL);
    g_object_unref(launcher);
    g_assert_true(
        g_subprocess_communicate_utf8(process, NULL, NULL, &outcome.output, &outcome.errors, NULL));
    outcome.status = g_subprocess_get_exit_status(process);
    return outcome;
}

Outcome run_cli(const char *arguments)
{
    return launch_cli(
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE),
        arguments);
}

JsonNode *run_for_json(const char *arguments)
{
    g_auto(Outcome) outcome = run_cli(arguments);
    JsonNode *json = json_from_string(outcome.output, NULL);

    g_assert_cmpint(outcome.status, ==, 0);
    g_assert_nonnull(json);
    return json;
}

char *query(JsonNode *json, const char *path)
{
    g_autoptr(JsonNode) matches = json_path_query(path, json, NULL);
    g_autofree char *text = json_to_string(matches, FALSE);

    return g_strndup(text + 1, strlen(text) - 2);
}

void assert_json(JsonNode *json, const char *path, const char *expected)
{
    g_autofree char *text = query(json, path);

    g_assert_cmpstr(text, ==, expected);
}
