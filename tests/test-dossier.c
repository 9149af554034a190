/* Reports as HTML and PDF, and tables for the clipboard. */
#include "engine/report/views.h"
#include "tests/command.h"
#include "ui/dossier/dossier.h"
#include "ui/figures/export.h"

#include <glib/gstdio.h>

static const char *const hostile[] = {"<script>alert(1)</script>", "\"><img src=x onerror=y>",
                                      "=1+1", "a&amp;b' %s%n", "</table><!--"};

/* What a reader of markup finds in it. */
typedef struct {
    GString *text; /* with | after each cell */
    GString *tags; /* each as <name> */
    GString *links;
    GHashTable *ids;
} Page;

static void page_clear(Page *page)
{
    g_string_free(page->text, TRUE);
    g_string_free(page->tags, TRUE);
    g_string_free(page->links, TRUE);
    g_hash_table_unref(page->ids);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

static void open_element(GMarkupParseContext *context, const char *tag, const char **names,
                         const char **values, void *data, GError **error)
{
    Page *page = data;

    g_string_append_printf(page->tags, "<%s>", tag);
    for (size_t i = 0; names[i]; i++) {
        g_assert_false(g_str_has_prefix(names[i], "on"));
        if (g_str_equal(names[i], "src"))
            g_assert_true(g_str_has_prefix(values[i], "data:image/png;base64,iVBOR"));
        if (g_str_equal(names[i], "href"))
            g_string_append(page->links, values[i]);
        if (g_str_equal(names[i], "id"))
            g_assert_true(g_hash_table_add(page->ids, g_strdup(values[i])));
    }
}

static void close_element(GMarkupParseContext *context, const char *tag, void *page, GError **error)
{
    if (g_str_equal(tag, "td") || g_str_equal(tag, "th"))
        g_string_append_c(((Page *)page)->text, '|');
}

static void add_text(GMarkupParseContext *context, const char *text, gsize length, void *page,
                     GError **error)
{
    g_string_append_len(((Page *)page)->text, text, (gssize)length);
}

/* Checks that it is well formed, runs nothing, and refers to nothing outside itself. */
static Page read_markup(const char *markup, gssize length)
{
    static const GMarkupParser parser = {open_element, close_element, add_text};
    Page page = {g_string_new(NULL), g_string_new(NULL), g_string_new(NULL),
                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &page, NULL);
    g_autoptr(GError) error = NULL;

    if (g_markup_parse_context_parse(context, markup, length, &error))
        g_markup_parse_context_end_parse(context, &error);
    g_assert_no_error(error);
    g_assert_null(strstr(page.tags->str, "<script>"));

    g_auto(GStrv) targets = g_strsplit(page.links->str, "#", -1);
    for (size_t i = 0; targets[i]; i++)
        g_assert_true(i == 0 ? !*targets[i] : g_hash_table_contains(page.ids, targets[i]));
    return page;
}

static size_t count_words(const char *text, const char *words)
{
    size_t count = 0;

    for (const char *at = text; (at = strstr(at, words)); at += strlen(words))
        count++;
    return count;
}

static char *save(const char *name, const char *title, const AditChapter *chapters, size_t count)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GError) error = NULL;
    char *path = scratch_path(name);

    adit_dossier_save(title, chapters, count, path, monitor, &error);
    g_assert_no_error(error);
    return path;
}

static Page read_html(const char *title, const AditChapter *chapters, size_t count)
{
    g_autofree char *path = save("report.html", title, chapters, count);
    g_autofree char *html = read_file(path);

    return read_markup(html, -1);
}

/* The text within the margins, with a form feed after each page. Without Poppler, skips the test
 * and gives NULL. */
static char *read_pdf(const char *title, const AditChapter *chapters, size_t count)
{
    g_autofree char *path = save("report.PDF", title, chapters, count);
    g_autoptr(GSubprocess) reader = g_subprocess_new(
        G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL, "pdftotext", "-raw",
        "-x", "45", "-y", "40", "-W", "505", "-H", "780", path, "-", NULL);
    g_autofree char *complaints = NULL;
    char *text = NULL;

    if (!reader) {
        g_test_skip("pdftotext is not installed");
        return NULL;
    }
    g_assert_true(g_subprocess_communicate_utf8(reader, NULL, NULL, &text, &complaints, NULL));
    g_assert_cmpstr(complaints, ==, "");
    return text;
}

static AditReport *run_on_iris(const AditMethod *method)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditJob) job = make_usual_job(method, method->learns ? "seed=4711" : "");

    return try_job(iris, job, 1, NULL);
}

