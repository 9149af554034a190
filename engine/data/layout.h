/* Works out from a file's first records where its table starts and what its columns are called. */
#pragma once

#include "engine/data/records.h"

typedef struct AditLayout AditLayout;

/* Reads past titles and the header, and adds what it assumed to `warnings`. */
AditLayout *adit_layout_new(AditRecords *records, gboolean has_header, GPtrArray *warnings,
                            GError **error);
void adit_layout_free(AditLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditLayout, adit_layout_free)

size_t adit_layout_get_column_count(const AditLayout *layout);

/* Distinct and never empty. */
const char *adit_layout_get_name(const AditLayout *layout, size_t column);

/* Whether the first column names the rows, and so is text even if it holds digits. */
gboolean adit_layout_has_row_names(const AditLayout *layout);

/* The next row of data, with a cell for every column. FALSE at the end, or with `error` set. */
gboolean adit_layout_next_row(AditLayout *layout, AditRecord *row, GError **error);

/* Call after the last row. An empty row between others may have stood for missing values. */
void adit_layout_warn_of_empty_rows(const AditLayout *layout, GPtrArray *warnings);
