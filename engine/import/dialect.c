/* Works out a file's separator and quotes, where the options leave them open. */
#include "engine/import/dialect.h"

/* Whether spaces part the cells, rather than the words of a single column of text. */
static gboolean suits_spaces(const AditHead *head, size_t width, size_t agreeing)
{
    const size_t records = head->records->len;

    if (head->dialect.is_aligned || head->quoted > 0)
        return TRUE;
    if (2 * agreeing < records && agreeing < 3)
        return FALSE;
    return (width > 2 && agreeing == records) ||
           (adit_head_count_numbers(head, adit_head_get(head, records - 1)) > 0 &&
            adit_head_count_numbers(head, adit_head_get(head, records / 2)) + (records < 3) > 0);
}

/* 2 for each line that is part of a record of this width, or 1 if that may be a comment; and 2 if
 * quotes enclose cells. A wrong dialect finds more records where it misses a quoted line break. */
static size_t rate_lines(const AditHead *head, size_t width)
{
    size_t rating = head->quoted > 0 ? 2 : 0;

    for (size_t i = 0; adit_head_get(head, i); i++) {
        const AditRecord *record = adit_head_get(head, i);
        if (record->count == width)
            rating += 2 * (record->end_line - record->line) -
                      (*adit_head_get_span(head, record, 0).text == '#');
    }
    return rating;
}

/* How well the head reads in its dialect, with a little more for a header that is a cell short,
 * and numbers to break a tie. 0 if it makes a single column. */
static size_t rate(const AditHead *head, size_t declared)
{
    const char separator = head->dialect.separator;
    size_t agreeing = 0;
    const size_t width = adit_head_find_width(head, &agreeing);
    size_t first = 0;

    if (declared > 0)
        return width == declared ? rate_lines(head, width) : 0;
    if (width < 2)
        return 0;
    while (adit_head_get(head, first)->count != width)
        first++;

    /* Under a name, these are more likely one column of decimals or of phrases. */
    const AditRecord *top = adit_head_get(head, first);
    const gboolean follows_one = first > 0 && adit_head_get(head, first - 1)->count == 1;
    if (separator != '\t' && follows_one && head->quoted == 0 &&
        (2 * agreeing < head->records->len - first || agreeing == 1 ||
         (width == 2 && separator != ';' && adit_head_count_numbers(head, top) > 0 &&
          adit_head_get_kind(head, top, 1) < ADIT_CELL_POINT &&
          adit_head_get_kind(head, top, 0) < ADIT_CELL_POINT)))
        return 0;
    if (separator == ' ' && !suits_spaces(head, width, agreeing))
        return 0;

    const size_t lines =
        rate_lines(head, width) + (first > 0 && adit_head_get(head, first - 1)->count + 1 == width);
    return 2 * lines +
           (adit_head_count_numbers(head, adit_head_get(head, head->records->len - 1)) > 1);
}

static AditDialect read_options(const AditJob *options, gboolean is_arff)
{
    const char *separator = adit_job_get_text(options, "separator");
    const char *comment = adit_job_get_text(options, "comment");
    AditDialect dialect = {adit_separator_parse(separator), g_str_equal(separator, "aligned"), '"',
                           is_arff};

    if (adit_job_is(options, "quotes", "none") || adit_job_is(options, "quotes", "single"))
        dialect.quote = adit_job_is(options, "quotes", "single") ? '\'' : '\0';
    dialect.has_escapes = adit_job_is(options, "quotes", "escaped");
    dialect.guesses_comments = g_str_equal(comment, ADIT_AUTOMATIC);
    if (!g_str_equal(comment, "none") && !(is_arff && dialect.guesses_comments))
        g_strlcpy(dialect.comment, dialect.guesses_comments ? "#" : comment,
                  sizeof dialect.comment);
    return dialect;
}

/* The share of records that the dialect splits at all. */
static gboolean splits_most(const AditHead *head)
{
    size_t count = 0;

    for (size_t i = 0; adit_head_get(head, i); i++)
        count += adit_head_get(head, i)->count > 1;
    return 2 * count > head->records->len;
}

static size_t try(AditHead *head, AditDialect *dialect, gboolean guesses_quotes, size_t width)
{
    adit_head_split(head, dialect);

    const size_t rating = rate(head, width);
    AditDialect other = *dialect;
    const size_t quoted = head->quoted;

    /* R puts a backslash before a quote within quotes. */
    if (guesses_quotes && memmem(head->window.text, head->window.length, "\\\"", 2)) {
        other.has_escapes = TRUE;
        adit_head_split(head, &other);
        if (head->last != ADIT_SPLIT_OPEN_QUOTE && head->quoted >= quoted &&
            rate(head, width) + (head->quoted > quoted) > rating) {
            *dialect = other;
            return rate(head, width);
        }
        other.has_escapes = FALSE;
    }
    if (!guesses_quotes || quoted > 0 || !memchr(head->window.text, '\'', head->window.length))
        return rating;

    /* Single quotes must enclose something, and an apostrophe must open nothing. */
    other.quote = '\'';
    adit_head_split(head, &other);
    if (head->quoted < 2 || head->last == ADIT_SPLIT_OPEN_QUOTE || rate(head, width) < rating)
        return rating;
    *dialect = other;
    return rate(head, width);
}

void adit_dialect_find(AditHead *head, const AditJob *options, gboolean is_arff, size_t width)
{
    /* The first wins a tie. */
    static const AditDialect candidates[] = {{'\t'}, {';'}, {'|'}, {','}, {' '}, {' ', TRUE}};
    const AditDialect given = read_options(options, is_arff);
    const gboolean guesses_quotes = !is_arff && adit_job_is(options, "quotes", ADIT_AUTOMATIC);
    AditDialect best = given;
    size_t best_rating = 0;

    if (given.separator)
        try(head, &best, guesses_quotes, width);
    else
        best.separator = is_arff ? ',' : '\t';
    for (size_t i = 0; !given.separator && i < G_N_ELEMENTS(candidates); i++) {
        AditDialect dialect = given;
        dialect.separator = candidates[i].separator;
        dialect.is_aligned = candidates[i].is_aligned;

        size_t rating = try(head, &dialect, guesses_quotes, width);
        if (rating > best_rating) {
            best = dialect;
            best_rating = rating;
        }
        /* Text seldom holds tabs, so a few ragged rows are a fault and no hint of another mark. */
        if ((dialect.separator == '\t' && rating > 0 && splits_most(head)) ||
            head->last == ADIT_SPLIT_MANY_CELLS) {
            best = dialect;
            break;
        }
    }
    adit_head_split(head, &best);
}

void adit_dialect_describe(const AditDialect *dialect, AditJob *found)
{
    const char *quotes = dialect->has_escapes    ? "escaped"
                         : dialect->quote == '"' ? "double"
                         : dialect->quote        ? "single"
                                                 : "none";

    adit_job_set(found, "separator",
                 dialect->is_aligned ? "aligned"
                                     : adit_separator_print(dialect->separator, ADIT_TEXT),
                 NULL);
    adit_job_set(found, "quotes", quotes, NULL);
}