static void check_mentions(const char *text, const AditReport *report)
{
    const AditMethod *method = adit_job_get_method(report->job);

    assert_contains(text, "Adit " ADIT_VERSION);
    assert_contains(text, method->label);
    assert_contains(text, "iris.tsv");
    if (method->learns)
        assert_contains(text, "4711");
    /* Once in the contents, and once as a heading. */
    for (guint i = 0; i < report->tables->len; i++) {
        const char *title = g_array_index(report->tables, AditReportTable, i).title;
        g_assert_cmpuint(count_words(text, title), >=, 2);
    }
}

static void test_holds_the_whole_run(const void *method)
{
    g_autoptr(AditReport) report = run_on_iris(method);
    g_auto(Page) page = read_html("Flowers", &(AditChapter){"First try", report}, 1);
    g_autofree char *pdf = read_pdf("Flowers", &(AditChapter){"First try", report}, 1);

    check_mentions(page.text->str, report);
    g_assert_cmpuint(count_words(page.tags->str, "<img>"), ==, report->figures->len);
    if (!pdf)
        return;
    check_mentions(pdf, report);
    for (guint i = 0; i < report->figures->len; i++)
        g_assert_cmpuint(count_words(pdf, ((AditFigure *)report->figures->pdata[i])->title), >=, 2);
}

/* A report of one table, whose cells are 100,000 + 100 × row + column. */
static AditReport *report_numbers(size_t rows, size_t columns)
{
    g_autoptr(AditJob) job = make_job("kmeans", "seed=7");
    AditReport *report = adit_report_new_bare("numbers", job);
    g_auto(Matrix) numbers = matrix_new(rows, columns);

    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++)
            matrix_row(&numbers, row)[column] = (double)(100000 + 100 * row + column);
    }

    g_autoptr(AditDataset) dataset = dataset_from_matrix(&numbers);
    adit_report_add_table(report, "numbers", "Numbers", ADIT_TABLE_MAIN,
                          adit_table_ref(dataset->table));
    return report;
}

static void check_cut(const char *text)
{
    assert_contains(text, "Only the first 200 of 5,000 rows");
    assert_contains(text, "Only the first 30 of 90 columns");
    g_assert_null(strstr(text, "120000"));
    g_assert_null(strstr(text, "100030"));
    /* A PDF repeats the first column beside each band of the others. */
    for (int cell = 0; cell < 200 * 30; cell += 7) {
        g_autofree char *number = g_strdup_printf("%d", 100000 + cell / 30 * 100 + cell % 30);
        g_assert_cmpuint(count_words(text, number), ==,
                         cell % 30 ? 1 : count_words(text, "Continued: ") + 1);
    }
}

static void test_long_and_wide_table(void)
{
    g_autoptr(AditReport) report = report_numbers(5000, 90);
    g_auto(Page) page = read_html("Title", &(AditChapter){"Run", report}, 1);
    g_autofree char *pdf = read_pdf("Title", &(AditChapter){"Run", report}, 1);
    g_auto(GStrv) sheets = g_strsplit(pdf ? pdf : "", "\f", -1);

    check_cut(page.text->str);
    assert_contains(page.text->str, "|119929|\n");
    g_assert_cmpuint(count_words(page.text->str, "v1|"), ==, 1);
    if (pdf)
        check_cut(pdf);
    for (guint i = 1; i + 1 < g_strv_length(sheets); i++)
        assert_contains(sheets[i], "v1 ");
}

static void test_runs_follow_each_other(void)
{
    g_autoptr(AditReport) first = report_numbers(1, 1);
    g_autoptr(AditReport) second = report_numbers(2, 2);
    const AditChapter chapters[] = {{"Earlier", first}, {"Later", second}};
    g_auto(Page) page = read_html("Both", chapters, 2);
    g_autofree char *pdf = read_pdf("Both", chapters, 2);
    const char *later = g_strrstr(page.text->str, "Later");

    g_assert_cmpuint(count_words(page.text->str, "Seed|7|"), ==, 2);
    assert_contains(later, "v1|v2|\n100000|100001|\n100100|100101|\n");
    g_assert_null(strstr(later, "Earlier"));
    if (!pdf)
        return;
    assert_contains(pdf, "Later 2\n");
    assert_contains(pdf, "Page 1 of 2\n\fLater\n");
}

/* The first four of the hostile names are inputs, and all are classes. */
static AditDataset *make_hostile_dataset(void)
{
    g_auto(Matrix) rows = make_rows(60, 4, 3);
    g_autoptr(GPtrArray) columns = adit_columns_new();
    const char *classes[60];

    for (size_t column = 0; column < rows.columns; column++) {
        double *values = g_new(double, rows.rows);
        for (size_t row = 0; row < rows.rows; row++) {
            values[row] = matrix_row(&rows, row)[column];
            classes[row] = hostile[row % G_N_ELEMENTS(hostile)];
        }
        g_ptr_array_add(columns, adit_column_new_numeric(hostile[column], values, rows.rows));
    }
    g_ptr_array_add(columns, adit_column_new_text("class", classes, rows.rows));

    g_autoptr(AditTable) table = adit_table_new(g_steal_pointer(&columns));
    g_autofree char *tsv = adit_table_to_tsv_for(table, ADIT_TSV_FOR_IMPORT);
    return import_text(tsv, NULL);
}

