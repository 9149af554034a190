/* The principal axes of the rows in a space. */
#pragma once

#include "engine/methods/common/space.h"

/* Up to this many columns every axis is found, in one pass. */
enum { ADIT_MOST_COLUMNS_FOR_ALL_AXES = 64, ADIT_MOST_AXES = 1000 };

typedef struct {
    size_t count;       /* beyond that many columns, only the leading two are accurate */
    double *directions; /* `count` unit vectors, widest first, largest element positive */
    double *deviations; /* of the rows along each */

    /* A line for each direction: of each column with the rows' places along it. It is NaN for a
     * constant column. Only adit_principal_axes_find_all() is sure to find them. */
    double *correlations;
} AditPrincipalAxes;

AditPrincipalAxes *adit_principal_axes_find(const AditLoop *loop, const AditSpace *space,
                                            GError **error);

/* The deviation along every axis that the rows have, accurately, but the directions of only the
 * `leading` ones. One along which the rows do not vary may be anything. It refuses more than
 * ADIT_MOST_AXES. */
AditPrincipalAxes *adit_principal_axes_find_all(const AditLoop *loop, const AditSpace *space,
                                                size_t leading, GError **error);

void adit_principal_axes_free(AditPrincipalAxes *axes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditPrincipalAxes, adit_principal_axes_free)

/* 1 or −1: the factor that makes the largest element of a direction positive. */
double adit_axis_get_sign(const double *vector, int length);
