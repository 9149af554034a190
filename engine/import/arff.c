/* The layout of Weka's ARFF, in its dense form. */
#include "engine/base/error.h"
#include "engine/import/layout.h"

static const AditDialect arff = {.separator = ',', .quote = '"', .is_arff = TRUE};

/* The lines above the data, one after another. */
typedef struct {
    AditHead *head;
    size_t at; /* of the next, in the head's window */
    size_t number;
    GString *text; /* without the spaces around it */
} Lines;

/* Passes blank lines and comments. FALSE at the end, or with `error` set. */
static gboolean next_line(Lines *lines, gboolean may_read_on, GError **error)
{
    const AditWindow *window = &lines->head->window;

    while (lines->at < window->length || !(window->is_last || window->is_cut)) {
        const char *start = window->text + lines->at;
        const size_t length = strcspn(start, "\n\r");

        if (lines->at + length + 1 >= window->length && !window->is_last) {
            if (!may_read_on || lines->at == 0 || !adit_head_advance(lines->head, lines->at, error))
                return FALSE;
            lines->at = 0;
            continue;
        }
        lines->at = MIN(adit_pass_break(window->text, lines->at + length), window->length);
        lines->number++;
        g_string_append_len(g_string_truncate(lines->text, 0), start, (gssize)length);
        g_strstrip(lines->text->str);
        if (*lines->text->str && *lines->text->str != '%')
            return TRUE;
    }
    return FALSE;
}

/* What follows a keyword in any letter case, or NULL. */
static const char *pass_keyword(const char *text, const char *keyword)
{
    const size_t length = strlen(keyword);

    if (g_ascii_strncasecmp(text, keyword, length) != 0 || g_ascii_isalnum(text[length]))
        return NULL;
    return text + length + strspn(text + length, " \t");
}

static gboolean fail_at(const Lines *lines, const char *reason, GError **error)
{
    g_autofree char *shown = adit_excerpt(lines->text->str, strlen(lines->text->str));

    return adit_fail(error, ADIT_ERROR_DATA, _("Line %zu: “%s” %s"), lines->number, shown, reason);
}

static gboolean read_attribute(AditLayout *layout, const Lines *lines, const char *at,
                               GError **error)
{
    const char *end = at + strlen(at);
    AditSpan name = {at, strcspn(at, " \t{")};
    const char *type = at + name.length;

    if (adit_find_bad_byte(at, (size_t)(end - at)) < (size_t)(end - at))
        return adit_fail_at_bad_byte(at, (size_t)(end - at), lines->number, 1, error);
    if (layout->headings->len == ADIT_MOST_COLUMNS)
        return fail_at(lines, _("is beyond the limit of 1,000,000 columns."), error);
    if (adit_is_quote(&arff, *at)) {
        const char *close = adit_find_closing_quote(&arff, at, end);
        name = (AditSpan){at + 1, (size_t)(close - at - 1), *at};
        type = MIN(close + 1, end);
    }
    type += strspn(type, " \t");

    AditHeading *heading =
        adit_layout_add(layout, adit_span_decode(&arff, name, lines->head->buffer));
    if (pass_keyword(type, "numeric") || pass_keyword(type, "real") ||
        pass_keyword(type, "integer"))
        heading->type = ADIT_READ_NUMERIC;
    else if (*type == '{' || pass_keyword(type, "date"))
        heading->type = ADIT_READ_CATEGORICAL;
    else if (pass_keyword(type, "string"))
        heading->type = ADIT_READ_IDENTIFIER;
    else
        return fail_at(lines, _("is not a numeric, nominal, string or date attribute."), error);
    heading->role = *type == '{' ? ADIT_ROLE_CLASS : ADIT_ROLE_AUTOMATIC;
    return TRUE;
}

static gboolean start_data(AditLayout *layout, Lines *lines, GError **error)
{
    AditHead *head = lines->head;

    if (layout->headings->len == 0)
        return fail_at(lines, _("comes before any @attribute."), error);
    if (!adit_head_advance(head, lines->at, error))
        return FALSE;
    layout->has_header = TRUE;
    layout->start = head->offset;
    layout->line = head->line;
    layout->kept = layout->headings->len;

    /* As in Weka, the class is the last attribute. */
    for (size_t column = 0; column + 1 < layout->headings->len; column++)
        adit_layout_get(layout, column)->role = ADIT_ROLE_AUTOMATIC;

    g_autofree char *given = adit_job_print(layout->found, "missing-words");
    g_autofree char *words = g_strjoin(",", "?", given, NULL);
    adit_job_set(layout->found, "missing-words", words, NULL);
    if (adit_job_is_default(layout->found, "usual-missing"))
        adit_job_set(layout->found, "usual-missing", ADIT_NO, NULL);

    lines->at = 0;
    if (next_line(lines, FALSE, NULL) && *lines->text->str == '{')
        return fail_at(lines,
                       _("is a sparse row, and Adit reads dense ARFF. In Weka, apply the filter "
                         "SparseToNonSparse and save again."),
                       error);
    adit_dialect_find(head, layout->found, TRUE, layout->headings->len);
    return TRUE;
}

gboolean adit_layout_read_arff(AditLayout *layout, AditHead *head, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Lines lines = {head, 0, head->line - 1, text};

    if (!next_line(&lines, FALSE, NULL) || !pass_keyword(text->str, "@relation"))
        return FALSE;
    while (next_line(&lines, TRUE, error)) {
        const char *attribute = pass_keyword(text->str, "@attribute");

        if (pass_keyword(text->str, "@data"))
            return start_data(layout, &lines, error);
        if (!attribute)
            return fail_at(&lines, _("is neither @attribute nor @data."), error);
        layout->first_line = layout->first_line ? layout->first_line : lines.number;
        if (!read_attribute(layout, &lines, attribute, error))
            return FALSE;
    }
    return !*error && adit_fail(error, ADIT_ERROR_DATA, _("The ARFF file has no line @data."));
}
