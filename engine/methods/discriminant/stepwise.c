/* Forward, backward and stepwise selection by Wilks' lambda.
 *
 * It sweeps the within and the total cross-products on the variables that are in, and keeps only
 * those variables' lines. Forward selection from thousands therefore needs no square matrix. */
#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/methods/discriminant/discriminant.h"

#include <math.h>

#define TIE 1e-10 /* of variables this close, the first is chosen whatever the rounding */

enum { WITHIN, TOTAL, MATRICES };
enum { STRIPE = 64 }; /* variables for one task */

/* Variables go by their place among the candidates. */
typedef struct {
    const AditScatter *scatter;
    const AditCoding *coding;
    const size_t *positions;
    size_t count;
    AditTeam *team;
    size_t entered;

    /* For a variable that is in, its line: the inverse where the other is in too, and elsewhere
     * its coefficient in the regression of the other. NULL for a variable that is out. */
    double **lines[MATRICES];
    double *left[MATRICES]; /* of each variable that is out, after that regression */

    double log_lambda;
    double pillai;
    size_t steps;
    AditDraft *draft; /* or NULL */
} Sweep;

static double get_product(const Sweep *sweep, int matrix, size_t i, size_t j)
{
    const size_t one = sweep->positions[i];
    const size_t other = sweep->positions[j];

    return adit_scatter_get_within(sweep->scatter, ADIT_POOLED, one, other) +
           (matrix == TOTAL ? adit_scatter_get_between(sweep->scatter, one, other) : 0);
}

/* What moving a variable does to the line of another that is in. */
typedef struct {
    size_t variable;
    double product; /* of the two; only for one that enters */
    double factor;  /* it loses this many times the line of the one that moves */
} Other;

/* A move in one matrix. Each stripe of the lines changes on its own. */
typedef struct {
    const Sweep *sweep;
    int matrix;
    size_t variable;
    double *line;
    double pivot;
    GArray *others;
} Change;

static void subtract(double *line, double factor, const double *other, size_t first, size_t end)
{
    for (size_t j = first; j < end; j++)
        line[j] -= factor * other[j];
}

static void subtract_from_others(void *data, const AditTask *task)
{
    const Change *change = data;
    const size_t first = task->index * STRIPE;

    for (guint i = 0; i < change->others->len; i++) {
        const Other *other = &g_array_index(change->others, Other, i);
        subtract(change->sweep->lines[change->matrix][other->variable], other->factor, change->line,
                 first, MIN(first + STRIPE, change->sweep->count));
    }
}

static void find_line(void *data, const AditTask *task)
{
    const Change *change = data;
    const Sweep *sweep = change->sweep;
    double **lines = sweep->lines[change->matrix];
    double *line = change->line;
    const size_t first = task->index * STRIPE;
    const size_t end = MIN(first + STRIPE, sweep->count);

    for (size_t j = first; j < end; j++)
        line[j] = get_product(sweep, change->matrix, change->variable, j);
    for (guint i = 0; i < change->others->len; i++) {
        const Other *other = &g_array_index(change->others, Other, i);
        subtract(line, other->product, lines[other->variable], first, end);
    }
    for (size_t j = first; j < end; j++) {
        sweep->left[change->matrix][j] -= lines[j] ? 0 : line[j] / change->pivot * line[j];
        line[j] = (lines[j] ? -lines[j][change->variable] : line[j]) / change->pivot;
    }
}

static void sweep_in(Sweep *sweep, int matrix, size_t variable)
{
    const size_t stripes = adit_divide_up(sweep->count, STRIPE);
    double **lines = sweep->lines[matrix];
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(Other));
    Change change = {
        sweep, matrix, variable, g_new0(double, sweep->count), sweep->left[matrix][variable],
        others};

    for (size_t i = 0; i < sweep->count; i++) {
        if (!lines[i])
            continue;

        const Other other = {i, get_product(sweep, matrix, variable, i), lines[i][variable]};
        g_array_append_val(others, other);
    }
    adit_team_run(sweep->team, stripes, 0, find_line, &change);
    change.line[variable] = 1 / change.pivot;
    adit_team_run(sweep->team, stripes, 0, subtract_from_others, &change);
    for (size_t i = 0; i < sweep->count; i++) {
        if (lines[i])
            lines[i][variable] = change.line[i];
    }
    lines[variable] = change.line;
}

