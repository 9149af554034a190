/* The real window, on a display of its own. */
#include "engine/report/views.h"
#include "tests/driver.h"
#include "tests/picture.h"
#include "tests/worker.h"

static Picture *save_figure(const char *name)
{
    g_autofree char *path = scratch_path(name);
    g_autofree char *saved = g_strconcat("^Saved .", name, NULL);

    driver_press("^Save…");
    driver_choose_file("^Save Figure$", path);
    driver_expect_label(saved);
    return picture_read(path);
}

static void test_from_a_file_to_a_png(void)
{
    g_autofree char *path = sample_path("shuttle.tsv");
    g_autoptr(AditDataset) shuttle = import_path(path, NULL);
    g_autoptr(AditReport) report = run_som(shuttle, "target=Class epochs=40");
    g_autoptr(Picture) expected = picture_of_figure(
        get_figure(report, "umatrix"), &(AditExport){ADIT_FORMAT_PNG, 1140, 990, TRUE});

    driver_start(NULL);
    driver_open(path);
    driver_expect_label("^43,500 rows, 10 columns · ");
    driver_press("^Import( Import)?$");
    driver_expect_label("^43,500 rows, 10 columns$");
    driver_expect_label("^9 of 9$");
    driver_press("^Get number of cores");
    driver_expect_label("^Found \\d+ physical core");
    driver_fill("^Epochs", "40");
    driver_press("^Run( Run)?$");
    driver_expect_label("^Exec. time: \\d");
    driver_expect_label("^1  Map 30 × 30$");

    driver_point("Adit$", ATSPI_ROLE_IMAGE, "^U-Matrix$", FALSE);
    driver_expect_label("(?s)\\nhits\\n.*\\nV9$");

    driver_press("^Export Figure…");
    g_autoptr(Picture) framed = save_figure("framed.png");
    Tones cells = picture_measure(framed, &(AditBox){200, 150, 650, 700});
    g_assert_cmpint(cairo_image_surface_get_width(framed), ==, 1140);
    g_assert_cmpfloat(picture_measure(framed, &(AditBox){0, 0, 10, 990}).mean, >, 0.999);
    g_assert_cmpfloat(picture_measure(framed, &(AditBox){60, 20, 300, 40}).mean, <, 0.99);
    g_assert_cmpfloat_with_epsilon(cells.mean, 0.35, 0.15);
    g_assert_cmpfloat(cells.light, >, 0.001);

    driver_press("^Export Figure…");
    driver_key("^Export Figure$", "alt+b");
    g_autoptr(Picture) bare = save_figure("bare.png");
    assert_same_picture(bare, expected);
    driver_close();
}

static void dismiss_message(const char *pattern)
{
    driver_expect_label(pattern);
    driver_press("^_Close");
}

static void test_failures_leave_everything_as_it_was(void)
{
    g_autofree char *ragged = write_file("<b>&.tsv", "a\tb\n1\t2\n3\n", -1);

    driver_start(NULL);
    driver_press("^Iris");
    driver_expect_label("^150 rows, 5 columns$");
    driver_press("^Run( Run)?$");
    driver_expect_label("^1  Map 24 × 24$");

    driver_fill("^Width", "many");
    driver_press("^Run( Run)?$");
    dismiss_message("^Width: .many. is not a whole number");
    driver_fill("^Width", "900000");
    driver_press("^Run( Run)?$");
    dismiss_message("too large: it needs about");
    driver_open(ragged);
    driver_expect_label("^<b>&.tsv: Line 3 has 1 cell");
    driver_key("^Import <b>&", "Escape");

    driver_fill("^Width", " 5 ");
    driver_press("^Run( Run)?$");
    driver_expect_label("^2  Map 5 × 5$");
    driver_expect_label("^1  Map 24 × 24$");
    driver_expect_label("^150 rows, 5 columns$");
    driver_close();
}

