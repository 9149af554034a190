/* The map as a whole: its results, its starts, and their independence of threads and shards. */
#include "engine/report/views.h"
#include "tests/trial.h"

static const char *const shapes[] = {"", "grid=hexagonal", "topology=toroidal",
                                     "grid=hexagonal topology=toroidal"};

static char *spell_out_with_errors(const AditReport *report)
{
    g_autofree char *results = spell_out(report);
    g_autofree char *errors = adit_table_to_tsv(get_table(report, "errors"));

    return g_strdup_printf("%s%s%a %a", results, errors, get_summary(report, "quantization_error"),
                           get_summary(report, "topographic_error"));
}

static void check_threads(const AditDataset *dataset, const char *settings)
{
    g_autofree char *expected = NULL;

    /* On Shuttle, 16 threads take smaller blocks. */
    for (const int *threads = (const int[]){1, 2, 3, 16, 0}; *threads; threads++) {
        g_autoptr(AditReport) report = run_som(dataset, "%s threads=%d", settings, *threads);
        g_autofree char *actual = spell_out_with_errors(report);
        if (!expected)
            expected = g_strdup(actual);
        g_assert_true(g_str_equal(actual, expected));
    }
}

static void test_same_bits_on_any_threads(void)
{
    g_autoptr(AditDataset) shuttle = import_sample("shuttle.tsv");
    g_auto(Matrix) rows = make_rows(700, 90, 1);
    g_autoptr(AditDataset) wide = dataset_from_matrix(&rows);

    check_threads(shuttle, "target=Class epochs=12 radius-end=0");
    check_threads(wide, "width=9 height=6 epochs=6 grid=hexagonal topology=toroidal scale=range");
    check_threads(wide, "width=5 epochs=6 init=random scale=none");
}

static void test_three_shards_agree(void)
{
    static const char *const settings[] = {"init=pca", "init=random scale=range",
                                           "missing=mean grid=hexagonal"};

    for (size_t i = 0; i < 2 * G_N_ELEMENTS(settings); i++) {
        g_auto(Matrix) rows = make_rows(2000, i % 2 ? 70 : 5, 2);
        rows.values[1234] = NAN;

        g_autoptr(AditDataset) dataset = dataset_from_matrix(&rows);
        g_autoptr(AditReport) whole = run_som(dataset, "width=8 epochs=10 %s", settings[i / 2]);
        g_autoptr(AditReport) dealt = try_job(dataset, whole->job, 3, NULL);
        g_auto(Matrix) expected = get_codebook(whole);
        g_auto(Matrix) actual = get_codebook(dealt);
        g_autoptr(AditTable) whole_rows = adit_report_dup_rows(whole);
        g_autoptr(AditTable) dealt_rows = adit_report_dup_rows(dealt);

        assert_matrices_agree(&actual, &expected, 1e-9);
        g_assert_cmpfloat_with_epsilon(get_summary(dealt, "quantization_error"),
                                       get_summary(whole, "quantization_error"), 1e-9);
        for (size_t row = 0; row < adit_table_get_rows(whole_rows); row++)
            g_assert_cmpfloat(get_cell(dealt_rows, "unit", row), ==,
                              get_cell(whole_rows, "unit", row));
    }
}

static void test_paper_quality_on_shuttle(void)
{
    g_autoptr(AditDataset) shuttle = import_sample("shuttle.tsv");
    g_autoptr(AditJob) job = make_job("som", "");

    adit_job_apply_preset(job, &adit_job_get_method(job)->presets[0]);
    g_autoptr(AditReport) report = try_job(shuttle, job, 1, NULL);
    g_assert_cmpfloat(adit_job_get_number(report->job, "radius-start"), ==, 30);
    g_assert_cmpuint(adit_table_get_rows(get_table(report, "errors")), ==, 250);
    g_assert_cmpfloat_with_epsilon(get_summary(report, "quantization_error"), 0.119, 0.005);
    g_assert_cmpfloat_with_epsilon(get_summary(report, "topographic_error"), 0.086, 0.03);
}

