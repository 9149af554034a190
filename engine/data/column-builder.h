/* Gathers one column's cells during an import, and decides its type.
 *
 * A column is numeric until a cell rules that out. If numbers came before that cell their
 * spelling is gone, so the column asks for the file to be read again. */
#pragma once

#include "engine/data/cell.h"
#include "engine/data/column.h"
#include "engine/data/levels.h"

typedef enum { ADIT_DECIMAL_AUTO, ADIT_DECIMAL_POINT, ADIT_DECIMAL_COMMA } AditDecimalMark;

/* How many cells were of one kind, and the first of them. */
typedef struct {
    size_t count;
    size_t line;
    char *text;
} AditSighting;

typedef struct {
    gboolean is_text;
    gboolean needs_rereading;
    void *cells; /* doubles, or int32_t keys once it is text */
    size_t rows;
    size_t capacity;
    AditLevels levels;
    AditSighting seen[ADIT_CELL_KINDS];
} AditColumnBuilder;

void adit_column_builder_clear(AditColumnBuilder *builder);

void adit_column_builder_make_text(AditColumnBuilder *builder);

gboolean adit_column_builder_add(AditColumnBuilder *builder, const char *cell, size_t line,
                                 GError **error);

/* Call after the last row, with the decimal mark that was asked for and the one that the rest of
 * the file uses. Returns a warning if its marks make the column text, or NULL. */
char *adit_column_builder_settle(AditColumnBuilder *builder, const char *name,
                                 AditDecimalMark asked, AditDecimalMark in_file);

/* The mark that this column proves, if it is numeric. */
AditDecimalMark adit_column_builder_get_mark(const AditColumnBuilder *builder);

/* Empties a column that needs rereading, to take every cell as text. */
void adit_column_builder_restart(AditColumnBuilder *builder);

/* A warning if the column holds numbers and yet is text, or has a cell that may not be read as
 * it was meant; or NULL. */
char *adit_column_builder_explain(const AditColumnBuilder *builder, const char *name);

/* A warning if two categories differ only in letter case, width or full stops, or NULL. */
char *adit_column_builder_find_look_alikes(const AditColumnBuilder *builder, const char *name);

AditColumn *adit_column_builder_finish(AditColumnBuilder *builder, const char *name);
