/* The first pass over a file's rows, which cuts them into stretches and counts them. */
#pragma once

#include "engine/import/layout.h"
#include "engine/run/team.h"

typedef struct {
    guint64 start;
    guint64 end;
    size_t line;  /* its first */
    size_t first; /* how many rows come before it */
    size_t rows;
} AditStretch;

/* Returns an array of AditStretch, and sets how many of their rows are to be read. Among ranks,
 * each gets its own, with the rows counted from its first. */
GArray *adit_survey(const AditFileText *text, AditLayout *layout, size_t stretch_bytes,
                    AditTeam *team, size_t *rows, GError **error);
