/* Every kernel variant against the plain reference, one step at a time. */
#include "engine/base/random.h"
#include "kernels/cpu/kernels.h"
#include "tests/reference.h"

typedef struct {
    AditLattice lattice;
    const Matrix *rows;
    Matrix start;
    double radius;
    double tolerance;
} Trial;

static Matrix pick_start(const Matrix *rows, size_t units, double jitter)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    Matrix start = matrix_new(units, rows->columns);

    for (size_t unit = 0; unit < units; unit++) {
        for (size_t j = 0; j < rows->columns; j++)
            matrix_row(&start, unit)[j] =
                matrix_row(rows, unit * 7 % rows->rows)[j] + jitter * draw_normal(random);
    }
    return start;
}

static AditReport *train(const Trial *trial, const char *more_settings, size_t epochs)
{
    g_autoptr(AditDataset) dataset = dataset_from_matrix(trial->rows);
    g_autofree char *start = write_matrix("start.tsv", &trial->start);

    return run_som(dataset,
                   "scale=none width=%zu height=%zu grid=%s topology=%s init-from=%s epochs=%zu "
                   "radius-start=%g radius-end=%g %s",
                   trial->lattice.width, trial->lattice.height,
                   trial->lattice.hexagonal ? "hexagonal" : "rectangular",
                   trial->lattice.toroidal ? "toroidal" : "flat", start, epochs, trial->radius,
                   trial->radius, more_settings);
}

static double measure_error(const Matrix *rows, const Matrix *codebook)
{
    double sum = 0;

    for (size_t row = 0; row < rows->rows; row++) {
        const double *x = matrix_row(rows, row);
        sum += reference_distance(x, matrix_row(codebook, reference_nearest(codebook, x, SIZE_MAX)),
                                  rows->columns);
    }
    return sum / (double)rows->rows;
}

/* A row's unit must be as near as the reference's. Units can coincide, so it need not be it. */
static void check_scoring(const Trial *trial, const AditReport *report, const Matrix *codebook)
{
    g_autoptr(AditTable) outputs = adit_report_dup_rows(report);

    for (size_t row = 0; row < trial->rows->rows; row++) {
        const double *x = matrix_row(trial->rows, row);
        size_t unit = (size_t)get_cell(outputs, "unit", row) - 1;
        double least = reference_distance(
            x, matrix_row(codebook, reference_nearest(codebook, x, SIZE_MAX)), codebook->columns);
        g_assert_cmpfloat_with_epsilon(
            reference_distance(x, matrix_row(codebook, unit), codebook->columns), least,
            trial->tolerance);
        g_assert_cmpfloat_with_epsilon(get_cell(outputs, "distance", row), least, trial->tolerance);
    }
    g_assert_cmpfloat_with_epsilon(get_summary(report, "quantization_error"),
                                   measure_error(trial->rows, codebook), trial->tolerance);
}

/* The radius is constant, so a run of n + 1 epochs passes through the result of a run of n. From
 * the second epoch on, pruning and moving rows between sums are at work. Takes the start. */
static void check_epochs(Trial trial, size_t epochs)
{
    g_auto(Matrix) start = trial.start;
    g_auto(Matrix) expected = {
        start.rows, start.columns,
        g_memdup2(start.values, start.rows * start.columns * sizeof(double))};

    for (size_t epoch = 1; epoch <= epochs; epoch++) {
        g_autoptr(AditReport) report = train(&trial, "", epoch);
        Matrix actual = get_codebook(report);
        double error_before = measure_error(trial.rows, &expected);

        g_assert_cmpfloat_with_epsilon(
            get_cell(get_table(report, "errors"), "quantization_error", epoch - 1), error_before,
            1e-4 * error_before + trial.tolerance);
        reference_batch_epoch(&trial.lattice, trial.rows, trial.radius, &expected);
        assert_matrices_agree(&actual, &expected, trial.tolerance);
        check_scoring(&trial, report, &actual);
        matrix_clear(&expected);
        expected = actual;
    }
}

static void test_awkward_sizes(void)
{
    static const struct {
        size_t rows;
        size_t columns;
        AditLattice lattice;
    } sizes[] = {
        {1, 1, {1, 1}},
        {31, 1, {5, 1}},
        {32, 2, {1, 7, TRUE}},
        {33, 3, {3, 5, TRUE}},
        {65, 17, {4, 4, FALSE, TRUE}},
        {127, 64, {17, 1, TRUE}},
        {129, 65, {3, 6, TRUE, TRUE}},
        {100, 131, {11, 3}},
        {1001, 9, {7, 35, TRUE}},
        {700, 4, {2, 2, TRUE, TRUE}},
        {900, 3, {5, 37, FALSE, TRUE}},
        {8193, 5, {7, 7}},
        {33001, 2, {7, 5}},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_auto(Matrix) rows = make_rows(sizes[i].rows, sizes[i].columns, (guint32)i);
        Matrix start = pick_start(&rows, adit_lattice_get_units(&sizes[i].lattice), 0.1);
        check_epochs((Trial){sizes[i].lattice, &rows, start, 1.3, 1e-10}, 3);
    }
}

