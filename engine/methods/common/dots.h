/* The run's rows as the dots of a chart, with a colour for each class. Of many rows it takes a
 * sample, which is the same on any number of threads and ranks. */
#pragma once

#include "engine/methods/method.h"

typedef struct {
    /* With a number for each row of the table, or for each selected row. `y` may be NULL. */
    const AditColumn *x;
    const AditColumn *y;

    const AditColumn *classes; /* categorical, or NULL */
    const double *chances;     /* that a row is drawn: for each key, then for a row with none */
    uint64_t seed;
} AditDotSource;

/* An array of AditPoint for each chance, without the rows that are not finite. */
GPtrArray *adit_dots_sample(const AditDotSource *source, const AditRun *run);

/* Puts the series with the fewest points on top. */
void adit_dots_stack(AditChart *chart);

/* Gives a chart its dots, its legend, and a subtitle that counts `rows`. If the run's class has too
 * many values for a colour each, it warns. */
void adit_dots_plot(AditFigure *figure, const AditColumn *x, const AditColumn *y, size_t rows,
                    const AditRun *run);