static void test_exports_replace_nothing_unasked(void)
{
    g_autofree char *earlier = write_file("map.png", "an earlier figure", -1);
    g_autofree char *folder = g_path_get_dirname(earlier);
    g_autofree char *taken = scratch_path("map");
    g_autofree char *misnamed = scratch_path("map.jpg");
    g_autofree char *codebook = scratch_path("iris-som-2/codebook.tsv");

    driver_start(NULL);
    driver_press("^Iris");
    driver_expect_label("^150 rows, 5 columns$");
    driver_press("^Run( Run)?$");
    driver_expect_label("^1  Map");

    driver_press("^Export Figure…");
    driver_key("^Export Figure$", "Return");
    driver_choose_file("^Save Figure$", taken);
    dismiss_message("^.map.png. exists");
    g_autofree char *kept = read_file(earlier);
    g_assert_cmpstr(kept, ==, "an earlier figure");

    driver_press("^Export Figure…");
    driver_press("^Save…");
    driver_choose_file("^Save Figure$", misnamed);
    driver_expect_label("^Saved .map.jpg.png");

    for (int i = 1; i <= 2; i++) {
        g_autofree char *saved = g_strdup_printf("^Results saved in .iris-som-%d", i);
        driver_key("Adit$", "ctrl+shift+e");
        driver_choose_file("^Choose Where", folder);
        driver_expect_label(saved);
    }
    g_assert_true(g_file_test(codebook, G_FILE_TEST_IS_REGULAR));
    driver_close();
}

static void start_endless_run(void)
{
    driver_fill("^Epochs", "1000000");
    driver_press("^Run( Run)?$");
    driver_expect_label("^Epoch [\\d,]+ of 1,000,000$");
    driver_expect_label("^Running…$");
    driver_expect(ATSPI_ROLE_IMAGE, "^U-Matrix$");
}

static void test_cancel_and_close_during_a_run(void)
{
    g_autofree char *path = sample_path("shuttle.tsv");

    driver_start(path);
    driver_expect_label("^43,500 rows");
    start_endless_run();
    driver_key("Adit$", "Escape");
    driver_expect_label("^Cancelled$");
    driver_expect_label("^No Results Yet$");
    start_endless_run();
    driver_close();
}

static void test_wide_table_and_recent_files(void)
{
    g_auto(Matrix) rows = matrix_new(56, 12625);

    rows.values[rows.rows * rows.columns - 1] = 42.5;
    g_autofree char *path = write_matrix("wide_table.tsv", &rows);
    driver_start(path);
    driver_expect_label("^12,625 of 12,625$");
    driver_point("Adit$", ATSPI_ROLE_TABLE, "^Data table$", TRUE);
    driver_key("Adit$", "ctrl+End");
    driver_expect_label("^Row 56, v12625 \\(numeric\\): 42.5$");
    driver_close();

    driver_start(NULL);
    driver_press("^wide_table.tsv");
    driver_press("^Import( Import)?$");
    driver_expect_label("^56 rows, 12,625 columns$");
    driver_close();
}