static void test_radius_schedule(void)
{
    g_auto(Matrix) rows = make_rows(200, 3, 3);
    g_auto(Matrix) expected = make_rows(24, 3, 4);
    g_autofree char *start = write_matrix("start.tsv", &expected);
    g_autoptr(AditDataset) dataset = dataset_from_matrix(&rows);
    g_autoptr(AditReport) report = run_som(
        dataset, "scale=none width=6 epochs=4 radius-start=4 radius-end=0 init-from=%s", start);
    g_auto(Matrix) actual = get_codebook(report);

    for (int radius = 4; radius > 0; radius--)
        reference_batch_epoch(&(AditLattice){6, 4}, &rows, radius, &expected);
    assert_matrices_agree(&actual, &expected, 1e-10);
}

/* Several bands across and down, and one that only the even rows of hexagons reach. */
static void test_long_sides(void)
{
    static const AditLattice lattices[] = {
        {515, 2, TRUE, TRUE}, {300, 1}, {2, 65, TRUE}, {1, 99, FALSE, TRUE}};
    g_auto(Matrix) rows = make_rows(150, 2, 8);

    for (size_t i = 0; i < G_N_ELEMENTS(lattices); i++) {
        Matrix start = pick_start(&rows, adit_lattice_get_units(&lattices[i]), 0.1);
        check_trial((Trial){lattices[i], &rows, start, 20, 1e-10}, 1);
    }
}

static double measure_slope(const AditLattice *lattice, const Matrix *codebook, size_t one,
                            size_t other)
{
    return reference_distance(matrix_row(codebook, one), matrix_row(codebook, other),
                              codebook->columns) /
           reference_grid_distance(lattice, one, other);
}

/* Each pair of touching units counts towards the cell halfway between them. */
static void check_umatrix(const AditFigure *figure, const Matrix *codebook)
{
    const AditLattice *lattice = &figure->map.lattice;
    const AditColumn *cells = g_array_index(figure->map.panels, AditPanel, 0).cells;
    const long width = (long)lattice->width;
    const long height = (long)lattice->height;
    const long across = 2 * width - !lattice->toroidal;
    const long down = 2 * height - !lattice->toroidal;
    g_auto(Matrix) sums = matrix_new((size_t)(across * down), 2);

    for (long unit = 0; unit < width * height; unit++) {
        for (long step = 0; step < 9; step++) {
            long x = unit % width, dx = step % 3 - 1;
            long y = unit / width, dy = step / 3 - 1;
            size_t other = (size_t)((y + dy + height) % height * width + (x + dx + width) % width);
            if (step == 4 || reference_grid_distance(lattice, (size_t)unit, other) > 1.5)
                continue;

            long places[] = {2 * y * across + 2 * x,
                             (2 * y + dy + down) % down * across + (2 * x + dx + across) % across};
            for (size_t i = 0; i < 2; i++) {
                sums.values[2 * places[i]] += measure_slope(lattice, codebook, (size_t)unit, other);
                sums.values[2 * places[i] + 1]++;
            }
        }
    }
    g_assert_cmpuint(adit_column_get_rows(cells), ==, sums.rows);
    for (size_t cell = 0; cell < sums.rows; cell++)
        g_assert_cmpfloat_with_epsilon(adit_column_get_number(cells, cell),
                                       sums.values[2 * cell] / sums.values[2 * cell + 1], 1e-10);
}

