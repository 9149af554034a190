/* Says what in a file may not be read as it was meant. */
#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/import/load.h"

/* A column with more levels than this holds names, among which look-alikes are no surprise. */
enum {
    MOST_COMPARED_LEVELS = 256,
    LONGEST_COMPARED_LEVEL = 40,
    MOST_WORDS_FOR_MISSING = 2,
    MOST_LISTED_CELLS = 5,
    MOST_COLUMN_NOTICES = 10,
    MOST_NOTED_COLUMNS = 200,
};

/* “12%” on line 4 */
static char *locate(const AditLoad *load, const AditBuilder *builder, size_t row)
{
    size_t line = 0;
    g_autofree char *cell = adit_load_quote(load, builder, row, &line);

    return g_strdup_printf(_("“%s” on line %zu"), cell, line);
}

/* Text such as "12 %" or "$3" was probably meant as a number. */
static gboolean resembles_number(const char *text)
{
    gboolean has_digit = FALSE;

    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        if (g_unichar_isalpha(letter) || (at > text && strchr("-/:", *at)))
            return FALSE;
        has_digit |= g_unichar_isdigit(letter);
    }
    return has_digit;
}

/* What the levels of a column of text are. */
typedef struct {
    guint8 *kinds;
    size_t words;   /* levels that are no numbers */
    size_t numbers; /* levels that are */
    size_t odd_rows;
    size_t first_rows[MOST_LISTED_CELLS];
    size_t first_code;
} Census;

static Census take_census(const AditLoad *load, const AditColumn *column)
{
    const GPtrArray *levels = adit_column_get_levels(column);
    const AditCellKind foreign = adit_reading_get_foreign_kind(&load->reading);
    Census census = {g_new(guint8, levels->len), .first_code = SIZE_MAX};

    for (guint key = 0; key < levels->len; key++) {
        const char *level = levels->pdata[key];
        const AditCellKind kind =
            adit_cell_read(level, strlen(level), &load->reading.spelling, &(double){0});

        census.kinds[key] = (guint8)(kind == foreign ? ADIT_CELL_TEXT : kind);
        census.words += census.kinds[key] == ADIT_CELL_TEXT;
        census.numbers += census.kinds[key] >= ADIT_CELL_CODE;
    }
    for (size_t row = 0; row < load->rows; row++) {
        const int32_t key = adit_column_get_key(column, row);
        const guint8 kind = key == ADIT_NO_KEY ? ADIT_CELL_MISSING : census.kinds[key];

        if (kind == ADIT_CELL_TEXT && census.odd_rows++ < MOST_LISTED_CELLS)
            census.first_rows[census.odd_rows - 1] = row;
        if (kind == ADIT_CELL_CODE)
            census.first_code = MIN(census.first_code, row);
    }
    g_clear_pointer(&census.kinds, g_free);
    return census;
}

static char *list_odd_cells(const AditLoad *load, const AditBuilder *builder, const Census *census)
{
    GString *list = g_string_new(NULL);

    for (size_t i = 0; i < MIN(census->odd_rows, MOST_LISTED_CELLS); i++) {
        g_autofree char *place = locate(load, builder, census->first_rows[i]);
        g_string_append_printf(list, "%s%s", i > 0 ? ", " : "", place);
    }
    if (census->odd_rows > MOST_LISTED_CELLS)
        g_string_append_printf(list, _(" and %s more"),
                               adit_format_count(census->odd_rows - MOST_LISTED_CELLS, ADIT_TEXT));
    return g_string_free(list, FALSE);
}

static char *explain_text(const AditLoad *load, const AditBuilder *builder,
                          const AditColumn *column)
{
    const Census census = take_census(load, column);

    if (census.odd_rows == 0) {
        g_autofree char *code =
            census.first_code < SIZE_MAX ? locate(load, builder, census.first_code) : NULL;
        return code ? g_strdup_printf(_("Column “%s” is read as text, because %s starts with a "
                                        "zero, as a code does. If it holds numbers, make it "
                                        "numeric (--numeric)."),
                                      builder->name, code)
                    : NULL;
    }

    /* A few words among numbers, however often they occur, probably stand for missing ones. */
    const char *first = adit_column_format(column, census.first_rows[0], 0, ADIT_TEXT);
    if (2 * census.odd_rows > load->rows - adit_column_get_missing(column) &&
        !resembles_number(first) && (census.words > MOST_WORDS_FOR_MISSING || census.numbers == 0))
        return NULL;

    g_autofree char *cells = list_odd_cells(load, builder, &census);
    if (adit_cell_read_string(first, NULL) >= ADIT_CELL_WHOLE)
        return g_strdup_printf(_("Column “%s” is read as text, because some cells do not have the "
                                 "file's decimal mark: %s. Use one mark throughout, or set Decimal "
                                 "mark (--decimal)."),
                               builder->name, cells);
    return g_strdup_printf(_("Column “%s” is read as text, because of %s. Correct such cells, list "
                             "them under Missing words (--missing-words), or make the column "
                             "numeric (--numeric)."),
                           builder->name, cells);
}

