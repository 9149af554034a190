/* As much of a text or a table as a report shows. */
#pragma once

#include "engine/data/table.h"

enum {
    ADIT_EXCERPT_COLUMNS = 30,
    ADIT_EXCERPT_CELL = 300, /* characters; headings have as many */
    ADIT_EXCERPT_PARAGRAPH = 2000,
};

/* Valid UTF-8 on one line, ending in an ellipsis if it had more than `most` characters. */
char *adit_excerpt_text(const char *text, size_t most);

typedef struct {
    size_t columns;
    GPtrArray *cells; /* line after line */
    gboolean has_header;
    gboolean is_numeric[ADIT_EXCERPT_COLUMNS];
} AditExcerpt;

/* The first rows and columns, under their names. */
AditExcerpt *adit_excerpt_new(const AditTable *table, size_t most_rows);

/* Two columns, to be filled with labels and their values. */
AditExcerpt *adit_excerpt_new_pairs(gboolean are_numbers);
void adit_excerpt_add_pair(AditExcerpt *pairs, const char *label, const char *value);

void adit_excerpt_free(AditExcerpt *excerpt);

/* With the header. */
static inline size_t adit_excerpt_count_lines(const AditExcerpt *excerpt)
{
    return excerpt->cells->len / excerpt->columns;
}

static inline const char *adit_excerpt_get(const AditExcerpt *excerpt, size_t line, size_t column)
{
    return excerpt->cells->pdata[line * excerpt->columns + column];
}
