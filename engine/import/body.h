/* The rows of a file, in stretches that threads split independently.
 *
 * A first pass finds where each stretch starts and how many rows it has. It assumes that a stretch
 * starts after a line break, and goes over one again if the stretch before it ends elsewhere, as it
 * does when that break is inside quotes. Stretches depend on the file alone. */
#pragma once

#include "engine/import/layout.h"
#include "engine/run/team.h"

typedef struct AditBody AditBody;

/* The rows of one stretch. Cell j of row i starts at bounds[i * stride + j]. */
typedef struct {
    const char *text;
    const uint32_t *bounds;
    size_t stride;
    size_t first; /* how many rows come before */
    size_t rows;
    GString *buffer; /* the thread's own */
} AditTile;

typedef void (*AditTileFunc)(void *data, const AditTile *tile);

/* Borrows everything, and adds to the layout's notices. `stretch_bytes` is 0 but in tests. */
AditBody *adit_body_new(const AditFileText *text, AditLayout *layout, size_t stretch_bytes,
                        AditTeam *team, GError **error);
void adit_body_free(AditBody *body);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditBody, adit_body_free)

size_t adit_body_get_rows(const AditBody *body);

/* Calls `function` from the team's threads, for the tiles that start among the first `rows` rows.
 * Of several faults in the file, it reports the first. */
gboolean adit_body_visit(AditBody *body, size_t rows, AditTileFunc function, void *data,
                         GError **error);

/* Returns the start of a cell, for a message, and sets its line. */
char *adit_body_quote(AditBody *body, size_t row, size_t cell, size_t *line);