static void sweep_out(Sweep *sweep, int matrix, size_t variable)
{
    double **lines = sweep->lines[matrix];
    g_autofree double *line = g_steal_pointer(&lines[variable]);
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(Other));

    for (size_t i = 0; i < sweep->count; i++) {
        if (lines[i])
            g_array_append_vals(others,
                                (&(Other){i, .factor = lines[i][variable] / line[variable]}), 1);
        else
            sweep->left[matrix][i] += line[i] / line[variable] * line[i];
    }
    adit_team_run(sweep->team, adit_divide_up(sweep->count, STRIPE), 0, subtract_from_others,
                  &(Change){sweep, matrix, variable, line, .others = others});
    for (guint i = 0; i < others->len; i++) {
        const Other *other = &g_array_index(others, Other, i);
        lines[other->variable][variable] = -other->factor;
    }
    sweep->left[matrix][variable] = 1 / line[variable];
}

static gboolean is_in(const Sweep *sweep, size_t variable)
{
    return sweep->lines[WITHIN][variable] != NULL;
}

/* Of a variable beside the others that are in. */
static double get_partial(const Sweep *sweep, size_t variable)
{
    const double partial =
        is_in(sweep, variable)
            ? sweep->lines[TOTAL][variable][variable] / sweep->lines[WITHIN][variable][variable]
            : sweep->left[WITHIN][variable] / sweep->left[TOTAL][variable];

    return partial > 0 && partial < 1 ? partial : 1;
}

static AditTest test_variable(const Sweep *sweep, size_t variable)
{
    return adit_test_partial(sweep->scatter, get_partial(sweep, variable),
                             sweep->entered - (is_in(sweep, variable) ? 1 : 0));
}

/* What a variable that is out would add to Pillai's trace. */
static double measure_pillai(const Sweep *sweep, size_t variable)
{
    const AditScatter *scatter = sweep->scatter;
    double sum = 0;

    for (size_t group = 0; group < scatter->classes; group++) {
        const double *deviations = scatter->deviations + group * scatter->variables;
        double rest = deviations[sweep->positions[variable]];
        for (size_t i = 0; i < sweep->count; i++)
            rest -= is_in(sweep, i)
                        ? sweep->lines[TOTAL][i][variable] * deviations[sweep->positions[i]]
                        : 0;
        sum += scatter->counts[group] * rest * rest;
    }
    return sum / sweep->left[TOTAL][variable];
}

static void move(Sweep *sweep, size_t variable)
{
    const gboolean was_in = is_in(sweep, variable);

    sweep->log_lambda += (was_in ? -1 : 1) * log(get_partial(sweep, variable));
    sweep->pillai += was_in ? 0 : measure_pillai(sweep, variable);
    for (int matrix = 0; matrix < MATRICES; matrix++)
        (was_in ? sweep_out : sweep_in)(sweep, matrix, variable);
    sweep->pillai -= was_in ? measure_pillai(sweep, variable) : 0;
    sweep->entered = was_in ? sweep->entered - 1 : sweep->entered + 1;
}

/* Moves a variable, and writes down where that leads. Unless `is_taken`, it moves it back. */
static void step(Sweep *sweep, size_t variable, gboolean is_taken)
{
    static const AditChoice actions[2][2] = {
        {{"refused", N_("does not enter")}, {"entered", N_("enters")}},
        {{"kept", N_("stays")}, {"removed", N_("is removed")}},
    };
    const AditChoice *action = &actions[is_in(sweep, variable)][is_taken];
    const AditTest test = test_variable(sweep, variable);
    const double partial = get_partial(sweep, variable);
    AditDraft *draft = sweep->draft;

    move(sweep, variable);
    sweep->steps++;
    if (draft) {
        adit_draft_number(draft, "step", _("Step"), (double)sweep->steps);
        adit_draft_text(draft, "variable", _("Variable"),
                        sweep->coding->variables[sweep->positions[variable]].name);
        adit_draft_word(draft, "action", _("Action"), action->key, _(action->label));
        adit_draft_number(draft, "partial_r_squared", _("Partial R²"), 1 - partial);
        adit_test_draft(test, draft);
        adit_draft_number(draft, "wilks_lambda", _("Wilks' Λ"), exp(sweep->log_lambda));
        adit_draft_number(draft, "average_squared_correlation", _("Average squared canonical r"),
                          sweep->entered ? sweep->pillai / test.df1 : 0);
        adit_draft_end_row(draft);
    }
    if (!is_taken)
        move(sweep, variable);
}

/* Each of these two returns the number of candidates if there is no such variable. */
static size_t find_best(const Sweep *sweep, const double *spreads)
{
    size_t best = sweep->count;

    if ((double)sweep->entered >= adit_scatter_get_df(sweep->scatter, ADIT_POOLED))
        return best;
    for (size_t j = 0; j < sweep->count; j++) {
        if (!is_in(sweep, j) && sweep->left[WITHIN][j] > ADIT_TOLERANCE * spreads[j] &&
            (best == sweep->count || get_partial(sweep, j) < get_partial(sweep, best) * (1 - TIE)))
            best = j;
    }
    return best;
}

