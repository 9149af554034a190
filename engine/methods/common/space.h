/* The space in which a method sees its inputs: scaled as the job asks, centred, gaps filled, and
 * brought near 1 by a common power of two. Rows enter it as they are read, not in a copy. */
#pragma once

#include "engine/methods/common/moments.h"
#include "engine/methods/method.h"
#include "kernels/cpu/kernels.h"

/* Beyond this, a difference could overflow. */
#define ADIT_LARGEST_VALUE 1e300

typedef struct {
    double mean;
    double factor; /* a coordinate is (value − mean) · factor */
    double spread; /* no less than the root mean square of the coordinates */
} AditAxis;

typedef struct {
    size_t columns;
    AditAxis *axes;
    double unit;    /* a distance here, times this, is one in the job's scaled units */
    double spread;  /* no less than the root mean square of the rows' norms */
    double squares; /* the sum of their squares */
    const AditKernels *kernels;
} AditSpace;

/* Measures the run's inputs, and warns of constant ones and of filled gaps. */
AditSpace *adit_space_fit(const AditRun *run, GError **error);

/* With axes of zeros, to be filled in. */
AditSpace *adit_space_new(size_t columns, double unit);
void adit_space_free(AditSpace *space);

/* What any preparation says of its inputs. */
void adit_warn_of_filled_gaps(AditReport *report, size_t filled);
void adit_warn_of_constants(AditReport *report, const GPtrArray *columns);
gboolean adit_fail_as_infinite(const char *name, size_t row_number, GError **error);

/* Fails in that way if the column is infinite in one of the run's rows. */
gboolean adit_check_finite(const AditColumn *column, const AditRun *run, GError **error);

/* Fails for a value beyond ADIT_LARGEST_VALUE. */
gboolean adit_check_size(const AditMoments *moments, const char *name, GError **error);

/* Writes coordinate j of rows[i] to lines[j * stride + i]. */
void adit_space_read(const AditSpace *space, const AditShard *shard, const uint32_t *rows,
                     size_t count, double *lines, size_t stride);

/* A row for each input: its name, its mean, and what it is divided by. */
AditTable *adit_space_to_table(const AditSpace *space, const GPtrArray *inputs);

static inline double adit_axis_enter(const AditAxis *axis, double value)
{
    return (value - axis->mean) * axis->factor;
}

static inline double adit_axis_leave(const AditAxis *axis, double coordinate)
{
    return coordinate / axis->factor + axis->mean;
}

/* The power of two that makes fixed-point sums fit in an int64_t, if the absolute values of their
 * terms add up to at most `bound`. */
double adit_fixed_point_scale(double bound);