static void test_one_geometry(void)
{
    g_auto(Matrix) rows = make_rows(500, 4, 5);
    g_autoptr(AditDataset) dataset = dataset_from_matrix(&rows);

    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autoptr(AditReport) report =
            run_som(dataset,
                    "scale=none width=7 height=6 epochs=5 radius-start=1 radius-end=0.3 "
                    "init=random %s",
                    shapes[i]);
        g_auto(Matrix) codebook = get_codebook(report);
        const AditFigure *figure = get_figure(report, "umatrix");
        double twists = 0;

        for (size_t row = 0; row < rows.rows; row++) {
            size_t best = reference_nearest(&codebook, matrix_row(&rows, row), SIZE_MAX);
            size_t second = reference_nearest(&codebook, matrix_row(&rows, row), best);
            twists += reference_grid_distance(&figure->map.lattice, best, second) > 1.5;
        }
        g_assert_cmpfloat(twists, >, 0);
        g_assert_cmpfloat(get_summary(report, "topographic_error"), ==, twists / (double)rows.rows);
        check_umatrix(figure, &codebook);
    }
}

static void test_scaling(void)
{
    static const struct {
        const char *scale;
        double distance; /* of either outer row from the mean */
    } cases[] = {{"none", 50}, {"zscore", G_SQRT2}, {"range", G_SQRT2 / 2}};
    g_autoptr(AditDataset) dataset = import_text("a\tb\n70\t0\n100\t40\n130\t80\n", NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(AditReport) report = run_som(dataset, "width=1 scale=%s", cases[i].scale);
        g_assert_cmpfloat_with_epsilon(get_summary(report, "quantization_error"),
                                       2 * cases[i].distance / 3, 1e-12);
        g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "codebook"), "a", 0), 100, 1e-12);
        g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "codebook"), "b", 0), 40, 1e-12);
    }
}

static void test_extreme_magnitudes_change_only_units(void)
{
    g_auto(Matrix) rows = make_rows(300, 3, 6);
    g_autoptr(AditDataset) plain = dataset_from_matrix(&rows);

    for (int i = 0; i < 4; i++) {
        const double factor = i % 2 ? 1e200 : 1e-200;
        const char *scale = i < 2 ? "none" : "zscore";
        g_auto(Matrix) scaled = matrix_new(rows.rows, rows.columns);
        for (size_t cell = 0; cell < rows.rows * rows.columns; cell++)
            scaled.values[cell] = rows.values[cell] * factor;

        g_autoptr(AditDataset) dataset = dataset_from_matrix(&scaled);
        g_autoptr(AditReport) expected = run_som(plain, "width=5 epochs=8 scale=%s", scale);
        g_autoptr(AditReport) actual = run_som(dataset, "width=5 epochs=8 scale=%s", scale);
        g_assert_cmpfloat_with_epsilon(get_summary(actual, "quantization_error") /
                                           (i < 2 ? factor : 1),
                                       get_summary(expected, "quantization_error"), 1e-9);
        g_assert_cmpfloat_with_epsilon(get_cell(get_table(actual, "codebook"), "v2", 7) / factor,
                                       get_cell(get_table(expected, "codebook"), "v2", 7), 1e-9);
    }
}

/* With a learning rate of 0, the result is the start. */
static Matrix get_start(const Matrix *rows, const char *settings)
{
    g_autoptr(AditDataset) dataset = dataset_from_matrix(rows);
    g_autoptr(AditReport) report = run_som(
        dataset, "scale=none training=sequential rate-start=0 rate-end=0 epochs=1 %s", settings);

    return get_codebook(report);
}

