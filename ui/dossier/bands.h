/* Parts a table that is wider than a page. */
#pragma once

#include "ui/dossier/excerpt.h"

/* The columns that stand side by side. Each band repeats the first, which names the rows. */
typedef struct {
    size_t count;
    size_t columns[ADIT_EXCERPT_COLUMNS];
} AditBand;

/* Shares the columns evenly among the fewest bands that fit in `room`: an array of AditBand. */
GArray *adit_bands_new(size_t columns, const double *widths, double room);

/* Such as "Continued: columns 9 to 14". */
char *adit_band_describe(const AditBand *band);