static void test_hostile_names_stay_text(void)
{
    g_autoptr(AditDataset) dataset = make_hostile_dataset();
    g_autoptr(AditReport) report = run_method("lda", dataset, "target=class");
    g_autofree char *title = g_strconcat("</title>\xff\x01", hostile[0], NULL);

    adit_report_warn(report, "Warned of %s", hostile[1]);
    g_auto(Page) page = read_html(title, &(AditChapter){"') /JS <b>run</b>\\", report}, 1);
    g_autofree char *pdf = read_pdf(title, &(AditChapter){"') /JS <b>run</b>\\", report}, 1);

    g_assert_cmpuint(count_words(page.tags->str, "<img>"), ==, report->figures->len);
    for (const char **text = (const char *[]){page.text->str, pdf, NULL}; *text; text++) {
        for (size_t i = 0; i < G_N_ELEMENTS(hostile); i++)
            assert_contains(*text, hostile[i]);
        assert_contains(*text, "</title>");
        assert_contains(*text, "') /JS <b>run</b>\\");
        assert_contains(*text, "Warned of \"><img");
    }
    /* An SVG drawing holds the outlines of its letters. */
    for (guint i = 0; i < report->figures->len; i++) {
        g_autoptr(GBytes) svg = adit_export_render(report->figures->pdata[i],
                                                   &(AditExport){ADIT_FORMAT_SVG, 760, 660}, NULL);
        g_auto(Page) drawing =
            read_markup(g_bytes_get_data(svg, NULL), (gssize)g_bytes_get_size(svg));
        g_assert_null(strstr(drawing.tags->str, "<img>"));
    }
}

static void test_endless_names_are_shortened(void)
{
    g_autoptr(AditReport) report = report_numbers(1, 1);
    g_autofree char *name = g_strnfill(100000, 'W');
    GPtrArray *columns = adit_columns_new();

    for (int i = 0; i < 3; i++)
        g_ptr_array_add(columns, adit_column_new_text(name + i, (const char *[]){name, "end"}, 2));
    adit_report_add_table(report, "names", "Names", ADIT_TABLE_MAIN, adit_table_new(columns));
    adit_report_warn(report, "%s", name);

    g_auto(Page) page = read_html(name, &(AditChapter){name, report}, 1);
    g_autofree char *pdf = read_pdf(name, &(AditChapter){name, report}, 1);
    g_assert_cmpuint(page.text->len, <, 10000);
    assert_contains(page.text->str, "W…|\nend|end|end|");
    if (!pdf)
        return;
    assert_contains(pdf, "end end end");
    g_assert_cmpuint(count_words(pdf, "\f"), <=, 4);
}

static void test_table_for_the_clipboard(void)
{
    const double numbers[] = {0.1 + 0.2, NAN, -2, INFINITY};
    GPtrArray *columns = adit_columns_new();

    g_ptr_array_add(columns, adit_column_new_text("@name", hostile, 4));
    g_ptr_array_add(columns, adit_column_new_numeric("<é>", g_memdup2(numbers, sizeof numbers), 4));

    g_autoptr(AditTable) table = adit_table_new(columns);
    g_autofree char *whole = adit_table_to_html(table, NULL, 3, TRUE);
    g_autofree char *part = adit_table_to_html(table, (const uint32_t[]){3, 2}, 2, FALSE);
    g_auto(Page) all = read_markup(whole, -1);
    g_auto(Page) some = read_markup(part, -1);

    g_assert_cmpstr(g_strstrip(all.text->str), ==,
                    "'@name|<é>|\n<script>alert(1)</script>|0.30000000000000004|\n"
                    "\"><img src=x onerror=y>||\n'=1+1|-2|");
    g_assert_cmpstr(g_strstrip(some.text->str), ==, "a&amp;b' %s%n|Inf|\n'=1+1|-2|");
    assert_contains(whole, "charset=utf-8");
    assert_contains(whole, "sdval=\"-2\" sdnum=\"1033;0;0\"");
    assert_contains(whole, "sdnum=\"1033;0;0.00000000000000000\"");
    g_assert_cmpuint(count_words(whole, "sdval="), ==, 2);
    g_assert_cmpuint(count_words(whole, "mso-number-format"), ==, 5);
}