static char *find_look_alikes(const AditColumn *column)
{
    const GPtrArray *levels = adit_column_get_levels(column);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; levels->len <= MOST_COMPARED_LEVELS && i < levels->len; i++) {
        char *level = levels->pdata[i];
        if (g_utf8_strlen(level, -1) > LONGEST_COMPARED_LEVEL)
            continue;

        g_autofree char *folded = g_utf8_casefold(level, -1);
        char *key =
            g_strchomp(g_strdelimit(g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC), ".", ' '));
        const char *earlier = g_hash_table_lookup(seen, key);
        g_hash_table_insert(seen, key, level);
        if (earlier)
            return g_strdup_printf(_("Column “%s” has both “%s” and “%s”, which count as different "
                                     "categories. If they are the same, spell them alike."),
                                   adit_column_get_name(column), earlier, level);
    }
    return NULL;
}

static char *remark_on_kind(const AditLoad *load, const AditBuilder *builder)
{
    static const struct {
        AditCellKind kind;
        gboolean in_text;
        const char *words;
    } remarks[] = {
        {ADIT_CELL_MISSING_OR_NAME, TRUE,
         N_("which is read as a missing value. If it is a category, set “NA is missing” to no "
            "(--usual-missing no).")},
        {ADIT_CELL_INFINITE, FALSE, N_("which is infinite.")},
        {ADIT_CELL_LONG, FALSE,
         N_("which may lose its last digits as a number. If it is a code, make the column an "
            "identifier (--identifier).")},
        {ADIT_CELL_SPACED, FALSE,
         N_("which is read as one number. If it is a code, make the column categorical "
            "(--categorical).")},
        {ADIT_CELL_DASHES, FALSE,
         N_("which is read as a missing value. If it means zero, write 0.")},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++) {
        if (remarks[i].in_text != builder->is_text ||
            !adit_builder_has_own(builder, remarks[i].kind))
            continue;

        g_autofree char *place = locate(load, builder, builder->first[remarks[i].kind]);
        return g_strdup_printf(_("Column “%s” has %s, %s"), builder->name, place,
                               _(remarks[i].words));
    }
    return NULL;
}

static char *remark_on_column(const AditLoad *load, const AditBuilder *builder,
                              const AditColumn *column)
{
    if (builder->spoiled > 0) {
        g_autofree char *place =
            locate(load, builder,
                   MIN(builder->first[ADIT_CELL_TEXT],
                       builder->first[adit_reading_get_foreign_kind(&load->reading)]));
        return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE,
                                           "In column “%s”, %s cell is no number and is read as "
                                           "missing: %s.",
                                           "In column “%s”, %s cells are no numbers and are read "
                                           "as missing, the first being %s.",
                                           builder->spoiled),
                               builder->name, adit_format_count(builder->spoiled, ADIT_TEXT),
                               place);
    }

    char *remark = builder->is_text && builder->type == ADIT_READ_AUTOMATIC
                       ? explain_text(load, builder, column)
                       : NULL;
    remark = remark ? remark : remark_on_kind(load, builder);
    return remark || !builder->is_text || builder->type == ADIT_READ_IDENTIFIER
               ? remark
               : find_look_alikes(column);
}

/* The first column of numbers that has a cell of this kind. */
static const AditBuilder *find_column(const AditLoad *load, AditCellKind kind)
{
    for (guint i = 0; i < load->builders->len; i++) {
        const AditBuilder *builder = adit_load_get(load, i);
        if (!builder->is_text && adit_builder_has(builder, kind))
            return builder;
    }
    return NULL;
}

