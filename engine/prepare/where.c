/* The step that keeps the rows which meet a condition.
 *
 * A condition is tests joined by "and" and "or", of which "and" binds closer. A test starts with
 * the longest name of a column that fits, so names need no quotes. */
#include "engine/base/error.h"
#include "engine/data/cell.h"
#include "engine/data/levels.h"
#include "engine/data/order.h"
#include "engine/prepare/step.h"

#include <math.h>

enum { BELOW = 1, EQUAL = 2, ABOVE = 4, GAP = 8 };

typedef struct {
    const char *spelling;
    unsigned passes;
    gboolean takes_list;
} Operator;

/* Longer ones come before those that they start with. */
static const Operator operators[] = {
    {"is not missing", BELOW | EQUAL | ABOVE},
    {"is missing", GAP},
    {"not in ", BELOW | ABOVE, TRUE},
    {"in ", EQUAL, TRUE},
    {"<=", BELOW | EQUAL},
    {">=", ABOVE | EQUAL},
    {"!=", BELOW | ABOVE},
    {"<>", BELOW | ABOVE},
    {"≤", BELOW | EQUAL},
    {"≥", ABOVE | EQUAL},
    {"≠", BELOW | ABOVE},
    {"==", EQUAL},
    {"=", EQUAL},
    {"<", BELOW},
    {">", ABOVE},
};

typedef struct {
    const AditColumn *column;
    const Operator *operation;
    GPtrArray *values;
} Test;

static const char *pass_spaces(const char *at)
{
    return at + strspn(at, " \t");
}

static gboolean starts_with(const char *at, const char *word)
{
    return g_ascii_strncasecmp(at, word, strlen(word)) == 0;
}

static const Operator *find_operator(const char *at)
{
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (starts_with(at, operators[i].spelling))
            return &operators[i];
    }
    return NULL;
}

static void explain_start(const AditTable *table, const char *start, GError **error)
{
    const char *end = start;

    while (*end &&
           !(find_operator(end) && end > start && (!g_ascii_isalpha(*end) || end[-1] == ' ')))
        end++;

    g_autofree char *name = g_strchomp(g_strndup(start, (size_t)(end - start)));
    if (!*end || adit_table_find(table, name, error))
        adit_fail(error, ADIT_ERROR_DATA,
                  _("“%s” is no test. A test is a column and then =, !=, <, <=, >, >=, “in”, “not "
                    "in”, “is missing” or “is not missing”."),
                  start);
}

static gboolean read_column(const AditTable *table, const char **at, Test *test, GError **error)
{
    const size_t quoted = **at == '"' || **at == '\'' || **at == '`';
    const char *after = NULL;

    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        const char *name = adit_column_get_name(adit_table_get_column(table, i));
        const size_t lead = g_str_has_prefix(*at, name) ? 0 : quoted;

        if (!g_str_has_prefix(*at + lead, name) || (lead && (*at)[1 + strlen(name)] != **at))
            continue;

        const char *end = pass_spaces(*at + strlen(name) + 2 * lead);
        if (find_operator(end) && (!after || end > after) &&
            !(g_ascii_isalpha(*end) && end[-1] != ' ')) {
            test->column = adit_table_get_column(table, i);
            after = end;
        }
    }
    if (!after) {
        explain_start(table, *at, error);
        return FALSE;
    }
    test->operation = find_operator(after);
    *at = pass_spaces(after + strlen(test->operation->spelling));
    return TRUE;
}

static gboolean is_at_joint(const char *at)
{
    return !*at || starts_with(at, " and ") || starts_with(at, " or ");
}

/* A value is in quotes, or runs to the next "and" or "or", or in a list to the next comma. */
static void read_values(const char **from, Test *test)
{
    const char *at = *from;

    do {
        const char *start = pass_spaces(at);
        const char *close = *start == '"' || *start == '\'' ? strchr(start + 1, *start) : NULL;

        for (at = close ? close + 1 : start;
             !close && !is_at_joint(at) && !(test->operation->takes_list && *at == ',');)
            at++;
        g_ptr_array_add(test->values, close ? g_strndup(start + 1, (size_t)(close - start - 1))
                                            : g_strchomp(g_strndup(start, (size_t)(at - start))));
        at = pass_spaces(at);
    } while (test->operation->takes_list && *at == ',' && ++at);
    *from = at;
}

