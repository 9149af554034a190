/* Gathers one column's cells during an import, and decides its type. */
#include "engine/data/column-builder.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"

/* A column with more levels than this holds names, among which look-alikes are no surprise. */
enum { LONGEST_QUOTED_CELL = 40, MOST_COMPARED_LEVELS = 256, MOST_WORDS_FOR_MISSING = 2 };

void adit_column_builder_clear(AditColumnBuilder *builder)
{
    g_clear_pointer(&builder->cells, g_free);
    adit_levels_clear(&builder->levels);
    for (size_t kind = 0; kind < ADIT_CELL_KINDS; kind++)
        g_clear_pointer(&builder->seen[kind].text, g_free);
}

static size_t count_numbers(const AditColumnBuilder *builder)
{
    size_t count = 0;

    for (size_t kind = ADIT_CELL_WHOLE; kind < ADIT_CELL_KINDS; kind++)
        count += builder->seen[kind].count;
    return count;
}

void adit_column_builder_make_text(AditColumnBuilder *builder)
{
    builder->is_text = TRUE;
    builder->needs_rereading = count_numbers(builder) > 0;
    adit_levels_init(&builder->levels);
    for (size_t row = 0; row < builder->rows; row++)
        ((int32_t *)builder->cells)[row] = ADIT_NO_KEY;
}

static size_t cell_size(const AditColumnBuilder *builder)
{
    return builder->is_text ? sizeof(int32_t) : sizeof(double);
}

gboolean adit_column_builder_add(AditColumnBuilder *builder, const char *cell, size_t line,
                                 GError **error)
{
    double value = 0;
    AditCellKind kind = adit_cell_read(cell, &value);
    AditSighting *seen = &builder->seen[kind];

    if (seen->count++ == 0) {
        seen->line = line;
        seen->text = g_utf8_substring(cell, 0, MIN(g_utf8_strlen(cell, -1), LONGEST_QUOTED_CELL));
        if (!builder->is_text && (kind == ADIT_CELL_TEXT || kind == ADIT_CELL_CODE))
            adit_column_builder_make_text(builder);
    }
    if (builder->needs_rereading)
        return TRUE;

    if (builder->rows == builder->capacity) {
        builder->capacity = MAX(16, builder->capacity * 2);
        if (!adit_reallocate(&builder->cells, builder->capacity, cell_size(builder), error))
            return FALSE;
    }
    if (builder->is_text)
        ((int32_t *)builder->cells)[builder->rows++] =
            kind < ADIT_CELL_TEXT ? ADIT_NO_KEY : adit_levels_add(&builder->levels, cell);
    else
        ((double *)builder->cells)[builder->rows++] = value;
    return TRUE;
}

AditDecimalMark adit_column_builder_get_mark(const AditColumnBuilder *builder)
{
    gboolean point = builder->seen[ADIT_CELL_POINT].count > 0;
    gboolean comma = builder->seen[ADIT_CELL_COMMA].count > 0;

    if (builder->is_text || point == comma)
        return ADIT_DECIMAL_AUTO;
    return point ? ADIT_DECIMAL_POINT : ADIT_DECIMAL_COMMA;
}

/* The first cell that does not fit the column's decimal mark, or NULL. */
static const AditSighting *find_other_mark(const AditColumnBuilder *builder, AditDecimalMark mark)
{
    gboolean comma = mark == ADIT_DECIMAL_COMMA;
    const AditSighting *clear = &builder->seen[comma ? ADIT_CELL_POINT : ADIT_CELL_COMMA];
    const AditSighting *unclear =
        &builder->seen[comma ? ADIT_CELL_POINT_OR_GROUPS : ADIT_CELL_COMMA_OR_GROUPS];

    if (clear->count > 0)
        return clear;
    return unclear->count > 0 ? unclear : NULL;
}

/* Text such as "1,234.5", "12 %" or "$3" was probably meant as a number. */
static gboolean resembles_number(const char *text)
{
    gboolean has_digit = FALSE;

    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (g_unichar_isalpha(letter) || (at > text && strchr("-/:", *at)))
            return FALSE;
        has_digit |= g_unichar_isdigit(letter);
    }
    return has_digit;
}