/* Speaks of a mark that is taken to part thousands, and of a decimal mark that nothing proves,
 * unless that is a point where nobody would doubt it. */
static void remark_on_mark(const AditLoad *load)
{
    const gboolean is_comma = load->reading.spelling.mark == ',';
    const AditCellKind proof = is_comma ? ADIT_CELL_COMMA : ADIT_CELL_POINT;
    AditCellKind kind = is_comma ? ADIT_CELL_POINT_OR_GROUPS : ADIT_CELL_COMMA_OR_GROUPS;
    const AditBuilder *builder = find_column(load, kind);

    if (!builder && load->layout->dialect.separator == ';' && !find_column(load, proof)) {
        kind = is_comma ? ADIT_CELL_COMMA_OR_GROUPS : ADIT_CELL_POINT_OR_GROUPS;
        builder = find_column(load, kind);
    }
    if (!builder || !adit_builder_has_own(builder, kind))
        return;

    const AditColumn *column = load->columns->pdata[builder - adit_load_get(load, 0)];
    g_autofree char *place = locate(load, builder, builder->first[kind]);
    adit_layout_notice(
        load->layout,
        is_comma ? _("The decimal mark is taken to be a comma, so %s is %s. If it is "
                     "a point, set Decimal mark (--decimal point).")
                 : _("The decimal mark is taken to be a point, so %s is %s. If it is "
                     "a comma, set Decimal mark (--decimal comma)."),
        place, adit_column_format(column, builder->first[kind], ADIT_DIGITS_EXACT, ADIT_TEXT));
}

static void remark_on_names(const AditLoad *load)
{
    g_autoptr(GPtrArray) made_up = g_ptr_array_new();

    for (guint i = 0; i < load->builders->len; i++) {
        const AditBuilder *builder = adit_load_get(load, i);
        if (builder->is_unnamed && builder->type < ADIT_READ_IDENTIFIER &&
            g_str_equal(builder->name, builder->file_name))
            g_ptr_array_add(made_up, builder->name);
    }

    g_autofree char *names = adit_names_list(made_up);
    if (made_up->len > 0 && load->layout->has_header)
        adit_layout_notice(load->layout,
                           g_dngettext(GETTEXT_PACKAGE, "A column without a name is called %s.",
                                       "Columns without names are called %s.", made_up->len),
                           names);
}

void adit_remark_on_united(AditDataset *dataset)
{
    for (size_t i = 0, count = 0;
         i < adit_table_get_column_count(dataset->table) && count < MOST_COLUMN_NOTICES; i++) {
        const AditColumn *column = adit_table_get_column(dataset->table, i);
        g_autofree char *notice =
            adit_column_get_levels(column) && adit_column_get_role(column) != ADIT_ROLE_IDENTIFIER
                ? find_look_alikes(column)
                : NULL;

        count += notice ? 1 : 0;
        if (notice &&
            !g_ptr_array_find_with_equal_func(dataset->warnings, notice, g_str_equal, NULL))
            g_ptr_array_add(dataset->warnings, g_steal_pointer(&notice));
    }
}

void adit_load_remark(AditLoad *load, GPtrArray *notes)
{
    size_t count = 0;

    remark_on_names(load);
    if (adit_job_is(load->layout->found, "decimal", ADIT_AUTOMATIC))
        remark_on_mark(load);
    adit_load_remark_on_last_row(load);
    g_ptr_array_set_size(notes, (int)load->builders->len);
    for (guint i = 0; i < load->builders->len && count < MOST_NOTED_COLUMNS; i++) {
        const AditColumn *column = load->columns->pdata[i];

        if (!column || adit_load_get(load, i)->place == SIZE_MAX ||
            adit_team_is_stopped(load->reading.team))
            continue;
        notes->pdata[i] = remark_on_column(load, adit_load_get(load, i), column);
        if (notes->pdata[i] && count++ < MOST_COLUMN_NOTICES)
            adit_layout_notice(load->layout, "%s", (const char *)notes->pdata[i]);
    }
    if (count > MOST_COLUMN_NOTICES)
        adit_layout_notice(load->layout,
                           count < MOST_NOTED_COLUMNS
                               ? _("In all, %s columns have such a warning.")
                               : _("In all, %s or more columns have such a warning."),
                           adit_format_count(count, ADIT_TEXT));
}