static gboolean check_one_value(const char *value, GError **error)
{
    return !strpbrk(value, "&|<=>") ||
           adit_fail(error, ADIT_ERROR_DATA,
                     _("“%s” is no value of its column. Join tests with “and” or “or”."), value);
}

/* EQUAL if the value is among some sorted ones, or else its side of one of them. */
static unsigned place(double value, const double *sorted, size_t count)
{
    size_t last = 0; /* the last that is not above it, if any */

    for (; count > 1; count -= count / 2)
        last += sorted[last + count / 2] <= value ? count / 2 : 0;
    return isnan(value)            ? GAP
           : value == sorted[last] ? EQUAL
           : value < sorted[last]  ? BELOW
                                   : ABOVE;
}

static gboolean test_numbers(const Test *test, guint8 *meets, GError **error)
{
    g_autofree double *values = g_new0(double, test->values->len + 1);

    for (guint i = 0; i < test->values->len; i++) {
        const AditCellKind kind = adit_cell_read_string(test->values->pdata[i], &values[i]);
        if (!check_one_value(test->values->pdata[i], error))
            return FALSE;
        if (kind < ADIT_CELL_CODE || strchr(test->values->pdata[i], ','))
            return adit_fail(error, ADIT_ERROR_DATA,
                             _("Column “%s” is numeric, and “%s” is not a number such as 1250.5."),
                             adit_column_get_name(test->column),
                             (const char *)test->values->pdata[i]);
    }
    adit_sort_numbers(values, test->values->len);
    for (size_t row = 0; row < adit_column_get_rows(test->column); row++) {
        const unsigned found =
            place(adit_column_get_number(test->column, row), values, test->values->len);
        meets[row] &= (found & test->operation->passes) != 0;
    }
    return TRUE;
}

/* A value that is not there may be a slip. Only where it is to be left out does the step go on. */
static gboolean note_unknown(const Test *test, const char *value, AditStepWork *work,
                             GError **error)
{
    g_autofree char *names = adit_names_list(adit_column_get_levels(test->column));

    g_free(work->detail);
    work->detail = g_strdup_printf(_("Column “%s” has no value “%s”. It has %s."),
                                   adit_column_get_name(test->column), value, names);
    return test->operation->passes != EQUAL ||
           adit_fail(error, ADIT_ERROR_DATA, "%s", work->detail);
}

/* Text is neither above nor below a number. Rows that earlier tests have settled do not matter. */
static gboolean check_comparable(const Test *test, const guint8 *meets, const AditStepWork *work,
                                 GError **error)
{
    const GPtrArray *levels = adit_column_get_levels(test->column);
    const char *value = test->values->pdata[0];
    g_autofree guint8 *is_checked = g_new0(guint8, levels->len + 1);

    if (adit_cell_read_string(value, NULL) < ADIT_CELL_CODE)
        return TRUE;
    for (size_t row = 0; row < adit_column_get_rows(test->column); row++) {
        const int32_t key = adit_column_get_key(test->column, row);

        if (key == ADIT_NO_KEY || is_checked[key] || !meets[row] || !work->is_removed[row])
            continue;
        is_checked[key] = TRUE;
        if (adit_cell_read_string(levels->pdata[key], NULL) < ADIT_CELL_CODE)
            return adit_fail(error, ADIT_ERROR_DATA,
                             _("Column “%s” holds text such as “%s”, which is neither above nor "
                               "below the number %s. Compare it with text of its kind, or leave "
                               "such rows out first."),
                             adit_column_get_name(test->column), (const char *)levels->pdata[key],
                             value);
    }
    return TRUE;
}