static size_t find_worst(const Sweep *sweep)
{
    size_t worst = sweep->count;

    for (size_t j = 0; j < sweep->count; j++) {
        if (is_in(sweep, j) && (worst == sweep->count ||
                                get_partial(sweep, j) > get_partial(sweep, worst) * (1 + TIE)))
            worst = j;
    }
    return worst;
}

static void search(Sweep *sweep, const double *spreads, const AditJob *job)
{
    const gboolean adds = !adit_job_is(job, "selection", "backward");
    const gboolean removes = !adit_job_is(job, "selection", "forward");

    for (size_t j = 0; !adds && j < sweep->count && !adit_team_is_stopped(sweep->team); j++)
        move(sweep, j);
    /* The limit ends a search in which variables go in and out in a circle. */
    while (sweep->steps < 2 * sweep->count && !adit_team_is_stopped(sweep->team)) {
        size_t variable = removes ? find_worst(sweep) : sweep->count;
        gboolean is_taken =
            variable < sweep->count &&
            adit_test_get_p(test_variable(sweep, variable)) > adit_job_get_number(job, "stay");

        if (!is_taken && adds) {
            variable = find_best(sweep, spreads);
            is_taken = variable < sweep->count && adit_test_get_p(test_variable(sweep, variable)) <=
                                                      adit_job_get_number(job, "enter");
        }
        if (variable < sweep->count)
            step(sweep, variable, is_taken);
        if (!is_taken)
            return;
    }
}

/* Of the variables that could not enter because they would make Wilks' lambda 0. */
static void warn_of_separating(const Sweep *sweep, const double *spreads, AditReport *report)
{
    g_autoptr(GArray) separating = g_array_new(FALSE, FALSE, sizeof(size_t));

    for (size_t j = 0; j < sweep->count; j++) {
        if (!is_in(sweep, j) && sweep->left[WITHIN][j] <= ADIT_TOLERANCE * spreads[j] &&
            sweep->left[TOTAL][j] > ADIT_SEPARATING * spreads[j])
            g_array_append_vals(separating, &sweep->positions[j], 1);
    }
    adit_discriminant_warn_of_separating(sweep->coding, separating, report);
}

gboolean adit_discriminant_select(const AditScatter *scatter, const AditCoding *coding,
                                  GArray *positions, const AditRun *run, GError **error)
{
    size_t *variables = (size_t *)positions->data;
    Sweep sweep = {scatter,        coding,          variables,
                   positions->len, run->loop->team, .draft = run->report ? adit_draft_new() : NULL};
    guint kept = 0;

    for (int matrix = 0; matrix < MATRICES; matrix++) {
        sweep.lines[matrix] = g_new0(double *, sweep.count + 1);
        sweep.left[matrix] = g_new0(double, sweep.count + 1);
        for (size_t j = 0; j < sweep.count; j++)
            sweep.left[matrix][j] = get_product(&sweep, matrix, j, j);
    }

    g_autofree double *spreads = g_memdup2(sweep.left[WITHIN], (sweep.count + 1) * sizeof(double));
    adit_monitor_begin(adit_team_get_monitor(run->loop->team), N_("Selecting variables"), 1);
    search(&sweep, spreads, run->job);

    const gboolean is_crowded =
        2 * (double)sweep.entered > adit_scatter_get_df(scatter, ADIT_POOLED) &&
        2 * sweep.count > scatter->rows;
    if (!is_crowded)
        warn_of_separating(&sweep, spreads, run->report);
    for (size_t j = 0; j < sweep.count; j++) {
        if (is_in(&sweep, j))
            variables[kept++] = variables[j];
    }
    g_array_set_size(positions, kept);
    for (int matrix = 0; matrix < MATRICES; matrix++) {
        for (size_t j = 0; j < sweep.count; j++)
            g_free(sweep.lines[matrix][j]);
        g_free(sweep.lines[matrix]);
        g_free(sweep.left[matrix]);
    }
    if (sweep.draft)
        adit_draft_add(sweep.draft, run->report, "steps", N_("Steps of the selection"),
                       ADIT_TABLE_MAIN);

    if (is_crowded)
        adit_report_warn(
            run->report,
            _("%u variables are selected for only %s rows, so many may fit by chance. Lower the p "
              "to enter or to stay, and judge the model by cross-validation."),
            kept, adit_format_count(scatter->rows, ADIT_TEXT));

    /* A training part with no variable goes by the priors. */
    return adit_team_check(run->loop->team, error) &&
           (kept > 0 || !run->report ||
            adit_fail(error, ADIT_ERROR_DATA,
                      _("No variable tells the classes apart well enough to be selected. Raise the "
                        "p to enter or to stay, or choose other inputs.")));
}
