/* Works the real window through its actions, and prints as JSON the longest time for which the main
 * thread was not free in each phase, and the memory around a hundred runs.
 *
 * bench-window STARTED [TABLE FOLDER], where STARTED is the launch on the monotonic clock. */
#include "tests/support.h"
#include "ui/application.h"
#include "ui/lasso.h"
#include "ui/window-private.h"

#include <stdio.h>

enum { RUNS = 100, HEARTBEAT_MILLISECONDS = 2 };

static AditWindow *window;
static double last_beat;
static double longest;

static gboolean beat(void *data)
{
    longest = fmax(longest, adit_now() - last_beat);
    last_beat = adit_now();
    return G_SOURCE_CONTINUE;
}

/* Until all is done, and then for long enough to draw it. */
static void settle(double seconds)
{
    for (double busy = adit_now(); adit_now() - busy < seconds;) {
        g_main_context_iteration(NULL, TRUE);
        if (adit_workbench_is_busy(window->workbench) || adit_exporter_is_busy(window->exporter) ||
            window->saving.is_saving || window->copying.is_writing)
            busy = adit_now();
    }
}

static void end_phase(const char *name)
{
    settle(1.5);
    printf("\"%s\": %.4f, ", name, longest);
    longest = 0;
}

static void act(const char *action)
{
    g_assert_true(g_action_group_get_action_enabled(G_ACTION_GROUP(window), action));
    g_action_group_activate_action(G_ACTION_GROUP(window), action, NULL);
}

static void run(const char *method, const char *settings)
{
    g_autoptr(AditJob) job = make_job(method, settings);

    adit_window_show_job(window, job);
    act("run");
    settle(0.1);
    g_assert_true(adit_job_get_method(adit_results_get_report(window->results)->job) ==
                  adit_job_get_method(job));
}

/* A wide circle, around about half of the map. Returns the seconds until the rows are selected. */
static double lasso(double centre, GdkModifierType keys)
{
    const AditLink link =
        adit_selector_link(window->selector, adit_results_get_record(window->results));
    const guint parts = adit_selector_get_parts(window->selector)->len;
    const double started = adit_now();
    GArray *outline = g_array_new(FALSE, FALSE, sizeof(AditPoint));

    for (int i = 0; i < 300; i++)
        adit_points_add(outline, centre + 1000 * cos(i * G_PI / 150),
                        300 + 1000 * sin(i * G_PI / 150), 0);
    adit_lasso_select(window->selector, adit_results_get_item(window->results)->figure,
                      &(AditSheet){700, 600}, &link, outline, keys);
    while (adit_selector_get_parts(window->selector)->len == parts) {
        g_assert_cmpfloat(adit_now() - started, <, 10);
        g_main_context_iteration(NULL, TRUE);
    }
    return adit_now() - started;
}

static void select_rows(void)
{
    const double first = lasso(300 - 1000, 0);
    const double seconds = fmax(first, lasso(1000 + 450, GDK_SHIFT_MASK));

    printf("\"lasso\": %.4f, \"selected\": %zu, ", seconds,
           adit_selector_get_rows(window->selector)->count);
    settle(0.5);
    adit_selector_pick(window->selector, adit_selector_get_parts(window->selector)->pdata[1],
                       GDK_CONTROL_MASK);
    g_action_group_activate_action(G_ACTION_GROUP(window), "tab", g_variant_new_string("data"));
    settle(0.5);
    act("explain");
    settle(0.5);
    act("drop-selected");
    settle(0.5);
    act("undo");
    end_phase("selecting");
}

static void export_all(const char *folder)
{
    const GPtrArray *runs = adit_runs_get_records(window->runs);
    GPtrArray *records = adit_records_new();

    for (guint i = 0; i < runs->len; i++)
        g_ptr_array_add(records, adit_record_ref(runs->pdata[i]));

    const AditExportOrder orders[] = {
        {.table = adit_table_ref(adit_preparation_get_dataset(window->preparation)->table),
         .path = g_build_filename(folder, "data.tsv", NULL)},
        {.report = adit_report_ref(((AditRecord *)runs->pdata[0])->report),
         .export = adit_export_get_defaults(),
         .path = g_build_filename(folder, "results", NULL)},
        {.records = records,
         .title = g_strdup("Runs"),
         .path = g_build_filename(folder, "runs.pdf", NULL)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
        AditExportOrder order = orders[i];
        adit_exporter_start(window->exporter, &order);
        settle(0.2);
    }
    window->saving.path = g_build_filename(folder, "project.adit", NULL);
    g_action_group_change_action_state(G_ACTION_GROUP(window), "hold-data",
                                       g_variant_new_boolean(TRUE));
    act("save");
    settle(0.1);
    g_action_group_change_action_state(G_ACTION_GROUP(window), "hold-data",
                                       g_variant_new_boolean(FALSE));
    end_phase("exporting");
}

static void run_and_delete(int count)
{
    for (int i = 0; i < count; i++)
        run("lda", "");
    if (count > 1)
        printf("\"memory_with_runs\": %.1f, ", read_status("VmRSS:"));
    for (int i = 0; i < count; i++) {
        act("delete-run");
        settle(0.05);
    }
    settle(3);
}

static void work(const char *table, const char *folder)
{
    g_autoptr(GFile) file = g_file_new_for_path(table);

    last_beat = adit_now();
    g_timeout_add(HEARTBEAT_MILLISECONDS, beat, NULL);
    adit_window_open(window, file);
    end_phase("importing");
    run("kmeans", "clusters=8 restarts=1 iterations=10");
    run("lda", "");
    run("som", "width=20 height=20 epochs=5");
    end_phase("running");
    select_rows();
    export_all(folder);
    run_and_delete(1);
    printf("\"memory_before\": %.1f, ", read_status("VmRSS:"));
    run_and_delete(RUNS);
    printf("\"memory_after\": %.1f, ", read_status("VmRSS:"));
    end_phase("repeating");
}

static void on_painted(GdkFrameClock *clock, double *painted)
{
    *painted = *painted > 0 ? *painted : adit_now();
}

int main(int argc, char **argv)
{
    static double painted;

    adit_init_locale();

    g_autoptr(AdwApplication) application = adit_application_new();
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
    g_application_activate(G_APPLICATION(application));
    window = ADIT_WINDOW(gtk_application_get_active_window(GTK_APPLICATION(application)));
    g_signal_connect(gtk_widget_get_frame_clock(GTK_WIDGET(window)), "after-paint",
                     G_CALLBACK(on_painted), &painted);
    while (painted == 0)
        g_main_context_iteration(NULL, TRUE);
    printf("{");
    if (argc == 4)
        work(argv[2], argv[3]);
    printf("\"shown\": %.4f}\n", painted - g_ascii_strtod(argv[1], NULL));
    window->saving.may_close = TRUE;
    gtk_window_close(GTK_WINDOW(window));
    return 0;
}