static void *cancel_under_way(void *monitor)
{
    while (adit_monitor_get_progress(monitor).passes_done == 0)
        g_usleep(100);
    adit_monitor_cancel(monitor);
    return NULL;
}

static void test_cancel_keeps_the_old_file(const void *name)
{
    g_autoptr(AditReport) report = run_on_iris(adit_methods_find("som"));
    g_autofree char *path = write_file(name, "old", -1);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GError) error = NULL;
    AditChapter chapters[200];

    for (size_t i = 0; i < G_N_ELEMENTS(chapters); i++)
        chapters[i] = (AditChapter){"Map", report};

    GThread *thread = g_thread_new("cancel", cancel_under_way, monitor);
    g_assert_false(
        adit_dossier_save("Maps", chapters, G_N_ELEMENTS(chapters), path, monitor, &error));
    g_thread_join(thread);

    g_autofree char *text = read_file(path);
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_assert_cmpfloat(adit_monitor_get_progress(monitor).passes_done, <, 0.9);
    g_assert_cmpstr(text, ==, "old");
}

static void test_unwritable_paths(void)
{
    static const char *const cases[][2] = {{"absent/report.html", "No such file"},
                                           {"data.html/report.pdf", "Not a directory"},
                                           {"folder.pdf", "Is a directory"},
                                           {"data.html", "holds the data"}};
    g_autofree char *data = write_file("data.html", "a\tb\n1\t2\n3\t5\n", -1);
    g_autofree char *folder = scratch_path("folder.pdf");
    g_autoptr(AditDataset) dataset = import_path(data, NULL);
    g_autoptr(AditReport) report = run_method("describe", dataset, "threads=1");
    g_autoptr(AditMonitor) monitor = adit_monitor_new();

    g_assert_cmpint(g_mkdir(folder, 0700), ==, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = scratch_path(cases[i][0]);
        g_autoptr(GError) error = NULL;
        g_assert_false(adit_dossier_save("", &(AditChapter){"", report}, 1, path, monitor, &error));
        g_assert_error(error, ADIT_ERROR, ADIT_ERROR_OUTPUT);
        assert_contains(error->message, cases[i][0]);
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_flag_saves_a_report(void)
{
    g_auto(Outcome) outcome = run_cli("lda iris.tsv --target Species --separator tab --fill median "
                                      "--folds 5 --seed 42 --report new/iris.html");
    g_autofree char *path = scratch_path("new/iris.html");
    g_autofree char *html = read_file(path);
    g_auto(Page) page = read_markup(html, -1);

    g_assert_cmpint(outcome.status, ==, 0);
    assert_contains(outcome.output, "iris.tsv");
    assert_contains(page.text->str, "Import: Separator|Tab|");
    assert_contains(page.text->str, "Step 1: Fill gaps|");
    assert_contains(page.text->str, "Folds|5|");
    assert_contains(page.text->str, "Seed|42|");
}

/* The table is missing too, so these are found before anything is read. */
static void test_flag_is_checked_first(void)
{
    g_auto(Outcome) suffix = run_cli("som absent.tsv --report map.docx");
    g_auto(Outcome) folder = run_cli("som absent.tsv --report iris.tsv/map.pdf");
    g_auto(Outcome) batch = run_cli("som absent.tsv --report map.pdf --export-job job");

    g_assert_cmpint(suffix.status, ==, 2);
    assert_contains(suffix.errors, ".html or .pdf");
    g_assert_cmpint(folder.status, ==, 1);
    assert_contains(folder.errors, "Cannot write in the folder");
    g_assert_cmpint(batch.status, ==, 2);
    assert_contains(batch.errors, "--report");
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    for (size_t i = 0; adit_methods_get(i); i++) {
        g_autofree char *path = g_strconcat("/dossier/whole-run/", adit_methods_get(i)->id, NULL);
        g_test_add_data_func(path, adit_methods_get(i), test_holds_the_whole_run);
    }
    g_test_add_func("/dossier/long-and-wide-table", test_long_and_wide_table);
    g_test_add_func("/dossier/several-runs", test_runs_follow_each_other);
    g_test_add_func("/dossier/hostile-names", test_hostile_names_stay_text);
    g_test_add_func("/dossier/endless-names", test_endless_names_are_shortened);
    g_test_add_func("/dossier/clipboard", test_table_for_the_clipboard);
    g_test_add_data_func("/dossier/cancel/html", "old.html", test_cancel_keeps_the_old_file);
    g_test_add_data_func("/dossier/cancel/pdf", "old.pdf", test_cancel_keeps_the_old_file);
    g_test_add_func("/dossier/unwritable-paths", test_unwritable_paths);
    g_test_add_func("/dossier/flag/saves", test_flag_saves_a_report);
    g_test_add_func("/dossier/flag/checked-first", test_flag_is_checked_first);
    return g_test_run();
}
