/* The layouts of Orange's .tab, GCT and ESOM's .lrn: delimited text under lines that declare it. */
#include "engine/base/error.h"
#include "engine/import/layout.h"

static gboolean is_among(const char *word, const char *const *words)
{
    return g_strv_contains(words, word);
}

/* ADIT_READ_TYPES if the word declares no type. A list of values has spaces between them. */
static AditReadType read_orange_type(const char *word)
{
    if (is_among(word, (const char *[]){"c", "continuous", "n", "numeric", NULL}))
        return ADIT_READ_NUMERIC;
    if (is_among(word, (const char *[]){"s", "string", "text", NULL}))
        return ADIT_READ_IDENTIFIER;
    if (is_among(word, (const char *[]){"d", "discrete", "categorical", NULL}) || strchr(word, ' '))
        return ADIT_READ_CATEGORICAL;
    return is_among(word, (const char *[]){"", "t", "time", NULL}) ? ADIT_READ_AUTOMATIC
                                                                   : ADIT_READ_TYPES;
}

static gboolean read_orange_role(const char *cell, AditRole *role)
{
    g_auto(GStrv) words = g_strsplit(cell, " ", -1);

    for (char **word = words; *word; word++) {
        if (is_among(*word, (const char *[]){"class", "c", NULL}))
            *role = ADIT_ROLE_CLASS;
        else if (is_among(*word, (const char *[]){"meta", "m", "ignore", "i", "weight", "w", NULL}))
            *role = ADIT_ROLE_UNUSED;
        else if (!strchr(cell, '='))
            return FALSE;
    }
    return TRUE;
}

/* The line of roles may be blank, and is then no record. Rows of data can hold the same letters,
 * so something more must speak for the format: a whole word, or a number under a "c". */
static gboolean is_orange(const AditHead *head, const AditRecord *roles, gboolean is_asked)
{
    const AditRecord *types = adit_head_get(head, 1);
    const AditRecord *row = adit_head_get(head, roles ? 3 : 2);
    gboolean is_sure = is_asked;

    for (size_t cell = 0; cell < adit_head_get(head, 0)->count; cell++) {
        const char *word = adit_head_get_text(head, types, cell);
        const AditReadType type = read_orange_type(word);

        is_sure |= is_among(word, (const char *[]){"continuous", "discrete", NULL}) ||
                   (type == ADIT_READ_NUMERIC && row &&
                    adit_head_get_kind(head, row, cell) >= ADIT_CELL_CODE);
        if (type == ADIT_READ_TYPES ||
            (roles && !read_orange_role(adit_head_get_text(head, roles, cell), &(AditRole){0})))
            return FALSE;
        is_sure |= roles && g_str_equal(adit_head_get_text(head, roles, cell), "class");
    }
    return is_sure;
}

gboolean adit_layout_read_orange(AditLayout *layout, const AditHead *head)
{
    const AditRecord *types = adit_head_get(head, 1);
    const AditRecord *third = adit_head_get(head, 2);
    const AditRecord *roles = third && third->line == types->end_line ? third : NULL;

    if (!third || !is_orange(head, roles, adit_job_is(layout->found, "format", "orange")))
        return FALSE;
    adit_layout_take_header(layout, head, adit_head_get(head, 0));
    adit_layout_start_after(layout, head, roles ? roles : types);
    for (size_t cell = 0; cell < layout->headings->len; cell++) {
        AditHeading *heading = adit_layout_get(layout, cell);
        heading->type = read_orange_type(adit_head_get_text(head, types, cell));
        if (roles)
            read_orange_role(adit_head_get_text(head, roles, cell), &heading->role);
    }
    return TRUE;
}

/* ESOM puts a % before the first cell of a line, or in a cell of its own. Both formats have counts
 * that the rest of the line may follow after spaces. */
static GStrv list_words(const AditHead *head, const AditRecord *record)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    for (size_t cell = 0; cell < record->extent; cell++) {
        const char *text = adit_head_get_text(head, record, cell);
        text += cell == 0 ? strspn(text, "% ") : 0;
        if (cell > 0 || *text)
            g_strv_builder_add(words, text);
    }
    return g_strv_builder_end(words);
}

/* 0 unless the record has a whole number there. */
static size_t read_count(const AditHead *head, const AditRecord *record, size_t index)
{
    g_auto(GStrv) words = list_words(head, record);
    guint64 count = 0;

    if (index < g_strv_length(words))
        g_ascii_string_to_unsigned(words[index], 10, 0, G_MAXINT32, &count, NULL);
    return (size_t)count;
}

gboolean adit_layout_read_gct(AditLayout *layout, const AditHead *head)
{
    const AditRecord *sizes = adit_head_get(head, 1);

    if (!adit_head_get(head, 2) || !is_among(adit_head_get_text(head, adit_head_get(head, 0), 0),
                                             (const char *[]){"#1.2", "#1.3", NULL}))
        return FALSE;

    /* Version 1.3 counts the columns that describe the genes, and the rows for the samples. */
    const size_t notes = read_count(head, sizes, 3);
    adit_layout_take_header(layout, head, adit_head_get(head, 2));
    layout->declared_rows = read_count(head, sizes, 0);
    layout->labels =
        MIN(sizes->extent >= 4 ? 1 + read_count(head, sizes, 2) : 2, layout->headings->len);
    for (size_t column = 0; column < layout->labels; column++)
        adit_layout_get(layout, column)->type = ADIT_READ_IDENTIFIER;
    if (adit_job_is_on(layout->found, "transpose")) {
        layout->declared_rows += notes;
    } else if (notes > 0 && adit_head_get(head, 2 + notes)) {
        adit_layout_start_after(layout, head, adit_head_get(head, 2 + notes));
        adit_layout_notice(layout, _("The rows that describe the samples are left out. Transpose "
                                     "(--transpose) makes columns of them."));
    }
    return TRUE;
}

gboolean adit_layout_read_lrn(AditLayout *layout, const AditHead *head)
{
    size_t first = 0;

    while (adit_head_get(head, first) &&
           *adit_head_get_text(head, adit_head_get(head, first), 0) == '#')
        first++;
    for (size_t i = first; i < first + 4; i++) {
        if (!adit_head_get(head, i) || *adit_head_get_text(head, adit_head_get(head, i), 0) != '%')
            return FALSE;
    }

    const AditRecord *header = adit_head_get(head, first + 3);
    g_auto(GStrv) kinds = list_words(head, adit_head_get(head, first + 2));
    g_auto(GStrv) names = list_words(head, header);
    if (read_count(head, adit_head_get(head, first), 0) == 0 || !*names ||
        g_strv_length(kinds) != g_strv_length(names))
        return FALSE;

    for (size_t i = 0; names[i]; i++) {
        AditHeading *heading = adit_layout_add(layout, names[i]);
        heading->type = g_str_equal(kinds[i], "9") ? ADIT_READ_IDENTIFIER : ADIT_READ_AUTOMATIC;
        if (g_str_equal(kinds[i], "0") || g_str_equal(kinds[i], "3"))
            heading->role = *kinds[i] == '3' ? ADIT_ROLE_CLASS : ADIT_ROLE_UNUSED;
    }
    layout->has_header = TRUE;
    layout->first_line = header->line;
    layout->declared_rows = read_count(head, adit_head_get(head, first), 0);
    adit_layout_start_after(layout, head, header);
    return TRUE;
}
