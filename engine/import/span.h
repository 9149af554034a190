/* The text of a cell that the splitter has found. */
#pragma once

#include "engine/import/split.h"

/* A cell without its padding and its outer quotes. */
typedef struct {
    const char *text;
    size_t length;
    char quote; /* the one around it, or 0 */
} AditSpan;

/* Of the cell that starts at bounds[0]. */
AditSpan adit_span_find(const AditDialect *dialect, const char *text, const uint32_t *bounds);

/* What the cell says: with escapes undone, every line break an LF, accents composed, and without
 * the apostrophe that guards an exported cell. It lasts until `buffer` changes. */
const char *adit_span_decode(const AditDialect *dialect, AditSpan span, GString *buffer);

/* The start of any bytes, fit for a message. */
char *adit_excerpt(const char *bytes, size_t length);
