/* Which rows of the data stand behind the figures and tables of a report. */
#include "engine/report/link.h"

#include "engine/data/order.h"
#include "engine/run/job.h"

#include <math.h>

enum { MOST_GROUPS = 1 << 24 };

AditLink adit_link_copy(const AditLink *link)
{
    return (AditLink){link->report ? adit_report_ref(link->report) : NULL,
                      link->dataset ? adit_dataset_ref(link->dataset) : NULL, link->rows};
}

void adit_link_clear(AditLink *link)
{
    g_clear_pointer(&link->report, adit_report_unref);
    g_clear_pointer(&link->dataset, adit_dataset_unref);
}

static const AditColumn *find_output(const AditReport *report, const char *name)
{
    for (guint i = 0; i < report->row_outputs->len; i++) {
        if (g_str_equal(adit_column_get_name(report->row_outputs->pdata[i]), name))
            return report->row_outputs->pdata[i];
    }
    return NULL;
}

static const AditColumn *only_numbers(const AditColumn *column)
{
    return column && !adit_column_get_levels(column) ? column : NULL;
}

/* 0 for a gap. */
static size_t get_whole(const AditColumn *column, size_t line)
{
    const double value = adit_column_get_number(column, line);

    return value >= 1 && value <= G_MAXUINT32 ? (size_t)value : 0;
}

/* Lines that each stand for a row, and put it in a group. */
typedef struct {
    const AditColumn *numbers;
    const AditColumn *groups;
    size_t count; /* 0 if the report lacks either */
} Members;

static const AditColumn *find_in_table(const AditReport *report, const char *id, const char *name)
{
    const AditReportTable *entry = adit_report_find_table(report, id);

    return entry ? only_numbers(adit_table_find(entry->table, name, NULL)) : NULL;
}

const AditColumn *adit_report_find_numbers(const AditReport *report, const char *id)
{
    if (g_str_equal(id, "rows"))
        return adit_job_get_method(report->job)->gives_table
                   ? NULL
                   : only_numbers(find_output(report, "row"));
    return find_in_table(report, id, "bicluster") && !g_str_equal(id, "classes")
               ? find_in_table(report, id, "row")
               : NULL;
}

static Members list_members(const AditReport *report, const char *name)
{
    Members members = {adit_report_find_numbers(report, "rows"), find_output(report, name)};

    if (g_str_equal(name, "bicluster")) {
        const char *id = adit_report_find_numbers(report, "genes") ? "genes" : "subjects";
        members = (Members){adit_report_find_numbers(report, id), find_in_table(report, id, name)};
    }
    members.count = members.numbers && members.groups ? adit_column_get_rows(members.groups) : 0;
    return members;
}

/* Of the groups that are numbered from 1. */
static AditRowSet *find_numbered(const AditLink *link, const char *name, const guint8 *is_chosen,
                                 size_t count)
{
    const Members members = list_members(link->report, name);
    AditRowSet *set =
        members.count > 0 && only_numbers(members.groups) ? adit_row_set_new(link->rows) : NULL;

    for (size_t i = 0; set && i < members.count; i++) {
        const size_t group = get_whole(members.groups, i) - 1;
        if (group < count && is_chosen[group])
            adit_row_set_add(set, get_whole(members.numbers, i));
    }
    return set;
}

AditRowSet *adit_link_find_units(const AditLink *link, const guint8 *is_chosen, size_t units)
{
    return find_numbered(link, "unit", is_chosen, units);
}

double *adit_link_share_units(const AditLink *link, const AditRowSet *selected, size_t units)
{
    const Members members = list_members(link->report, "unit");
    double *shares = g_new0(double, units);
    g_autofree double *counts = g_new0(double, units);

    for (size_t i = 0; only_numbers(members.groups) && i < members.count; i++) {
        const size_t unit = get_whole(members.groups, i) - 1;
        if (unit >= units)
            continue;
        counts[unit]++;
        shares[unit] += adit_row_set_has(selected, get_whole(members.numbers, i));
    }
    for (size_t unit = 0; unit < units; unit++)
        shares[unit] /= fmax(counts[unit], 1);
    return shares;
}