static void test_shifted_data(void)
{
    g_auto(Matrix) rows = make_rows(3000, 6, 1);

    for (size_t i = 0; i < rows.rows * rows.columns; i++)
        rows.values[i] += 1e6;
    check_epochs((Trial){{9, 7}, &rows, pick_start(&rows, 63, 0.1), 1.1, 1e-8}, 3);
}

/* Single precision cannot even tell the rows of one group apart. */
static void test_two_tight_groups(void)
{
    g_auto(Matrix) rows = make_rows(2000, 4, 2);

    for (size_t i = 0; i < rows.rows * rows.columns; i++)
        rows.values[i] = rows.values[i] * 1e-3 + (i / rows.columns % 2 ? 1e5 : -1e5);
    check_epochs((Trial){{6, 5}, &rows, pick_start(&rows, 30, 1e-4), 0, 1e-9}, 4);
}

/* Each row lies within a rounding error of single precision from the middle of two units. */
static void test_near_ties(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_auto(Matrix) rows = matrix_new(4000, 3);
    Matrix start = matrix_new(40, 3);

    for (size_t unit = 0; unit < start.rows; unit++)
        matrix_row(&start, unit)[0] = (double)unit;
    for (size_t row = 0; row < rows.rows; row++) {
        matrix_row(&rows, row)[0] = (double)(row % 39) + 0.5 + 1e-8 * draw_normal(random);
        matrix_row(&rows, row)[1] = draw_normal(random);
    }
    check_epochs((Trial){{40, 1}, &rows, start, 0.4, 1e-10}, 2);
}

static void test_lowest_unit_wins_a_tie(void)
{
    g_auto(Matrix) rows = make_rows(100, 2, 4);
    Matrix start = matrix_new(81, 2);

    for (size_t unit = 0; unit < 5; unit++)
        matrix_row(&start, unit)[0] = 1000;
    check_epochs((Trial){{9, 9}, &rows, start, 2, 1e-10}, 1);
}

static void test_underflow_keeps_weights(void)
{
    g_auto(Matrix) rows = make_rows(3, 2, 6);

    check_epochs((Trial){{40, 2}, &rows, pick_start(&rows, 80, 1), 0.11, 1e-10}, 1);
}

static void test_sequential(void)
{
    static const AditLattice lattices[] = {{5, 7}, {3, 4, TRUE, TRUE}, {6, 3, TRUE}, {1, 1}};
    enum { EPOCHS = 3, SEED = 9 };

    for (size_t i = 0; i < G_N_ELEMENTS(lattices); i++) {
        g_auto(Matrix) rows = make_rows(77, 5, 8);
        g_auto(Matrix) expected = pick_start(&rows, adit_lattice_get_units(&lattices[i]), 0.1);
        Trial trial = {lattices[i], &rows, expected, 3};
        g_autoptr(AditReport) report =
            train(&trial, "training=sequential seed=9 radius-end=0.5 rate-start=0.4 rate-end=0.1",
                  EPOCHS);
        g_auto(Matrix) actual = get_codebook(report);

        for (size_t step = 0; step < EPOCHS * rows.rows; step++) {
            double progress = (double)step / (double)(EPOCHS * rows.rows);
            size_t row =
                adit_random_order(adit_random(SEED, step / rows.rows), step % rows.rows, rows.rows);
            reference_sequential_step(&lattices[i], matrix_row(&rows, row), 3 - 2.5 * progress,
                                      0.4 - 0.3 * progress, &expected);
        }
        assert_matrices_agree(&actual, &expected, 1e-10);
    }
}

typedef struct {
    const char *variant;
    GTestFunc test;
} Case;

static void run_case(const void *data)
{
    const Case *one = data;

    g_setenv("ADIT_KERNELS", one->variant, TRUE);
    if (!adit_kernels_get()) {
        g_test_skip("This processor lacks the instructions.");
        return;
    }
    g_assert_cmpstr(adit_kernels_get()->name, ==, one->variant);
    one->test();
}

int main(int argc, char **argv)
{
    static const char *const variants[] = {"baseline", "avx2", "avx512"};
    static const struct {
        const char *name;
        GTestFunc test;
    } tests[] = {
        {"awkward-sizes", test_awkward_sizes},
        {"shifted-data", test_shifted_data},
        {"two-tight-groups", test_two_tight_groups},
        {"near-ties", test_near_ties},
        {"lowest-unit-wins-a-tie", test_lowest_unit_wins_a_tie},
        {"underflow-keeps-weights", test_underflow_keeps_weights},
        {"sequential", test_sequential},
    };

    start_tests(&argc, &argv);
    for (size_t v = 0; v < G_N_ELEMENTS(variants); v++) {
        for (size_t t = 0; t < G_N_ELEMENTS(tests); t++) {
            g_autofree char *path = g_strdup_printf("/kernels/%s/%s", variants[v], tests[t].name);
            g_test_add_data_func_full(path,
                                      g_memdup2(&(Case){variants[v], tests[t].test}, sizeof(Case)),
                                      run_case, g_free);
        }
    }
    return g_test_run();
}
