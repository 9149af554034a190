/* What a report of runs says, and in which order. */
#include "ui/dossier/content.h"

#include "engine/base/error.h"
#include "engine/run/job.h"
#include "ui/dossier/settings.h"

enum { MOST_ROWS = 200, MOST_EXTRA_ROWS = 40 };

static void free_section(void *data)
{
    g_autofree AditSection *section = data;

    g_free(section->heading);
    g_clear_pointer(&section->paragraphs, g_ptr_array_unref);
    g_clear_pointer(&section->table, adit_excerpt_free);
    g_free(section->note);
}

static void free_part(void *data)
{
    g_autofree AditPart *part = data;

    g_free(part->heading);
    g_free(part->byline);
    g_ptr_array_unref(part->sections);
}

static AditSection *add_section(AditPart *part, const char *heading)
{
    AditSection *section = g_new0(AditSection, 1);

    g_ptr_array_add(part->sections, section);
    section->number = part->number + part->sections->len;
    section->heading = adit_excerpt_text(heading, ADIT_EXCERPT_CELL);
    return section;
}

static AditSection *add_prose(AditPart *part, const char *heading, char *const *texts, size_t count)
{
    AditSection *section = add_section(part, heading);

    section->paragraphs = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(section->paragraphs, adit_excerpt_text(texts[i], ADIT_EXCERPT_PARAGRAPH));
    return section;
}

static void add_summary(AditPart *part, const GArray *summary)
{
    AditExcerpt *pairs = NULL;

    for (guint i = 0; i < summary->len; i++) {
        const AditSummaryItem *item = &g_array_index(summary, AditSummaryItem, i);
        if (!item->label)
            continue;
        if (!pairs)
            pairs = add_section(part, _("Summary"))->table = adit_excerpt_new_pairs(TRUE);
        adit_excerpt_add_pair(pairs, _(item->label), adit_summary_format(item, ADIT_TEXT));
    }
}

static char *describe_cut(const AditExcerpt *excerpt, const AditTable *table)
{
    const size_t shown = adit_excerpt_count_lines(excerpt) - 1;
    const size_t rows = adit_table_get_rows(table);
    const size_t columns = adit_table_get_column_count(table);
    g_autoptr(GString) note = g_string_new(NULL);

    if (shown < rows)
        g_string_append_printf(note, _("Only the first %s of %s rows are shown."),
                               adit_format_count(shown, ADIT_TEXT),
                               adit_format_count(rows, ADIT_TEXT));
    if (excerpt->columns < columns) {
        g_string_append(note, note->len > 0 ? " " : "");
        g_string_append_printf(note, _("Only the first %s of %s columns are shown."),
                               adit_format_count(excerpt->columns, ADIT_TEXT),
                               adit_format_count(columns, ADIT_TEXT));
    }
    return note->len > 0 ? g_strdup(note->str) : NULL;
}

static void add_tables(AditPart *part, const GArray *tables, gboolean leading)
{
    for (guint i = 0; i < tables->len; i++) {
        const AditReportTable *entry = &g_array_index(tables, AditReportTable, i);
        if ((entry->role == ADIT_TABLE_LEAD) != leading)
            continue;

        AditSection *section = add_section(part, _(entry->title));
        section->table = adit_excerpt_new(
            entry->shown, entry->role < ADIT_TABLE_EXTRA ? MOST_ROWS : MOST_EXTRA_ROWS);
        section->note = describe_cut(section->table, entry->shown);
    }
}

static AditPart *make_part(const AditChapter *chapter, guint number)
{
    const AditReport *report = chapter->report;
    const GPtrArray *warnings = report->warnings;
    g_autofree char *byline =
        g_strdup_printf("%s · %s", _(adit_job_get_method(report->job)->label), report->data_name);
    AditPart *part = g_new(AditPart, 1);

    *part = (AditPart){number, adit_excerpt_text(chapter->name, ADIT_EXCERPT_CELL),
                       adit_excerpt_text(byline, ADIT_EXCERPT_CELL),
                       g_ptr_array_new_with_free_func(free_section)};
    add_section(part, _("Settings"))->table = adit_report_list_settings(report);
    if (warnings->len > 0)
        add_prose(part, _("Warnings"), (char **)warnings->pdata, warnings->len)->warns = TRUE;
    if (report->verdict)
        add_prose(part, _("Verdict"), &report->verdict, 1);
    else
        add_summary(part, report->summary);

    add_tables(part, report->tables, TRUE);
    for (guint i = 0; i < report->figures->len; i++) {
        const AditFigure *figure = report->figures->pdata[i];
        add_section(part, figure->title)->figure = figure;
    }
    add_tables(part, report->tables, FALSE);
    return part;
}

AditContent *adit_content_new(const char *title, const AditChapter *chapters, size_t count)
{
    AditContent *content = g_new0(AditContent, 1);

    content->title = adit_excerpt_text(title, ADIT_EXCERPT_CELL);
    content->byline = g_strdup_printf(_("Made with Adit %s"), ADIT_VERSION);
    content->parts = g_ptr_array_new_with_free_func(free_part);
    for (size_t i = 0; i < count; i++) {
        AditPart *part = make_part(&chapters[i], content->headings);
        content->headings += 1 + part->sections->len;
        g_ptr_array_add(content->parts, part);
    }
    return content;
}

void adit_content_free(AditContent *content)
{
    g_free(content->title);
    g_free(content->byline);
    g_ptr_array_unref(content->parts);
    g_free(content);
}

gboolean adit_content_reach(const AditContent *content, const AditSection *section,
                            AditMonitor *monitor, GError **error)
{
    adit_monitor_advance(monitor, (double)section->number / content->headings);
    return !g_cancellable_set_error_if_cancelled(adit_monitor_get_cancellable(monitor), error);
}