static void test_start_on_principal_axes(void)
{
    for (size_t columns = 4; columns <= 100; columns += 96) {
        /* The corners of a box whose half sides are 5, 2 and 0.1, the first along a diagonal. */
        g_auto(Matrix) rows = matrix_new(80, columns);
        for (size_t row = 0; row < rows.rows; row++) {
            matrix_row(&rows, row)[0] = 10 + (row & 1 ? 3 : -3);
            matrix_row(&rows, row)[1] = row & 1 ? 4 : -4;
            matrix_row(&rows, row)[2] = row & 2 ? 0.1 : -0.1;
            matrix_row(&rows, row)[columns - 1] = row & 4 ? 2 : -2;
        }

        g_auto(Matrix) start = get_start(&rows, "width=3 height=2");
        g_auto(Matrix) expected = matrix_new(6, columns);
        for (size_t unit = 0; unit < 6; unit++) {
            matrix_row(&expected, unit)[0] = 10 + 3 * ((double)(unit % 3) - 1);
            matrix_row(&expected, unit)[1] = 4 * ((double)(unit % 3) - 1);
            matrix_row(&expected, unit)[columns - 1] = unit < 3 ? -2 : 2;
        }
        assert_matrices_agree(&start, &expected, 1e-6);

        /* The first axis goes along the longer side. */
        g_auto(Matrix) tall = get_start(&rows, "width=2 height=3");
        for (size_t unit = 0; unit < 6; unit++)
            g_assert_cmpfloat_with_epsilon(matrix_row(&tall, unit)[1],
                                           matrix_row(&expected, unit / 2)[1], 1e-6);
    }
}

static void test_start_on_a_line(void)
{
    g_auto(Matrix) rows = make_rows(50, 1, 7);
    g_auto(Matrix) start = get_start(&rows, "width=3 height=2");
    const double step = start.values[3] - start.values[0];

    /* Down each column and on to the next, the units rise. */
    for (size_t x = 0; x < 3; x++) {
        g_assert_cmpfloat_with_epsilon(start.values[3 + x] - start.values[x], step, 1e-12);
        g_assert_cmpfloat(x < 2 ? (start.values[x + 1] - start.values[3 + x]) / step : 1, >, 0);
    }
    g_assert_cmpfloat(fabs(step), >, 0.01);
}

static void test_start_on_distinct_random_rows(void)
{
    g_auto(Matrix) rows = make_rows(50, 3, 7);
    g_auto(Matrix) start = get_start(&rows, "width=6 init=random");
    g_auto(Matrix) other = get_start(&rows, "width=6 init=random seed=2");
    gboolean is_drawn[50] = {FALSE};

    for (size_t unit = 0; unit < start.rows; unit++) {
        size_t row = reference_nearest(&rows, matrix_row(&start, unit), SIZE_MAX);
        g_assert_cmpfloat(reference_distance(matrix_row(&rows, row), matrix_row(&start, unit), 3),
                          <, 1e-12);
        g_assert_false(is_drawn[row]);
        is_drawn[row] = TRUE;
    }
    g_assert_cmpfloat(start.values[0], !=, other.values[0]);
}

static void test_training_resumes_from_an_exported_codebook(void)
{
    g_autoptr(AditDataset) dataset =
        import_text("=a\tunit_x\thits\n1\t5\t2\n2\t3\t1\n4\t4\t9\n8\t1\t3\n9\t9\t4\n", NULL);
    g_autoptr(AditReport) half = run_som(dataset, "width=3 height=2 epochs=2 radius-start=1");
    g_autofree char *tsv = adit_table_to_tsv(get_table(half, "codebook"));
    g_auto(GStrv) lines = g_strsplit(tsv, "\n", -1);
    g_autofree char *sorted_otherwise =
        g_strjoin("\n", lines[0], lines[6], lines[2], lines[5], lines[1], lines[4], lines[3], NULL);
    g_autofree char *path = write_file("codebook.tsv", sorted_otherwise, -1);
    g_autoptr(AditReport) resumed = run_som(dataset, "epochs=2 radius-start=1 init-from=%s", path);
    g_autoptr(AditReport) whole = run_som(dataset, "width=3 height=2 epochs=4 radius-start=1");
    g_auto(Matrix) actual = get_codebook(resumed);
    g_auto(Matrix) expected = get_codebook(whole);

    g_assert_cmpuint(adit_job_get_size(resumed->job, "width"), ==, 3);
    assert_matrices_agree(&actual, &expected, 1e-10);
}