static void test_from_a_generated_table_to_predictions(void)
{
    g_autofree char *table = scratch_path("functions.tsv");
    g_autofree char *rows = scratch_path("rows.tsv");
    g_autofree char *other = write_file("new.tsv", "v2\tv1\n0\t1\nNA\t2\n", -1);
    g_autoptr(AditDataset) waves = generate("rows=300");
    g_autoptr(AditReport) report =
        run_method("lda", waves, "target=class priors=c1=0.5,c2=0.25,c3=0.25");
    g_autofree char *waves_text = adit_table_to_tsv(waves->table);
    g_autofree char *same = write_file("waves.tsv", waves_text, -1);

    driver_start(NULL);
    driver_press("^Generate a Table…");
    driver_expect_label("^Noise columns$");
    driver_fill("^Rows", "300");
    driver_press("^_Generate");
    driver_expect_label("^300 rows, 22 columns$");

    driver_choose("Adit$", "^Method", "Down");
    driver_point("Adit$", ATSPI_ROLE_PUSH_BUTTON, "^Priors", TRUE);
    driver_fill("^c1", "0.5");
    driver_fill("^c2", "0.25");
    driver_fill("^c3", "0.25");
    driver_key(NULL, "Escape");
    driver_press("^Run( Run)?$");
    driver_expect_label("^1  Linear analysis$");
    driver_expect_label("^Fit in .*, with .*B$");

    driver_point("Adit$", ATSPI_ROLE_TABLE, "^Discriminant functions$", TRUE);
    driver_key("Adit$", "ctrl+Home");
    driver_key("Adit$", "Right");
    driver_key("Adit$", "s");
    driver_expect_label("^Row 22, c1: ");
    driver_press("^Export Table…");
    driver_choose_file("^Save Table$", table);
    driver_expect_label("^Saved .functions.tsv");
    g_autoptr(AditDataset) sorted = import_path(table, NULL);
    g_assert_cmpfloat_with_epsilon(get_cell(sorted->table, "c1", 0),
                                   get_cell(get_table(report, "functions"), "c1", 21), 1e-12);
    for (size_t row = 1; row < 22; row++)
        g_assert_cmpfloat(get_cell(sorted->table, "c1", row), >,
                          get_cell(sorted->table, "c1", row - 1));

    driver_press("^Apply to…");
    driver_choose_file("^Apply the Model To$", other);
    driver_press("^Apply( Apply)?$");
    dismiss_message("^new.tsv lacks the columns .v3.");
    driver_press("^Apply to…");
    driver_choose_file("^Apply the Model To$", same);
    driver_press("^Apply( Apply)?$");
    driver_expect_label("^2  Applied: Linear");
    driver_press("^Export Table…");
    driver_choose_file("^Save Table$", rows);
    driver_expect_label("^Saved .rows.tsv");
    g_autoptr(AditDataset) predicted = import_path(rows, NULL);
    g_autoptr(AditTable) expected = adit_report_dup_rows(report);
    g_assert_cmpfloat_with_epsilon(get_cell(predicted->table, "p_c2", 299),
                                   get_cell(expected, "p_c2", 299), 1e-12);
    driver_close();
}

static void test_clusters_on_a_device(void)
{
    wrap_worker("[ -e doomed ] && kill -KILL $$; exec \"$WORKER\"");
    driver_start(NULL);
    driver_press("^Wine");
    driver_expect_label("^178 rows, 14 columns$");
    for (int i = 0; i < 3; i++)
        driver_choose("Adit$", "^Method", "Down");
    driver_press("^Run( Run)?$");
    driver_expect_label("^1  k-means, 3 clusters$");
    driver_expect_label("^0.8975$");
    driver_expect_label("^Elbow chart$");

    driver_choose("Adit$", "^Run on", "Down");
    driver_expect_label("^CPU, .*, Portable Computing Language$");
    driver_fill("^Clusters", "4");
    driver_press("^Run( Run)?$");
    driver_expect_label("^2  k-means, 4 clusters$");
    driver_expect_label("^The fit on .* compiling .* transfer .* kernels .* host ");

    g_free(write_file("doomed", "", -1));
    driver_press("^Run( Run)?$");
    dismiss_message("^The worker process has ended unexpectedly, by signal 9");
    driver_expect_label("^2  k-means, 4 clusters$");
    driver_close();
}

static void test_two_ranks_and_a_speed_up_chart(void)
{
    g_autofree char *result = fixture_path("result-1.aditresult");

    driver_start(result);
    driver_expect_label("^Exec. time: .* on 2 ranks × 1 thread$");
    driver_key("Adit$", "ctrl+r");
    driver_close();

    driver_start(NULL);
    driver_press("^Iris");
    driver_expect_label("^150 rows, 5 columns$");
    driver_choose("Adit$", "^Run on", "End");
    driver_fill("^Name", "<b>pair");
    driver_fill("^Ranks", "2");
    driver_press("^_?Test Connection");
    driver_expect_label("^[0-9]+ cores?, .* Adit " ADIT_VERSION);
    driver_press("^_?Save(?!.*project)");
    driver_expect_label("^2 ranks on this computer$");
    driver_press("^Run( Run)?$");
    driver_expect_label("^Exec. time: .* on 2 ranks × ");
    driver_expect_label("^Time of each rank$");

    driver_point("Adit$", ATSPI_ROLE_LABEL, "^Timing$", TRUE);
    driver_choose("Adit$", "^Vary", "Down");
    driver_fill("^Workers", "2");
    driver_fill("^Repeats", "1");
    driver_press("^Start _?Study");
    driver_expect_label("^Recommended: .* The results agree");
    driver_press("^Export Figure…");

    g_autoptr(Picture) chart = save_figure("speedup.png");
    g_assert_cmpfloat(picture_measure(chart, &(AditBox){100, 100, 700, 700}).mean, <, 0.999);
    driver_press("^_?Use This Setting");
    driver_expect_label("^The next run will use the recommended setting$");
    driver_close();
}

