/* One column while it is read. Threads fill different rows of it at once.
 *
 * A column is numeric until a cell rules that out; it is then read again, as text. */
#pragma once

#include "engine/base/slab.h"
#include "engine/import/dictionary.h"
#include "engine/import/layout.h"
#include "engine/run/team.h"

#include <stdatomic.h>

enum { ADIT_MOST_CATEGORIES = 10000000 };

#define ADIT_NEVER UINT32_MAX

typedef struct {
    char *file_name; /* distinct, and never empty */
    char *name;
    gboolean is_unnamed;
    size_t place; /* among a record's cells or, when transposing, among the records */
    AditReadType type;
    AditRole role;
    gboolean is_text;
    gboolean is_due; /* the next pass fills it */
    GBytes *bytes;
    void *cells; /* in those: doubles, or int32_t keys */
    AditDictionary *dictionary;
    atomic_size_t missing;
    atomic_size_t spoiled;                        /* cells that are missing for being no numbers */
    atomic_uint_least32_t first[ADIT_CELL_KINDS]; /* while numeric: each kind's first row */
    unsigned elsewhere;                           /* a bit for each kind that some rank has met */
} AditBuilder;

/* What all columns of a file are read with. */
typedef struct {
    const AditDialect *dialect;
    AditSpelling spelling;
    char given_mark; /* by the options; a point in a missing word does not follow a guess */
    GArray *codes;   /* of doubles: the numbers among the missing words */
    AditTeam *team;
    gboolean has_lanes; /* see lanes.h */
} AditReading;

/* Also reads the codes anew, since one such as 9,999 depends on the mark. */
void adit_reading_set_mark(AditReading *reading, char mark);

/* Some consecutive cells of a column. Cell i starts at bounds[i * stride]. */
typedef struct {
    const char *text;
    const uint32_t *bounds;
    size_t stride;
    size_t first; /* row */
    size_t count;
    GString *buffer;
} AditCells;

void adit_builder_clear(AditBuilder *builder);

/* Forgets what it has seen, and makes it due. */
void adit_builder_restart(AditBuilder *builder, gboolean is_text);

static inline size_t adit_builder_get_cell_size(const AditBuilder *builder)
{
    return builder->is_text ? sizeof(int32_t) : sizeof(double);
}

/* Takes its room for the rows. */
void adit_builder_allocate(AditBuilder *builder, size_t rows, AditSlab *slab);

/* Notes the kinds of some cells, and stores nothing. */
void adit_builder_try(AditBuilder *builder, const AditReading *reading, const AditCells *cells);

void adit_builder_fill(AditBuilder *builder, const AditReading *reading, const AditCells *cells);

static inline gboolean adit_builder_has_own(const AditBuilder *builder, AditCellKind kind)
{
    return builder->first[kind] != ADIT_NEVER;
}

static inline gboolean adit_builder_has(const AditBuilder *builder, AditCellKind kind)
{
    return adit_builder_has_own(builder, kind) || (builder->elsewhere >> kind & 1);
}

/* The kind that proves the other decimal mark. */
static inline AditCellKind adit_reading_get_foreign_kind(const AditReading *reading)
{
    return reading->spelling.mark == '.' ? ADIT_CELL_COMMA : ADIT_CELL_POINT;
}

AditColumn *adit_builder_finish(AditBuilder *builder, size_t rows);
