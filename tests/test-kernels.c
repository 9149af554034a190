/* Every kernel variant against the plain reference, one step at a time. */
#include "engine/base/random.h"
#include "kernels/cpu/kernels.h"
#include "tests/reference-network.h"
#include "tests/trial.h"

static void test_awkward_sizes(void)
{
    check_awkward_sizes(NULL, 1e-10, 3);
}

/* Long enough for most rows to be skipped, with centres that move at very different speeds. */
static void test_bounds_skip_no_mover(void)
{
    for (size_t columns = 2; columns < 100; columns *= 6) {
        g_autoptr(GRand) random = g_rand_new_with_seed(7);
        g_auto(Matrix) rows = make_rows(5000, columns, 7);
        g_auto(Matrix) start = pick_start(&rows, 3 + columns % 60, 0.01);

        for (size_t i = 0; i < rows.rows * columns; i += 2)
            rows.values[i] = g_rand_double_range(random, -4, 4);
        check_lloyd(&(Trial){.rows = &rows, .start = start, .tolerance = 1e-10}, 25);
    }
}

/* With rows enough for each centre, a block is sorted after the passes 1, 6 and 36. */
static void test_sorted_tiles_skip_no_mover(void)
{
    static const size_t shapes[][2] = {{1, 16}, {2, 17}, {5, 33}, {19, 20}};

    for (size_t shape = 0; shape < G_N_ELEMENTS(shapes); shape++) {
        const size_t columns = shapes[shape][0];
        g_autoptr(GRand) random = g_rand_new_with_seed(8);
        g_auto(Matrix) rows = make_rows(4507, columns, 8);

        for (size_t i = 0; i < rows.rows * columns; i++)
            rows.values[i] += g_rand_double_range(random, -3, 3);

        g_auto(Matrix) start = pick_start(&rows, shapes[shape][1], 0.01);
        check_lloyd(
            &(Trial){.rows = &rows, .start = start, .tolerance = 1e-10, .settings = "threads=1"},
            40);
    }
}

/* Single precision cannot tell apart the centres that share each group of rows. */
static void test_sorted_tiles_near_ties(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    g_auto(Matrix) rows = matrix_new(4096, 2);
    g_auto(Matrix) start = matrix_new(16, 2);

    for (size_t row = 0; row < rows.rows; row++) {
        matrix_row(&rows, row)[0] = (row % 2 ? 1e3 : -1e3) + g_rand_double_range(random, 0, 1e-3);
        matrix_row(&rows, row)[1] = g_rand_double_range(random, 0, 1e-3);
    }
    memcpy(start.values, rows.values, start.rows * 2 * sizeof(double));
    check_lloyd(
        &(Trial){.rows = &rows, .start = start, .tolerance = 1e-10, .settings = "threads=1"}, 15);
}

static void test_shifted_data(void)
{
    g_auto(Matrix) rows = make_rows(3000, 6, 1);

    for (size_t i = 0; i < rows.rows * rows.columns; i++)
        rows.values[i] += 1e6;
    check_trial((Trial){{9, 7}, &rows, pick_start(&rows, 63, 0.1), 1.1, 1e-8}, 3);
}

/* Single precision cannot even tell the rows of one group apart. */
static void test_two_tight_groups(void)
{
    g_auto(Matrix) rows = make_rows(2000, 4, 2);

    for (size_t i = 0; i < rows.rows * rows.columns; i++)
        rows.values[i] = rows.values[i] * 1e-3 + (i / rows.columns % 2 ? 1e5 : -1e5);
    check_trial((Trial){{6, 5}, &rows, pick_start(&rows, 30, 1e-4), 0, 1e-9}, 4);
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
    check_trial((Trial){{40, 1}, &rows, start, 0.4, 1e-10}, 2);
}

static void test_lowest_unit_wins_a_tie(void)
{
    g_auto(Matrix) rows = make_rows(100, 2, 4);
    Matrix start = matrix_new(81, 2);

    for (size_t unit = 0; unit < 5; unit++)
        matrix_row(&start, unit)[0] = 1000;
    check_trial((Trial){{9, 9}, &rows, start, 2, 1e-10}, 1);
}

static void test_underflow_keeps_weights(void)
{
    g_auto(Matrix) rows = make_rows(3, 2, 6);

    check_trial((Trial){{40, 2}, &rows, pick_start(&rows, 80, 1), 0.11, 1e-10}, 1);
}

static void test_sequential(void)
{
    static const AditLattice lattices[] = {{5, 7}, {3, 4, TRUE, TRUE}, {6, 3, TRUE}, {1, 1}};
    enum { EPOCHS = 3, SEED = 9 };

    for (size_t i = 0; i < G_N_ELEMENTS(lattices); i++) {
        g_auto(Matrix) rows = make_rows(77, 5, 8);
        g_auto(Matrix) expected = pick_start(&rows, adit_lattice_get_units(&lattices[i]), 0.1);
        Trial trial = {
            lattices[i], &rows,
            expected,    3,
            0,           "training=sequential seed=9 radius-end=0.5 rate-start=0.4 rate-end=0.1"};
        g_autoptr(AditReport) report = train_map(&trial, EPOCHS);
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

static void test_network_gradients(void)
{
    check_network_gradients("");
}

static void test_network_steps(void)
{
    check_awkward_networks("");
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
        {"bounds-skip-no-mover", test_bounds_skip_no_mover},
        {"sorted-tiles-skip-no-mover", test_sorted_tiles_skip_no_mover},
        {"sorted-tiles-near-ties", test_sorted_tiles_near_ties},
        {"shifted-data", test_shifted_data},
        {"two-tight-groups", test_two_tight_groups},
        {"near-ties", test_near_ties},
        {"lowest-unit-wins-a-tie", test_lowest_unit_wins_a_tie},
        {"underflow-keeps-weights", test_underflow_keeps_weights},
        {"sequential", test_sequential},
        {"network-gradients", test_network_gradients},
        {"network-steps", test_network_steps},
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