void adit_link_visit_points(const AditLink *link, const AditFigure *figure,
                            void (*function)(void *data, const AditPoint *point), void *data)
{
    const AditChart *chart = &figure->chart;
    const AditColumn *numbers = adit_report_find_numbers(link->report, "rows");
    const gboolean is_of_data = link->dataset != NULL;
    const gboolean is_of_axes = numbers && figure == link->report->figures->pdata[0];
    const AditColumn *x =
        only_numbers(is_of_data   ? adit_table_find(link->dataset->table, chart->x.label, NULL)
                     : is_of_axes ? find_output(link->report, "axis_1")
                                  : NULL);
    const AditColumn *y =
        only_numbers(!is_of_data ? find_output(link->report, "axis_2")
                     : g_str_equal(figure->id, "scatter")
                         ? adit_table_find(link->dataset->table, chart->y.label, NULL)
                         : NULL);

    for (size_t i = 0; x && i < adit_column_get_rows(x); i++) {
        const AditPoint point = {adit_column_get_number(x, i), y ? adit_column_get_number(y, i) : 0,
                                 is_of_data ? adit_dataset_number_row(link->dataset, i)
                                            : get_whole(numbers, i)};
        if (isfinite(point.x) && isfinite(point.y))
            function(data, &point);
    }
    for (guint s = 0; !x && s < chart->series->len; s++) {
        const GArray *points = g_array_index(chart->series, AditSeries, s).points;
        for (guint i = 0; i < points->len; i++) {
            if (g_array_index(points, AditPoint, i).row > 0)
                function(data, &g_array_index(points, AditPoint, i));
        }
    }
}

/* One flag for a gap, and then one for each category. */
static guint8 *flag_levels(const AditColumn *column, GHashTable *names)
{
    guint8 *flags = g_new0(guint8, adit_column_get_level_count(column) + 1);

    for (size_t key = 0; key < adit_column_get_level_count(column); key++)
        flags[key + 1] = !names || g_hash_table_contains(names, adit_column_get_level(column, key));
    return flags;
}

static gboolean is_in_part(const AditColumn *parts, size_t line, const char *part)
{
    return !parts || !part ||
           g_str_equal(adit_column_format(parts, line, ADIT_DIGITS_EXACT, ADIT_TEXT), part);
}

/* `predicted` is NULL for any class, and `part` for any part. */
static AditRowSet *find_classes(const AditLink *link, GHashTable *actual, GHashTable *predicted,
                                const char *part)
{
    const gboolean is_test = g_strcmp0(part, "test") == 0;
    const AditColumn *parts = find_output(link->report, "part");
    const Members members = list_members(link->report, "actual");
    const AditColumn *guesses =
        find_output(link->report, is_test && !parts ? "test_predicted" : "predicted");

    if (members.count == 0 || !guesses || only_numbers(members.groups) || only_numbers(guesses))
        return NULL;

    g_autofree guint8 *is_actual = flag_levels(members.groups, actual);
    g_autofree guint8 *is_predicted = flag_levels(guesses, predicted);
    AditRowSet *set = adit_row_set_new(link->rows);
    for (size_t i = 0; i < members.count; i++) {
        if (is_actual[adit_column_get_key(members.groups, i) + 1] &&
            is_predicted[adit_column_get_key(guesses, i) + 1] && is_in_part(parts, i, part))
            adit_row_set_add(set, get_whole(members.numbers, i));
    }
    return set;
}

static AditRowSet *find_one(const AditLink *link, const char *grouping, const char *name)
{
    guint64 number = 0;

    if (!g_ascii_string_to_unsigned(name, 10, 1, MOST_GROUPS, &number, NULL))
        return NULL;

    g_autofree guint8 *is_chosen = g_new0(guint8, number);
    is_chosen[number - 1] = TRUE;
    return find_numbered(link, grouping, is_chosen, number);
}

AditRowSet *adit_link_find_bicluster(const AditLink *link, const AditFigure *figure,
                                     const char *gene)
{
    const AditReportTable *genes = adit_report_find_table(link->report, "genes");
    const AditColumn *names = genes ? adit_table_find(genes->table, "gene", NULL) : NULL;

    if (g_str_has_prefix(figure->id, "layer-"))
        return find_one(link, "bicluster", figure->id + strlen("layer-"));
    for (size_t i = 0; names && i < adit_column_get_rows(names); i++) {
        if (g_str_equal(adit_column_format(names, i, ADIT_DIGITS_EXACT, ADIT_TEXT), gene))
            return find_one(link, "bicluster",
                            adit_column_format(adit_table_get_column(genes->table, 0), i,
                                               ADIT_DIGITS_EXACT, ADIT_TEXT));
    }
    return NULL;
}

