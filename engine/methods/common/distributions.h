/* The chance that a test's statistic would be at least this large. */
#pragma once

double adit_f_tail(double f, double numerator_df, double denominator_df);
double adit_chi_square_tail(double chi_square, double df);
