/* The model of a discriminant analysis, and the steps that its files provide to each other. */
#pragma once

#include "engine/methods/classifier/classifier.h"
#include "engine/methods/discriminant/metric.h"
#include "engine/report/draft.h"

/* Matrices have a line for each class. All is measured from the coding's means. */
typedef struct {
    AditClassifier classifier;
    gboolean is_quadratic;
    double *means;
    double *weights;    /* linear: S⁻¹m */
    double *constants;  /* linear: −m'S⁻¹m/2 */
    GPtrArray *metrics; /* quadratic: one for each class */

    /* The rest is not saved. */
    AditScatter *scatter; /* of all the variables */
    GArray *positions;    /* there, of those that the model keeps; size_t */
    AditMetric *pooled;
    double *distances; /* squared, between the classes */
    double shrinkage;
} AditDiscriminant;

void adit_discriminant_free(void *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditDiscriminant, adit_discriminant_free)

static inline size_t adit_discriminant_get_position(const AditDiscriminant *model, size_t variable)
{
    return g_array_index(model->positions, size_t, variable);
}

/* The kept variables' part of one of the scatter's matrices with a line for each class. */
double *adit_discriminant_take_kept(const AditDiscriminant *model, const double *matrix);

/* fit.c */
AditDiscriminant *adit_discriminant_fit(const AditRun *run, gboolean is_quadratic, GError **error);

/* screen.c: the positions of the variables that have a spread within the classes. It warns of the
 * others. */
GArray *adit_discriminant_screen(const AditScatter *scatter, const AditCoding *coding,
                                 const AditRun *run, GError **error);

/* A dependent variable separates the classes if it leaves this share of its spread between them. */
#define ADIT_SEPARATING 1e-4

/* Of variables that the pooled metric has dropped. */
void adit_discriminant_warn_of_dependent(const AditDiscriminant *model, const AditCoding *coding,
                                         const GArray *positions, AditReport *report);
void adit_discriminant_warn_of_separating(const AditCoding *coding, const GArray *positions,
                                          AditReport *report);

/* stepwise.c: narrows `positions` as the job's "selection" says, and reports the steps. */
gboolean adit_discriminant_select(const AditScatter *scatter, const AditCoding *coding,
                                  GArray *positions, const AditRun *run, GError **error);

/* score.c: gives the classifier its scores, and with `can_leave_out` the closed form too. */
void adit_discriminant_equip(AditDiscriminant *model, gboolean can_leave_out);

/* saved.c */
void adit_discriminant_save(const AditDiscriminant *model, AditReport *report);
AditDiscriminant *adit_discriminant_load(const AditSavedModel *saved, gboolean is_quadratic,
                                         GError **error);

/* canonical.c */
typedef struct {
    size_t count; /* 0 if the classes have the same means */
    double *eigenvalues;
    double *coefficients; /* a line for each axis; its variance within the classes is 1 */
    double *centres;      /* a line for each class */
} AditAxes;

/* There are none if the team stops. */
AditAxes adit_axes_find(const AditDiscriminant *model, AditTeam *team);
void adit_axes_clear(AditAxes *axes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditAxes, adit_axes_clear)

/* The logarithm of Wilks' lambda for the axes from `first` on. */
double adit_axes_get_log_lambda(const AditAxes *axes, size_t first);
void adit_axes_report(const AditAxes *axes, const AditDiscriminant *model, AditReport *report);

/* inference.c */
typedef struct {
    double value;
    double df1;
    double df2; /* NaN for a chi-square */
} AditTest;

/* Of one variable beside `others`, from its partial lambda. */
AditTest adit_test_partial(const AditScatter *scatter, double partial_lambda, size_t others);

/* Of the axes from `first` on. */
AditTest adit_test_rao(const AditDiscriminant *model, const AditAxes *axes, size_t first);

double adit_test_get_p(AditTest test);

/* Puts the columns "f", "df1", "df2" and "p". */
void adit_test_draft(AditTest test, AditDraft *draft);

/* Adds the table "tests", with Box's test if the job asks for it. */
gboolean adit_discriminant_report_tests(const AditDiscriminant *model, const AditAxes *axes,
                                        const AditRun *run, GError **error);

/* plot.c: adds each row's place on the axes, and the figure of them. */
gboolean adit_discriminant_plot(const AditDiscriminant *model, const AditAxes *axes,
                                const AditRun *run, GError **error);

/* report.c */

/* Starts the row of a table's constants, whose name gives way to a variable's. */
void adit_discriminant_draft_constant(const AditDiscriminant *model, AditDraft *draft);
gboolean adit_discriminant_report(void *model, const AditRun *run, GError **error);

/* guide.c */
extern const AditGuide adit_discriminant_guides[];