AditRowSet *adit_link_find_group(const AditLink *link, const char *name)
{
    if (!find_output(link->report, "actual"))
        return find_one(link, "cluster", name);

    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(names, (char *)name);
    return find_classes(link, names, NULL, NULL);
}

/* A line is a class. In a confusion matrix so is each column but the first, and the total. */
static AditRowSet *find_confused(const AditLink *link, const AditReportTable *entry,
                                 const GArray *lines, size_t left, size_t right)
{
    const AditColumn *classes = adit_table_get_column(entry->table, 0);
    const AditColumn *guesses = find_output(link->report, "predicted");
    const size_t count = guesses ? adit_column_get_level_count(guesses) : 0;
    const gboolean is_whole =
        !g_str_has_suffix(entry->id, "confusion") || left == 0 || right > count;
    g_autoptr(GHashTable) actual = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) predicted = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < lines->len; i++)
        g_hash_table_add(actual, g_strdup(adit_column_format(
                                     classes, g_array_index(lines, uint32_t, i), 0, ADIT_TEXT)));
    for (size_t column = left; !is_whole && column <= right; column++)
        g_hash_table_add(predicted, (char *)adit_column_get_level(guesses, column - 1));
    return find_classes(link, actual, is_whole ? NULL : predicted,
                        g_str_has_prefix(entry->id, "test_") ? "test" : "training");
}

/* By a table's first column, which no column of the user's can displace. */
static AditRowSet *find_lines(const AditLink *link, const AditTable *table, const GArray *lines)
{
    const AditColumn *groups = only_numbers(adit_table_get_column(table, 0));
    size_t count = 0;

    for (guint i = 0; groups && i < lines->len; i++)
        count = MAX(count, get_whole(groups, g_array_index(lines, uint32_t, i)));
    if (count == 0)
        return NULL;

    g_autofree guint8 *is_chosen = g_new0(guint8, count + 1);
    for (guint i = 0; i < lines->len; i++)
        is_chosen[get_whole(groups, g_array_index(lines, uint32_t, i))] = TRUE;
    return find_numbered(link, adit_column_get_name(groups), is_chosen + 1, count);
}

AditRowSet *adit_link_find_cells(const AditLink *link, const char *id, const GArray *lines,
                                 size_t left, size_t right)
{
    static const char *const groupings[] = {"unit", "cluster", "bicluster", NULL};
    const AditReportTable *entry = adit_report_find_table(link->report, id);
    const AditColumn *numbers = adit_report_find_numbers(link->report, id);

    if (numbers) {
        AditRowSet *set = adit_row_set_new(link->rows);
        for (guint i = 0; i < lines->len; i++)
            adit_row_set_add(set, get_whole(numbers, g_array_index(lines, uint32_t, i)));
        return set;
    }
    if (entry && (g_str_has_suffix(id, "confusion") || g_str_has_suffix(id, "per_class")))
        return find_confused(link, entry, lines, left, right);
    return entry && g_strv_contains(groupings,
                                    adit_column_get_name(adit_table_get_column(entry->table, 0)))
               ? find_lines(link, entry->table, lines)
               : NULL;
}

const char *adit_report_name_grouping(const AditReport *report)
{
    static const char *const names[] = {"predicted", "cluster", "bicluster"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (list_members(report, names[i]).count > 0)
            return names[i];
    }
    return NULL;
}

AditColumn *adit_link_dup_grouping(const AditLink *link, const char *name)
{
    const Members members = list_members(link->report, adit_report_name_grouping(link->report));
    g_autoptr(AditColumn) groups = adit_column_to_ordered(members.groups, SIZE_MAX);
    int32_t *keys = g_new(int32_t, link->rows);

    for (size_t row = 0; row < link->rows; row++)
        keys[row] = ADIT_NO_KEY;
    for (size_t i = members.count; i-- > 0;) {
        if (get_whole(members.numbers, i) - 1 < link->rows)
            keys[get_whole(members.numbers, i) - 1] = adit_column_get_key(groups, i);
    }
    return adit_column_new_keyed(name, keys, link->rows, adit_column_get_levels(groups));
}