static void test_planted_biclusters(void)
{
    driver_start(NULL);
    driver_press("^Planted genes \\(synthetic\\)");
    driver_expect_label("^60 rows, 402 columns$");
    driver_press("^Run( Run)?$");
    driver_expect_label("^1  3 biclusters$");
    driver_expect_label("^Biclusters and classes$");
    driver_expect_label("^0.5195$");

    for (int i = 0; i < 3; i++)
        driver_choose("Adit$", "^Run on", "Down");
    driver_point("Adit$", ATSPI_ROLE_LABEL, "^More options$", TRUE);
    driver_fill("^Stop after", "8");
    driver_press("^Run( Run)?$");
    driver_expect_label("^Exec. time: .* on Parallella \\(emulated\\)$");
    driver_point("Adit$", ATSPI_ROLE_LABEL, "^Timing$", TRUE);
    driver_choose("Adit$", "^Vary", "End");
    driver_press("^Start _?Study");
    driver_expect_label("^Fastest by the estimate: Batch, direct. No board has run");
    driver_close();
}

static void test_stop_and_keep_a_network(void)
{
    driver_start(NULL);
    driver_press("^Wine");
    driver_expect_label("^178 rows, 14 columns$");
    for (int i = 0; i < 4; i++)
        driver_choose("Adit$", "^Method", "Down");
    driver_fill("^Hidden layers", "20,10");
    driver_fill("^Epochs", "1000000");
    driver_press("^Run( Run)?$");
    driver_press("^Stop and Keep");
    driver_expect_label("^1  Network 13-20-10-3$");
    driver_expect_label("Training was stopped in epoch");
    driver_expect_label("^Learning curves$");
    driver_close();
}

static void test_no_platform(void)
{
    set_variable("OCL_ICD_VENDORS", "/nonexistent");
    driver_start(NULL);
    driver_press("^Iris");
    driver_point("Adit$", ATSPI_ROLE_COMBO_BOX, "^Run on", TRUE);
    driver_expect_label("^No OpenCL device was found. Install ");
    driver_key(NULL, "Escape");
    driver_choose("Adit$", "^Run on", "Down");
    driver_key("Adit$", "Escape");
    driver_press("^Run( Run)?$");
    driver_expect_label("^Exec. time: .* threads?$");
    driver_close();
}

int main(int argc, char **argv)
{
    start_worker_tests(&argc, &argv);
    g_test_add_func("/window/from-a-file-to-a-png", test_from_a_file_to_a_png);
    g_test_add_func("/window/failures-lose-nothing", test_failures_leave_everything_as_it_was);
    g_test_add_func("/window/exports-replace-nothing", test_exports_replace_nothing_unasked);
    g_test_add_func("/window/cancel-and-close-during-a-run", test_cancel_and_close_during_a_run);
    g_test_add_func("/window/wide-table-and-recent-files", test_wide_table_and_recent_files);
    g_test_add_func("/window/from-a-generated-table-to-predictions",
                    test_from_a_generated_table_to_predictions);
    g_test_add_func("/window/clusters-on-a-device", test_clusters_on_a_device);
    g_test_add_func("/window/stop-and-keep-a-network", test_stop_and_keep_a_network);
    g_test_add_func("/window/two-ranks-and-a-speed-up-chart", test_two_ranks_and_a_speed_up_chart);
    g_test_add_func("/window/planted-biclusters", test_planted_biclusters);
    g_test_add_func("/window/no-platform", test_no_platform);
    return g_test_run();
}
