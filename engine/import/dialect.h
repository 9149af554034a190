/* Works out a file's separator and quotes, where the options leave them open. */
#pragma once

#include "engine/import/head.h"
#include "engine/import/options.h"

/* Leaves the head split in the dialect that it has found. `width` is the number of columns that the
 * file declares, or 0. */
void adit_dialect_find(AditHead *head, const AditJob *options, gboolean is_arff, size_t width);

/* Notes a dialect as options. */
void adit_dialect_describe(const AditDialect *dialect, AditJob *found);
