/* As much of a text or a table as a report shows. */
#include "ui/dossier/excerpt.h"

#include "ui/figures/canvas.h"

char *adit_excerpt_text(const char *text, size_t most)
{
    g_autofree char *valid = adit_dup_drawable(text);
    GString *line = g_string_new(NULL);
    const char *at = valid;

    for (size_t count = 0; *at && count < most; at = g_utf8_next_char(at), count++) {
        const gunichar letter = g_utf8_get_char(at);
        g_string_append_unichar(line, g_unichar_iscntrl(letter) ? ' ' : letter);
    }
    g_string_append(line, *at ? "…" : "");
    return g_string_free(line, FALSE);
}

static AditExcerpt *make_empty(size_t columns, gboolean has_header)
{
    return g_memdup2(&(AditExcerpt){columns, g_ptr_array_new_with_free_func(g_free), has_header},
                     sizeof(AditExcerpt));
}

static void add_cell(AditExcerpt *excerpt, const char *text)
{
    g_ptr_array_add(excerpt->cells, adit_excerpt_text(text, ADIT_EXCERPT_CELL));
}

AditExcerpt *adit_excerpt_new(const AditTable *table, size_t most_rows)
{
    AditExcerpt *excerpt =
        make_empty(MIN(adit_table_get_column_count(table), ADIT_EXCERPT_COLUMNS), TRUE);

    for (size_t i = 0; i < excerpt->columns; i++) {
        const AditColumn *column = adit_table_get_column(table, i);
        excerpt->is_numeric[i] = adit_column_get_type(column) == ADIT_COLUMN_NUMERIC;
        add_cell(excerpt, adit_column_get_name(column));
    }
    for (size_t row = 0; row < MIN(adit_table_get_rows(table), most_rows); row++) {
        for (size_t i = 0; i < excerpt->columns; i++) {
            const AditColumn *column = adit_table_get_column(table, i);
            add_cell(excerpt, adit_column_is_missing(column, row)
                                  ? ""
                                  : adit_column_format(column, row, ADIT_DIGITS_SHOWN, ADIT_TEXT));
        }
    }
    return excerpt;
}

AditExcerpt *adit_excerpt_new_pairs(gboolean are_numbers)
{
    AditExcerpt *pairs = make_empty(2, FALSE);

    pairs->is_numeric[1] = are_numbers;
    return pairs;
}

void adit_excerpt_add_pair(AditExcerpt *pairs, const char *label, const char *value)
{
    add_cell(pairs, label);
    g_ptr_array_add(pairs->cells, adit_excerpt_text(value, ADIT_EXCERPT_PARAGRAPH));
}

void adit_excerpt_free(AditExcerpt *excerpt)
{
    g_ptr_array_unref(excerpt->cells);
    g_free(excerpt);
}
