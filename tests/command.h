/* Runs adit-cli as a script does, in the test's folder, which then holds iris.tsv. */
#pragma once

#include "tests/support.h"

typedef struct {
    int status;
    char *output;
    char *errors;
} Outcome;

void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* `arguments` are split at spaces. Takes `launcher`. */
Outcome launch_cli(GSubprocessLauncher *launcher, const char *arguments);
Outcome run_cli(const char *arguments);
JsonNode *run_for_json(const char *arguments);

/* The matches of a JSONPath, without the outer brackets. */
char *query(JsonNode *json, const char *path);
void assert_json(JsonNode *json, const char *path, const char *expected);
