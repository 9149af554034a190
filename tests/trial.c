/* The map and k-means from a given start, against the plain reference. */
#include "tests/trial.h"

Matrix pick_start(const Matrix *rows, size_t units, double jitter)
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

AditReport *train_map(const Trial *trial, size_t epochs)
{
    g_autoptr(AditDataset) dataset = dataset_from_matrix(trial->rows);
    g_autofree char *start = write_matrix("start.tsv", &trial->start);

    return run_som(dataset,
                   "scale=none width=%zu height=%zu grid=%s topology=%s init-from=%s epochs=%zu "
                   "radius-start=%g radius-end=%g %s",
                   trial->lattice.width, trial->lattice.height,
                   trial->lattice.hexagonal ? "hexagonal" : "rectangular",
                   trial->lattice.toroidal ? "toroidal" : "flat", start, epochs, trial->radius,
                   trial->radius, trial->settings ?: "");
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
static void check_scoring(const Trial *trial, const AditReport *report, const char *column,
                          const Matrix *codebook)
{
    g_autoptr(AditTable) outputs = adit_report_dup_rows(report);

    for (size_t row = 0; row < trial->rows->rows; row++) {
        const double *x = matrix_row(trial->rows, row);
        size_t unit = (size_t)get_cell(outputs, column, row) - 1;
        double least = reference_distance(
            x, matrix_row(codebook, reference_nearest(codebook, x, SIZE_MAX)), codebook->columns);
        g_assert_cmpfloat_with_epsilon(
            reference_distance(x, matrix_row(codebook, unit), codebook->columns), least,
            trial->tolerance);
        g_assert_cmpfloat_with_epsilon(get_cell(outputs, "distance", row), least, trial->tolerance);
    }
}

/* The radius is constant, so a run of n + 1 epochs passes through the result of a run of n. From
 * the second epoch on, pruning and moving rows between sums are at work. */
static void check_epochs(Trial trial, size_t epochs)
{
    g_auto(Matrix) expected = matrix_dup(&trial.start);

    for (size_t epoch = 1; epoch <= epochs; epoch++) {
        g_autoptr(AditReport) report = train_map(&trial, epoch);
        Matrix actual = get_codebook(report);
        double error_before = measure_error(trial.rows, &expected);

        g_assert_cmpfloat_with_epsilon(
            get_cell(get_table(report, "errors"), "quantization_error", epoch - 1), error_before,
            1e-4 * error_before + trial.tolerance);
        reference_batch_epoch(&trial.lattice, trial.rows, trial.radius, &expected);
        assert_matrices_agree(&actual, &expected, trial.tolerance);
        check_scoring(&trial, report, "unit", &actual);
        g_assert_cmpfloat_with_epsilon(get_summary(report, "quantization_error"),
                                       measure_error(trial.rows, &actual), trial.tolerance);
        matrix_clear(&expected);
        expected = actual;
    }
}

void check_lloyd(const Trial *trial, size_t steps)
{
    g_autoptr(AditDataset) dataset = dataset_from_matrix(trial->rows);
    g_autofree char *start = write_matrix("start.tsv", &trial->start);
    g_autoptr(AditReport) report =
        run_method("kmeans", dataset, "scale=none init-from=%s iterations=%zu tolerance=0 %s",
                   start, steps, trial->settings ?: "");
    g_auto(Matrix) actual = get_centres(report);
    g_auto(Matrix) expected = matrix_dup(&trial->start);

    for (size_t step = 0; step < steps; step++)
        reference_lloyd_step(trial->rows, &expected);
    assert_matrices_agree(&actual, &expected, trial->tolerance);
    check_scoring(trial, report, "cluster", &actual);
}

void check_trial(Trial trial, size_t steps)
{
    check_epochs(trial, steps);
    if (trial.start.rows <= trial.rows->rows)
        check_lloyd(&trial, steps);
    matrix_clear(&trial.start);
}

void check_awkward_sizes(const char *settings, double tolerance, size_t steps)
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
        {40, 1031, {3, 1}},
        {1001, 9, {7, 35, TRUE}},
        {700, 4, {2, 2, TRUE, TRUE}},
        {900, 3, {5, 37, FALSE, TRUE}},
        {8193, 5, {7, 7}},
        {33001, 2, {7, 5}},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_auto(Matrix) rows = make_rows(sizes[i].rows, sizes[i].columns, (guint32)i);
        Matrix start = pick_start(&rows, adit_lattice_get_units(&sizes[i].lattice), 0.1);
        check_trial((Trial){sizes[i].lattice, &rows, start, 1.3, tolerance, settings}, steps);
    }
}
