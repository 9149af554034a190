/* What the first lines of plain delimited text look like: titles, names, units or rows. */
#pragma once

#include "engine/import/head.h"

enum { ADIT_MOST_EXAMINED_COLUMNS = 256 };

/* How many of a column's first cells from record `first` on are numbers; 0 if any is text. */
size_t adit_head_count_numbers_below(const AditHead *head, size_t first, size_t cell);

/* Whether its commas are those of a sentence, each with a space after it. */
gboolean adit_head_is_prose(const AditHead *head, const AditRecord *record);

/* The record that starts the table, after any titles and notes. */
size_t adit_head_find_start(const AditHead *head, size_t width);

/* Whether the first line is like the rows below it: numbers, and categories that recur. Years in
 * even steps, a scale such as wavelengths, and quoted numbers over bare ones are names. */
gboolean adit_head_is_data(const AditHead *head, size_t index);

/* Words for units, or a rule of dashes. */
gboolean adit_head_is_units(const AditHead *head, size_t index);

/* R writes no name above its row names, so that every row is one cell longer than the header. */
gboolean adit_head_is_one_short(const AditHead *head, size_t index);

/* Whether the first cells from record `first` on could name their rows. */
gboolean adit_head_has_labels(const AditHead *head, size_t first);
