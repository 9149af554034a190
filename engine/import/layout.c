/* Where a file's rows start, how they are written, and what their columns are called. */
#include "engine/import/layout.h"

#include "engine/base/error.h"

static void clear_heading(void *heading)
{
    g_free(((AditHeading *)heading)->name);
}

void adit_layout_free(AditLayout *layout)
{
    g_array_unref(layout->headings);
    adit_job_free(layout->found);
    g_ptr_array_unref(layout->notices);
    g_free(layout);
}

void adit_layout_notice(AditLayout *layout, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(layout->notices, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

AditHeading *adit_layout_get(const AditLayout *layout, size_t column)
{
    return &g_array_index(layout->headings, AditHeading, column);
}

AditHeading *adit_layout_add(AditLayout *layout, const char *name)
{
    g_array_append_vals(layout->headings, &(AditHeading){g_strdup(name)}, 1);
    return adit_layout_get(layout, layout->headings->len - 1);
}

void adit_layout_start_after(AditLayout *layout, const AditHead *head, const AditRecord *record)
{
    layout->start = head->offset + record->end;
    layout->line = record->end_line;
}

void adit_layout_take_header(AditLayout *layout, const AditHead *head, const AditRecord *header)
{
    for (size_t cell = 0; cell < header->count; cell++)
        adit_layout_add(layout, adit_head_get_text(head, header, cell));
    layout->has_header = TRUE;
    layout->first_line = header->line;
    adit_layout_start_after(layout, head, header);
}

static gboolean may_be(const AditLayout *layout, const char *format)
{
    return adit_job_is(layout->found, "format", ADIT_AUTOMATIC) ||
           adit_job_is(layout->found, "format", format);
}

static gboolean read_format(AditLayout *layout, AditHead *head, GError **error)
{
    static const struct {
        const char *key;
        gboolean (*read)(AditLayout *layout, const AditHead *head);
    } formats[] = {{"gct", adit_layout_read_gct},
                   {"lrn", adit_layout_read_lrn},
                   {"orange", adit_layout_read_orange},
                   {"text", adit_layout_read_text}};
    g_autoptr(GError) failure = NULL;

    if (may_be(layout, "arff") && adit_layout_read_arff(layout, head, &failure))
        return adit_job_set(layout->found, "format", "arff", NULL);
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }

    adit_dialect_find(head, layout->found, FALSE, 0);
    if (head->records->len == 0 && head->last > ADIT_SPLIT_NEEDS_MORE)
        return adit_split_explain(&head->splitter, head->last, error);
    if (head->records->len == 0)
        return adit_fail(error, ADIT_ERROR_DATA,
                         head->line > 1 ? _("Nothing follows the lines that are skipped.")
                                        : _("The file is empty."));
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (may_be(layout, formats[i].key) && formats[i].read(layout, head))
            return adit_job_set(layout->found, "format", formats[i].key, NULL) &&
                   adit_head_check_bytes(head, (size_t)(layout->start - head->offset), error);
    }
    return adit_fail(error, ADIT_ERROR_DATA,
                     _("The file does not start as one in the format “%s” does. Choose another "
                       "Format (--format)."),
                     adit_job_get_text(layout->found, "format"));
}

/* So that no length of comments hides the table. */
static gboolean pass_empty_stretches(AditHead *head, const AditJob *options, GError **error)
{
    for (;;) {
        adit_dialect_find(head, options, FALSE, 0);
        if (head->records->len > 2 || head->last != ADIT_SPLIT_NEEDS_MORE)
            return TRUE;

        const size_t passed = head->records->len ? head->splitter.bounds[0] : head->splitter.at;
        if (passed == 0)
            return TRUE;
        if (!adit_head_advance(head, passed, error))
            return FALSE;
    }
}

static size_t count_skipped(const AditJob *options)
{
    if (adit_job_is_set(options, "header-line") && !adit_job_explain_unused(options, "header-line"))
        return adit_job_get_size(options, "header-line") - 1;
    return adit_job_is_set(options, "skip") ? adit_job_get_size(options, "skip") : 0;
}

AditLayout *adit_layout_find(const AditFileText *text, const AditJob *options, GError **error)
{
    g_autoptr(AditLayout) layout = g_new(AditLayout, 1);
    g_auto(AditHead) head = {0};

    *layout = (AditLayout){.headings = g_array_new(FALSE, FALSE, sizeof(AditHeading)),
                           .labels = 1,
                           .found = adit_job_dup(options),
                           .notices = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(layout->headings, clear_heading);
    if (!adit_head_init(&head, text, count_skipped(options), error))
        return NULL;

    /* A series matrix of the Gene Expression Omnibus. */
    if (adit_job_is_default(options, "comment") &&
        (g_str_has_prefix(head.window.text, "!Series_") ||
         g_str_has_prefix(head.window.text, "!Sample_")))
        adit_job_set(layout->found, "comment", "!", NULL);
    if (!pass_empty_stretches(&head, layout->found, error) || !read_format(layout, &head, error))
        return NULL;

    AditDialect *dialect = &layout->dialect;
    *dialect = head.dialect;
    dialect->width = layout->headings->len;
    dialect->least_width = layout->has_header ? 1 : layout->kept;
    for (size_t column = 0; column < dialect->width; column++)
        dialect->least_width =
            *adit_layout_get(layout, column)->name ? column + 1 : dialect->least_width;
    adit_dialect_describe(dialect, layout->found);
    adit_job_set(layout->found, "header", layout->has_header ? ADIT_YES : ADIT_NO, NULL);
    if (layout->has_header)
        adit_job_set_number(layout->found, "header-line", (double)layout->first_line);
    return g_steal_pointer(&layout);
}
