/* How one column differs between the selected rows and the others. */
#pragma once

#include "engine/data/column.h"
#include "engine/report/figure.h"

enum { ADIT_OTHER_ROWS, ADIT_SELECTED_ROWS, ADIT_SIDES };

typedef struct {
    const AditColumn *column;
    int32_t key; /* of a categorical column: the category that differs most */
    double counts[ADIT_SIDES];
    double means[ADIT_SIDES]; /* or the shares of that category */
    double deviations[ADIT_SIDES];
    double low; /* of all the finite values */
    double high;

    /* Cohen's d, or for a category his h. NaN if a side has no value or nothing varies, and
     * infinite if the sides differ and neither varies. */
    double effect;
} AditContrast;

/* `sides` has one for each row. */
AditContrast adit_contrast_measure(const AditColumn *column, const guint8 *sides);

/* The column's name, and any category. */
char *adit_contrast_name(const AditContrast *contrast);

/* A small chart of both sides, whose groups are numbered as they are. */
AditFigure *adit_contrast_draw(const AditContrast *contrast, const guint8 *sides);
