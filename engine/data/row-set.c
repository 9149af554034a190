/* Sets of rows, and their text. */
#include "engine/data/row-set.h"

#include "engine/base/error.h"
#include "engine/base/format.h"

#define BETWEEN " ,\t\r\n"

enum { LONGEST_QUOTED = 30, MOST_OVERLAP = 16 };

AditRowSet *adit_row_set_new(size_t rows)
{
    AditRowSet *set = g_atomic_rc_box_alloc0(sizeof(AditRowSet) + rows + 1);

    set->rows = rows;
    return set;
}

AditRowSet *adit_row_set_ref(const AditRowSet *set)
{
    return g_atomic_rc_box_acquire((AditRowSet *)set);
}

void adit_row_set_unref(AditRowSet *set)
{
    g_atomic_rc_box_release(set);
}

GPtrArray *adit_row_sets_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)adit_row_set_unref);
}

void adit_row_sets_extend(GPtrArray *sets, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++)
        g_ptr_array_add(sets, adit_row_set_ref(more->pdata[i]));
}

void adit_row_set_add_all(AditRowSet *set, const AditRowSet *from, const AditRowSet *except)
{
    for (size_t number = 1; number <= set->rows; number++) {
        if ((!from || adit_row_set_has(from, number)) && !adit_row_set_has(except, number))
            adit_row_set_add(set, number);
    }
}

void adit_row_ranges_append(GString *text, size_t first, size_t last)
{
    g_string_append(text, text->len > 0 ? " " : "");
    g_string_append(text, adit_format_number((double)first, ADIT_DIGITS_EXACT, ADIT_TEXT));
    if (last > first) {
        g_string_append_c(text, '-');
        g_string_append(text, adit_format_number((double)last, ADIT_DIGITS_EXACT, ADIT_TEXT));
    }
}

char *adit_row_set_print(const AditRowSet *set)
{
    GString *text = g_string_new(NULL);

    for (size_t number = 1; number <= set->rows; number++) {
        const size_t first = number;

        if (!set->flags[number])
            continue;
        while (adit_row_set_has(set, number + 1))
            number++;
        adit_row_ranges_append(text, first, number);
    }
    return g_string_free(text, FALSE);
}

/* 0 if there is none. */
static size_t read_number(const char **at)
{
    return g_ascii_isdigit(**at) ? (size_t)g_ascii_strtoull(*at, (char **)at, 10) : 0;
}

gboolean adit_row_ranges_visit(const char *text, size_t rows, void (*function)(void *, size_t),
                               void *data, GError **error)
{
    size_t visited = 0;

    for (const char *at = text; *(at += strspn(at, BETWEEN));) {
        const char *start = at;
        const size_t first = read_number(&at);
        size_t last = first;

        if (*at == '-') {
            at++;
            last = read_number(&at);
        }
        if (first < 1 || last < first || last > rows || !strchr(BETWEEN, *at)) {
            g_autofree char *range =
                g_utf8_make_valid(start, (gssize)MIN(strcspn(start, BETWEEN), LONGEST_QUOTED));
            return adit_fail(error, ADIT_ERROR_DATA,
                             _("“%s” is not a row, or a range such as 5-20, between 1 and %s."),
                             range, adit_format_count(rows, ADIT_TEXT));
        }
        visited += last - first + 1;
        if (visited > MOST_OVERLAP * rows)
            return adit_fail(error, ADIT_ERROR_DATA,
                             _("The list names the same rows many times over."));
        for (size_t number = first; number <= last; number++)
            function(data, number);
    }
    return TRUE;
}

static void add_number(void *set, size_t number)
{
    adit_row_set_add(set, number);
}

AditRowSet *adit_row_set_parse(const char *text, size_t rows, GError **error)
{
    g_autoptr(AditRowSet) set = adit_row_set_new(rows);

    return adit_row_ranges_visit(text, rows, add_number, set, error) ? g_steal_pointer(&set) : NULL;
}
