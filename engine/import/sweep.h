/* Splits many lines in one sweep, if they are plain: each is a row, they all end alike, in LF or
 * CRLF, no separator or break stands between quotes, and no byte is a control character. */
#pragma once

#include "engine/import/split.h"

typedef struct {
    size_t rows;   /* 0 if the lines are not plain */
    size_t stride; /* cell j of row i starts at bounds[i * stride + j] */
    gboolean is_ascii;
} AditSweep;

/* Counts the lines from the splitter's place to `end`, which follows an LF. */
size_t adit_sweep_count(const AditSplitter *splitter, size_t end);

/* Sets the bounds of the splitter's whole window, if it is `rows` lines of the dialect's width. */
AditSweep adit_sweep_split(AditSplitter *splitter, size_t rows);