/* Numbers go by their values alone, unless those are rounded, so that 03 is not below 3. */
static unsigned place_name(const char *name, const char *value)
{
    double numbers[2];

    if (adit_cell_read_string(name, &numbers[0]) >= ADIT_CELL_CODE &&
        adit_cell_read_string(value, &numbers[1]) >= ADIT_CELL_CODE && fabs(numbers[1]) < 0x1p53)
        return place(numbers[0], &numbers[1], 1);
    return adit_names_compare(name, value) < 0 ? BELOW : ABOVE;
}

/* Text is in the order of the grid, so that dates such as 2024-03-01 compare as they should. */
static gboolean test_categories(const Test *test, guint8 *meets, AditStepWork *work, GError **error)
{
    const GPtrArray *levels = adit_column_get_levels(test->column);
    const unsigned passes = test->operation->passes;
    const gboolean is_ordering = !(passes & BELOW) != !(passes & ABOVE);
    g_autofree int32_t *keys = adit_names_match(test->values, levels);
    g_autofree guint8 *found = g_new(guint8, levels->len + 1); /* by key, from ADIT_NO_KEY on */

    if (is_ordering && !check_comparable(test, meets, work, error))
        return FALSE;
    found[0] = GAP;
    for (guint key = 0; key < levels->len; key++)
        found[key + 1] =
            is_ordering ? (guint8)place_name(levels->pdata[key], test->values->pdata[0]) : ABOVE;
    for (guint i = 0; i < test->values->len; i++) {
        const char *value = test->values->pdata[i];

        if (keys[i] >= 0)
            found[keys[i] + 1] = EQUAL;
        else if (!check_one_value(value, error) ||
                 (!is_ordering && !note_unknown(test, value, work, error)))
            return FALSE;
    }
    for (size_t row = 0; row < adit_column_get_rows(test->column); row++)
        meets[row] &= (found[adit_column_get_key(test->column, row) + 1] & passes) != 0;
    return TRUE;
}

static gboolean run_test(AditStepWork *work, const char **at, guint8 *meets, GError **error)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    Test test = {.values = values};

    if (!read_column(work->dataset->table, at, &test, error))
        return FALSE;
    if (!g_str_has_prefix(test.operation->spelling, "is "))
        read_values(at, &test);
    return adit_column_get_levels(test.column) ? test_categories(&test, meets, work, error)
                                               : test_numbers(&test, meets, error);
}

static gboolean run(AditStepWork *work, GError **error)
{
    const size_t rows = adit_table_get_rows(work->dataset->table);
    g_autofree char *condition =
        g_utf8_normalize(adit_job_get_text(work->step, "where"), -1, G_NORMALIZE_NFC);
    g_autofree guint8 *meets = adit_team_allocate(work->team, rows, 1);

    if (!adit_step_mark_rows(work) || !meets)
        return adit_team_check(work->team, error);
    memset(work->is_removed, 1, rows);
    memset(meets, 1, rows);
    for (const char *at = pass_spaces(condition);; at = pass_spaces(strchr(at, ' '))) {
        if (!run_test(work, &at, meets, error))
            return FALSE;
        if (starts_with(at, "and "))
            continue;
        for (size_t row = 0; row < rows; row++) {
            work->is_removed[row] &= !meets[row];
            meets[row] = 1;
        }
        if (!starts_with(at, "or "))
            return !*at ||
                   adit_fail(error, ADIT_ERROR_DATA, _("“and” or “or” must come before “%s”."), at);
    }
}

static gboolean check(const AditJob *step, GError **error)
{
    return adit_job_is_set(step, "where") ||
           adit_fail(error, ADIT_ERROR_USAGE, _("Give a condition."));
}

const AditStepKind adit_where_step = {
    {.id = "where",
     .label = N_("Select rows"),
     .help = N_("Keep the rows that meet a condition."),
     .is_form = TRUE,
     .parameters =
         (const AditParameter[]){
             {.key = "where",
              .type = ADIT_PARAMETER_TEXT,
              .label = N_("Condition"),
              .help = N_(
                  "Such as “age >= 30 and site in Lyon, Oslo or dose is missing”. A gap meets no "
                  "comparison.")},
             {0}},
     .check = check},
    run,
};