/* A few words among numbers, however often they occur, probably stand for missing ones. */
static gboolean has_few_words(const AditColumnBuilder *builder)
{
    const GPtrArray *levels = builder->levels.names;
    size_t words = 0;
    double value = 0;

    for (guint i = 0; i < levels->len && words <= MOST_WORDS_FOR_MISSING; i++)
        words += adit_cell_read(levels->pdata[i], &value) == ADIT_CELL_TEXT;
    return words <= MOST_WORDS_FOR_MISSING && words < levels->len;
}

static char *explain_text(const AditColumnBuilder *builder, const char *name)
{
    const AditSighting *text = &builder->seen[ADIT_CELL_TEXT];
    const AditSighting *code = &builder->seen[ADIT_CELL_CODE];

    if (text->count == 0 && code->count == 0)
        return NULL;
    if (text->count == 0)
        return g_strdup_printf(_("Column “%s” is read as text, because “%s” on line %zu starts "
                                 "with a zero, as a code does."),
                               name, code->text, code->line);
    if (count_numbers(builder) < text->count && !resembles_number(text->text) &&
        !has_few_words(builder))
        return NULL;
    return g_strdup_printf(_("Column “%s” is read as text, because “%s” on line %zu is not a "
                             "plain number. Correct it, or write NA if it is missing."),
                           name, text->text, text->line);
}

char *adit_column_builder_explain(const AditColumnBuilder *builder, const char *name)
{
    const AditSighting *infinite = &builder->seen[ADIT_CELL_INFINITE];
    const AditSighting *doubtful = &builder->seen[ADIT_CELL_MISSING_OR_NAME];

    if (!builder->is_text)
        return infinite->count == 0
                   ? NULL
                   : g_strdup_printf(_("Column “%s” has “%s” on line %zu, which is infinite."),
                                     name, infinite->text, infinite->line);

    char *reason = explain_text(builder, name);
    if (reason || doubtful->count == 0)
        return reason;
    return g_strdup_printf(_("Column “%s” has “%s” on line %zu, which is read as a missing value. "
                             "If it is a category, give it a longer name."),
                           name, doubtful->text, doubtful->line);
}

char *adit_column_builder_find_look_alikes(const AditColumnBuilder *builder, const char *name)
{
    const GPtrArray *levels = builder->levels.names;

    if (!builder->is_text || levels->len > MOST_COMPARED_LEVELS)
        return NULL;

    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < levels->len; i++) {
        char *level = levels->pdata[i];
        if (g_utf8_strlen(level, -1) > LONGEST_QUOTED_CELL)
            continue;

        g_autofree char *folded = g_utf8_casefold(level, -1);
        char *key =
            g_strchomp(g_strdelimit(g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC), ".", ' '));
        const char *earlier = g_hash_table_lookup(seen, key);
        g_hash_table_insert(seen, key, level);
        if (earlier)
            return g_strdup_printf(_("Column “%s” has both “%s” and “%s”, which count as different "
                                     "categories. If they are the same, spell them alike."),
                                   name, earlier, level);
    }
    return NULL;
}

char *adit_column_builder_settle(AditColumnBuilder *builder, const char *name,
                                 AditDecimalMark asked, AditDecimalMark in_file)
{
    if (builder->is_text)
        return NULL;

    AditDecimalMark mark = asked ? asked : adit_column_builder_get_mark(builder);
    const AditSighting *odd = find_other_mark(builder, mark ? mark : in_file);
    if (!odd)
        return NULL;

    adit_column_builder_make_text(builder);
    return g_strdup_printf(_("Column “%s” is read as text, because the mark in “%s” on line %zu "
                             "may not be a decimal mark. Use one decimal mark throughout, and "
                             "none between thousands."),
                           name, odd->text, odd->line);
}

void adit_column_builder_restart(AditColumnBuilder *builder)
{
    builder->needs_rereading = FALSE;
    builder->rows = 0;
}

AditColumn *adit_column_builder_finish(AditColumnBuilder *builder, const char *name)
{
    void *cells = g_realloc_n(g_steal_pointer(&builder->cells), builder->rows, cell_size(builder));

    if (!builder->is_text)
        return adit_column_new_numeric(name, cells, builder->rows);

    g_autoptr(GBytes) keys = g_bytes_new_take(cells, builder->rows * sizeof(int32_t));
    return adit_column_new_categorical(name, keys, builder->levels.names);
}
