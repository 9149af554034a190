/* The command line of one method, with flags made from the method's parameters. */
#pragma once

#include "engine/run/job.h"
#include "ui/figures/export.h"

typedef struct {
    AditJob *job;
    GFile *file; /* NULL for a generated table */
    AditJob *import;
    gboolean reuses_choices; /* made for a file that may have changed */
    GPtrArray *steps;
    AditExport export;
    char *out;         /* the folder, or the file of a generated table; or NULL */
    char *report_path; /* or NULL */
    gboolean wants_json;
    gboolean wants_timing;
    gboolean shares_file; /* each rank reads its own part of it */
    gboolean drops_rows;  /* and keeps its per-row results to itself */
    char *job_folder;     /* to export the job to, instead of running it; or NULL */
    AditJob *study;       /* for "scaling"; otherwise NULL */
    GPtrArray *warnings;  /* of flags that have no effect */
    char *help;           /* to print instead of running, or NULL */
} AditCommand;

void adit_command_clear(AditCommand *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditCommand, adit_command_clear)

/* `arguments` starts with the method's name. */
gboolean adit_command_parse(AditCommand *command, const AditMethod *method, char **arguments,
                            GError **error);

/* The same for "scaling", whose first operand is a method. */
gboolean adit_command_parse_study(AditCommand *command, char **arguments, GError **error);

/* The command that prints or exports the result of a batch job. */
extern const AditMethod adit_show_command;

/* The methods, and then "run", "generate" and "show". NULL past the last, or if there is none. */
const AditMethod *adit_commands_get(size_t index);
const AditMethod *adit_commands_find(const char *id);
