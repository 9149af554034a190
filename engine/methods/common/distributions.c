/* The tails of distributions, from GSL. */
#include "engine/methods/common/distributions.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_errno.h>
#include <math.h>

/* By default GSL aborts on an underflow. */
static void *silence_gsl(void *data)
{
    gsl_set_error_handler_off();
    return NULL;
}

static void start_gsl(void)
{
    static GOnce once = G_ONCE_INIT;

    g_once(&once, silence_gsl, NULL);
}

double adit_chi_square_tail(double chi_square, double df)
{
    start_gsl();
    return gsl_cdf_chisq_Q(chi_square, df);
}

double adit_f_tail(double f, double numerator_df, double denominator_df)
{
    start_gsl();

    /* With millions of degrees of freedom GSL may not converge, and F is near its limit. */
    const double tail = gsl_cdf_fdist_Q(f, numerator_df, denominator_df);
    return isnan(tail) ? adit_chi_square_tail(f * numerator_df, numerator_df) : tail;
}