static void test_missing_values(void)
{
    g_autoptr(AditDataset) dataset =
        import_text("a\tb\tkind\n1\t10\tx\nNA\t20\tx\n3\t30\tNA\n8\t\ty\n", NULL);
    g_autoptr(AditReport) dropped = run_som(dataset, "width=1 target=kind");
    g_autoptr(AditReport) filled = run_som(dataset, "width=1 missing=mean");
    g_autoptr(AditTable) rows = adit_report_dup_rows(dropped);

    g_assert_cmpfloat(get_summary(dropped, "rows_used"), ==, 2);
    g_assert_cmpfloat(get_summary(dropped, "rows_dropped"), ==, 2);
    g_assert_true(has_warning(dropped->warnings, "2 rows are left out"));
    g_assert_cmpfloat(get_cell(rows, "row", 1), ==, 3);
    g_assert_cmpfloat_with_epsilon(get_cell(get_table(dropped, "codebook"), "a", 0), 2, 1e-12);

    g_assert_cmpfloat(get_summary(filled, "rows_dropped"), ==, 0);
    g_assert_true(has_warning(filled->warnings, "2 missing values are replaced"));
    g_assert_cmpfloat_with_epsilon(get_cell(get_table(filled, "codebook"), "a", 0), 4, 1e-12);
}

static void test_hits_and_majority(void)
{
    g_autoptr(AditDataset) dataset =
        import_text("a\tkind\n0\t7\n0.1\t2\n0.2\t7\n9\t7\n9.1\tNA\n9.2\t2\n", NULL);
    g_autoptr(AditReport) report = run_som(dataset, "width=2 height=1 radius-end=0 target=kind");
    const AditTable *codebook = get_table(report, "codebook");
    const AditColumn *majority = adit_table_find(codebook, "majority_class", NULL);

    g_assert_cmpfloat(get_cell(codebook, "hits", 0), ==, 3);
    g_assert_cmpfloat(get_cell(codebook, "hits", 1), ==, 3);
    g_assert_cmpstr(adit_column_format(majority, 0, 0, ADIT_TEXT), ==, "7");
    /* Of two classes that tie, the first wins. */
    g_assert_cmpstr(adit_column_format(majority, 1, 0, ADIT_TEXT), ==, "2");
    g_assert_null(adit_table_find(codebook, "kind", NULL));
}

static void test_memory_counts_the_classes(void)
{
    g_auto(Matrix) rows = make_rows(256, 1, 9);
    g_autoptr(AditDataset) plain = dataset_from_matrix(&rows);
    g_autoptr(AditDataset) dataset = dataset_add_classes(plain, "k", 256);

    assert_refused("som", dataset, "width=1000000 threads=1", "TB of memory");
    assert_refused("som", dataset, "width=1000000 threads=1 target=k", "PB of memory");
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/som/same-bits-on-any-threads", test_same_bits_on_any_threads);
    g_test_add_func("/som/three-shards-agree", test_three_shards_agree);
    g_test_add_func("/som/paper-quality-on-shuttle", test_paper_quality_on_shuttle);
    g_test_add_func("/som/radius-schedule", test_radius_schedule);
    g_test_add_func("/som/long-sides", test_long_sides);
    g_test_add_func("/som/one-geometry", test_one_geometry);
    g_test_add_func("/som/scaling", test_scaling);
    g_test_add_func("/som/extreme-magnitudes", test_extreme_magnitudes_change_only_units);
    g_test_add_func("/som/start/principal-axes", test_start_on_principal_axes);
    g_test_add_func("/som/start/line", test_start_on_a_line);
    g_test_add_func("/som/start/distinct-random-rows", test_start_on_distinct_random_rows);
    g_test_add_func("/som/start/exported-codebook",
                    test_training_resumes_from_an_exported_codebook);
    g_test_add_func("/som/missing-values", test_missing_values);
    g_test_add_func("/som/hits-and-majority", test_hits_and_majority);
    g_test_add_func("/som/memory", test_memory_counts_the_classes);
    return g_test_run();
}
