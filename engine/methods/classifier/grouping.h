/* Puts items in the order of their groups, on all threads. Within a group they keep their order. */
#pragma once

#include "engine/run/team.h"

typedef struct {
    size_t count;
    size_t groups; /* at most 65,536 */
    size_t (*find_group)(const void *data, size_t item);
    void (*put)(const void *data, size_t item, size_t place);
    const void *data;
    size_t *starts; /* takes each group's first place and then the end, before any item is put */
} AditGrouping;

/* Returns whether the team is still going. */
gboolean adit_group(const AditGrouping *grouping, AditTeam *team);
