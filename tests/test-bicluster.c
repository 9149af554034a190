/* Biclustering by dictionary learning. */
#include "engine/methods/bicluster/dictionary.h"
#include "tests/support.h"

enum { ATOMS = 4, SUBJECTS = 11, SAMPLES = 9 };

#define run_bicluster(...) run_method("bicluster", __VA_ARGS__)

static double dot(const double *one, const double *other)
{
    double sum = 0;

    for (size_t i = 0; i < SUBJECTS; i++)
        sum += one[i] * other[i];
    return sum;
}

static double shrink(double value, double gamma)
{
    return copysign(fmax(fabs(value) - gamma, 0), value);
}

/* As the paper has it: each agent steps its own copy of the estimate, and then all take the mean.
 */
static void run_agents(const AditDictionary *dictionary, const double *sample, double *estimate,
                       double *codes)
{
    memset(estimate, 0, SUBJECTS * sizeof *estimate);
    for (size_t iteration = 0; iteration < dictionary->iterations; iteration++) {
        double mean[SUBJECTS] = {0};

        for (const double *atom = dictionary->weights;
             atom < dictionary->weights + (size_t)ATOMS * SUBJECTS; atom += SUBJECTS) {
            const double pull = dictionary->step / dictionary->delta *
                                shrink(dot(atom, estimate), dictionary->gamma);
            for (size_t i = 0; i < SUBJECTS; i++)
                mean[i] += (estimate[i] - dictionary->step / ATOMS * (estimate[i] - sample[i]) -
                            pull * atom[i]) /
                           ATOMS;
        }
        memcpy(estimate, mean, sizeof mean);
    }
    for (size_t k = 0; k < ATOMS; k++)
        codes[k] = shrink(dot(dictionary->weights + k * SUBJECTS, estimate), dictionary->gamma) /
                   dictionary->delta;
}

static void check_coding(size_t own_iterations, size_t agents_iterations, double tolerance)
{
    g_auto(Matrix) atoms = make_rows(ATOMS, SUBJECTS, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditTeam) team = adit_team_new(1, monitor);
    double gram[ATOMS * ATOMS];
    double samples[SAMPLES * SUBJECTS];
    AditDictionary dictionary = {ATOMS, SUBJECTS, atoms.values, gram,
                                 0.5,   0.01,     0.01,         own_iterations};
    AditArena arena = {0};
    size_t zeros = 0;

    for (size_t k = 0; k < ATOMS; k++) {
        const double norm =
            sqrt(dot(matrix_row(&atoms, k), matrix_row(&atoms, k))) * (1 + 0.1 * (double)k);
        for (size_t i = 0; i < SUBJECTS; i++)
            matrix_row(&atoms, k)[i] /= norm;
    }
    adit_dictionary_refresh(&dictionary);
    adit_coder_take(&dictionary, &arena);

    g_autofree char *memory = adit_allocate(arena.size, 1, NULL);
    const AditCoder coder = adit_coder_take(&dictionary, &(AditArena){memory, 0});
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++)
        coder.samples[i] = samples[i] = 2 * draw_normal(random);
    adit_coder_run(&coder, &dictionary, SAMPLES, FALSE, &(AditCodingFaults){0}, team);
    dictionary.iterations = agents_iterations;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        double estimate[SUBJECTS];
        double codes[ATOMS];

        run_agents(&dictionary, samples + sample * SUBJECTS, estimate, codes);
        for (size_t i = 0; i < SUBJECTS; i++)
            g_assert_cmpfloat_with_epsilon(coder.samples[sample * SUBJECTS + i], estimate[i],
                                           tolerance);
        for (size_t k = 0; k < ATOMS; k++) {
            g_assert_cmpfloat_with_epsilon(coder.codes[k * SAMPLES + sample], codes[k], tolerance);
            zeros += codes[k] == 0 ? 1 : 0;
        }
    }
    g_assert_true(zeros > 0 && zeros < (size_t)ATOMS * SAMPLES);
}

static void test_recursion_is_the_agents(void)
{
    check_coding(300, 300, 1e-10);
    check_coding(2000, 2000, 1e-10);
}

static void test_exact_is_the_limit(void)
{
    check_coding(0, 15000, 1e-7);
}

static void test_products_of_many_atoms(void)
{
    enum { MANY = 13 };
    g_auto(Matrix) atoms = make_rows(MANY, SUBJECTS, 1);
    g_auto(Matrix) gram = matrix_new(MANY, MANY);

    adit_dictionary_refresh(&(AditDictionary){MANY, SUBJECTS, atoms.values, gram.values});
    for (size_t i = 0; i < gram.rows * gram.columns; i++)
        g_assert_cmpfloat_with_epsilon(
            gram.values[i], dot(matrix_row(&atoms, i / MANY), matrix_row(&atoms, i % MANY)), 1e-7);
}

/* Copies of one gene, (−3, 0, 3) about its mean, in one batch. The atom starts as that gene over
 * its norm, √18. */
static void check_one_step(size_t copies, double beta)
{
    g_auto(Matrix) genes = matrix_new(3, copies);

    for (size_t i = 0; i < 3 * copies; i++)
        matrix_row(&genes, i % 3)[i / 3] = 1 + 3 * (double)(i % 3);

    g_autoptr(AditDataset) table = dataset_from_matrix(&genes);
    g_autoptr(AditReport) report = run_bicluster(
        table, "atoms=1 spread=0 passes=1 batch=0 gamma=1 delta=1 beta=%.0f rate=0.01", beta);
    const double code = (sqrt(18) - 1) / 2;
    const double weight =
        fmin(sqrt(0.5) + 0.01 * (code * (3 - code * sqrt(0.5)) - beta), sqrt(0.5));
    const double final = (6 * weight - 1) / (2 * weight * weight + 1);

    g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "atoms"), "atom_1", 0), weight,
                                   1e-12);
    g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "codes"), "atom_1", copies - 1),
                                   -final, 1e-12);
    g_assert_cmpfloat_with_epsilon(get_summary(report, "explained"),
                                   1 - pow(1 - final * weight / 3, 2), 1e-12);
}

static void test_one_step_by_hand(void)
{
    check_one_step(1, 20);
    check_one_step(150, 20);
    check_one_step(1, 0); /* which would leave the unit ball */
}

/* The second largest gene is nearly the largest again. With no code above 0, no atom moves. */
static void test_start_from_genes(void)
{
    g_autoptr(AditDataset) genes =
        import_text("a\tb\tc\n39\t0\t40\n-39\t0\t-40\n1\t9\t0\n-1\t-9\t0\n", NULL);
    g_autoptr(AditReport) report = run_bicluster(genes, "atoms=2 passes=1 gamma=1000 beta=0");

    g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "atoms"), "atom_1", 0), sqrt(0.5),
                                   1e-12);
    g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "atoms"), "atom_2", 2), sqrt(0.5),
                                   1e-12);
}

/* The same table once centred and scaled: with gaps, a vast constant, a shift, and other units. */
static void test_centring(void)
{
    static const char *const tables[] = {
        "a\tb\tc\n2\t0\t1\n3\t0\t5\n7\t0\t2\n0\t0\t2\n",
        "a\tb\tc\n2\tNA\t1\nNA\t8\t5\n7\t8\t2\n0\t8\t2\n",
        "a\tb\tc\n2\t1e300\t1\n3\t1e300\t5\n7\t1e300\t2\n0\t1e300\t2\n",
        "a\tb\tc\n1000000000002\t0\t1\n1000000000003\t0\t5\n1000000000007\t0\t2\n1e12\t0\t2\n",
        "a\tb\tc\n2e299\t0\t1e299\n3e299\t0\t5e299\n7e299\t0\t2e299\n0\t0\t2e299\n",
        "a\tb\tc\n2e-310\t0\t1e-310\n3e-310\t0\t5e-310\n7e-310\t0\t2e-310\n0\t0\t2e-310\n",
    };
    g_autoptr(AditDataset) beyond = import_text("a\tb\n1\t2e300\n2\t2e300\n", NULL);
    g_autoptr(AditReport) plain = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autoptr(AditDataset) table = import_text(tables[i], NULL);
        g_autoptr(AditReport) report = run_bicluster(table, "atoms=1 passes=5 missing=mean");

        plain = plain ? plain : adit_report_ref(report);
        assert_same_table(get_table(report, "atoms"), get_table(plain, "atoms"), 1e-9);
    }
    assert_refused("bicluster", beyond, "", "beyond ±1e300");
}

static void test_lung(void)
{
    g_autoptr(AditDataset) lung = import_outside("lung_56x5000.tsv");

    for (const char *const *settings =
             (const char *[]){"", "batch=64", "init=random spread=0", NULL};
         lung && *settings; settings++) {
        g_autoptr(AditReport) report = run_bicluster(lung, "target=class passes=1 %s", *settings);
        g_autoptr(AditDataset) loadings =
            adit_dataset_new(adit_table_ref(get_table(report, "atoms")), "atoms");
        g_autoptr(AditReport) clusters =
            run_method("kmeans", loadings, "target=class clusters=4 scale=none");

        g_assert_cmpfloat(get_summary(report, "explained"), >=, 0.55);
        g_assert_cmpfloat(get_summary(report, "explained"), <, 0.6);
        g_assert_cmpfloat(get_summary(clusters, "adjusted_rand_index"), >=, 0.7);
    }
}

static void test_leukaemia(void)
{
    g_autoptr(AditDataset) table = import_outside("wild/genes/Leukemia_hgu95av2.trim.gct.gz");
    g_autoptr(AditReport) report = table ? run_bicluster(table, "genes-in-rows=yes") : NULL;

    if (report)
        g_assert_cmpfloat(get_summary(report, "explained"), >=, 0.44);
}

/* A planted gene's name tells its bicluster and its sign. */
static void assert_planted(const AditReport *report, size_t most_strays)
{
    size_t found = 0;
    const AditTable *genes = get_table(report, "genes");
    const AditTable *subjects = get_table(report, "subjects");

    g_assert_cmpuint(adit_table_get_rows(genes), ==, 60 + 45 + 35);
    for (size_t row = 0; row < adit_table_get_rows(genes); row++) {
        g_autofree char *start =
            g_strdup_printf("%c_%s_", 'a' - 1 + (int)get_cell(genes, "bicluster", row),
                            get_text(genes, "sign", row));
        g_assert_true(g_str_has_prefix(get_text(genes, "gene", row), start));
    }
    for (size_t row = 0; row < adit_table_get_rows(subjects); row++)
        found +=
            *get_text(subjects, "class", row) == 'A' - 1 + (int)get_cell(subjects, "bicluster", row)
                ? 1
                : 0;
    g_assert_cmpuint(found, ==, 15 + 12 + 10);
    g_assert_cmpuint(adit_table_get_rows(subjects) - found, <=, most_strays);
    g_assert_cmpfloat(get_cell(get_table(report, "classes"), "A", 0), ==, 15);
    g_assert_cmpuint(report->warnings->len, ==, 0);
}

static void test_planted(void)
{
    g_autoptr(AditDataset) planted = import_sample("planted-synthetic.tsv");

    for (const char *const *settings =
             (const char *[]){"", "batch=0", "batch=7 order=shuffled", "init=random",
                              "sparsity=medium", "coding=diffusion batch=32 passes=3", NULL};
         *settings; settings++) {
        g_autoptr(AditReport) report = run_bicluster(planted, "target=group %s", *settings);
        g_test_message("%s", *settings);
        /* The last genes of a shuffled pass can jog a subject over the threshold. */
        assert_planted(report, strstr(*settings, "shuffled") ? 2 : 0);
    }

    g_autoptr(AditReport) tight = run_bicluster(planted, "sparsity=high");
    g_assert_cmpuint(adit_table_get_rows(get_table(tight, "genes")), <, 140);
}

/* With genes enough for threads to share their packing. */
static void test_units_and_orientation(void)
{
    g_auto(Matrix) rows = make_rows(12, 1500, 3);
    g_auto(Matrix) turned = matrix_new(1500, 12);

    for (size_t i = 0; i < rows.rows * rows.columns; i++)
        matrix_row(&turned, i % 1500)[i / 1500] = 1000 * rows.values[i];

    g_autoptr(AditDataset) plain = dataset_from_matrix(&rows);
    g_autoptr(AditDataset) other = dataset_from_matrix(&turned);
    g_autoptr(AditReport) expected = run_bicluster(plain, "passes=1");
    g_autoptr(AditReport) actual = run_bicluster(other, "passes=1 genes-in-rows=yes");
    assert_same_table(get_table(actual, "biclusters"), get_table(expected, "biclusters"), 1e-8);
    for (size_t i = 0; i < 12; i++) {
        g_assert_cmpfloat_with_epsilon(get_cell(get_table(actual, "atoms"), "atom_2", i),
                                       get_cell(get_table(expected, "atoms"), "atom_2", i), 1e-8);
        g_assert_cmpfloat_with_epsilon(get_cell(get_table(actual, "codes"), "atom_1", i) / 1000,
                                       get_cell(get_table(expected, "codes"), "atom_1", i), 1e-6);
    }
}

static void test_threads_share_a_batch(void)
{
    g_autoptr(AditDataset) planted = import_sample("planted-synthetic.tsv");
    g_autoptr(AditReport) one = run_bicluster(planted, "batch=333 passes=20 threads=1");
    g_autoptr(AditReport) five = run_bicluster(planted, "batch=333 passes=20 threads=5");

    assert_same_table(get_table(five, "atoms"), get_table(one, "atoms"), 0);
    assert_same_table(get_table(five, "codes"), get_table(one, "codes"), 0);
}

static void test_troubles_are_reported(void)
{
    g_autoptr(AditDataset) planted = import_sample("planted-synthetic.tsv");
    g_autoptr(AditDataset) alike = import_text("a\tb\tc\n1\t2\t-1\n2\t4\t-2\n4\t8\tNA\n", NULL);
    g_autoptr(AditDataset) infinite = import_text("a\tb\n1\t2\n2\tInf\n", NULL);
    g_autoptr(AditReport) dead = run_bicluster(planted, "gamma=1000 passes=1");
    g_autoptr(AditReport) twins = run_bicluster(
        alike, "atoms=2 init=random gamma=0 beta=0 delta=5 rate=0.5 gene-share=0 ignore=c");
    g_autoptr(AditReport) hasty =
        run_bicluster(planted, "coding=diffusion iterations=200 passes=1");
    g_autoptr(AditReport) filled = run_bicluster(alike, "missing=mean");

    g_assert_true(has_warning(dead->warnings, "Atoms 1, 2, 3 are dead"));
    g_assert_cmpfloat(get_summary(dead, "explained"), ==, 0);
    g_assert_true(has_warning(twins->warnings, "nearly the same: 1 and 2"));
    g_assert_true(has_warning(hasty->warnings, "has not converged"));
    g_assert_true(has_warning(filled->warnings, "1 missing value"));
    assert_refused(
        "bicluster", planted, "coding=diffusion coding-step=0.5 iterations=2000",
        "diverged. It is sure to be stable with a coding step (--coding-step) below 0.0199");
    assert_refused("bicluster", infinite, "", "“b” is infinite in row 2");
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/bicluster/recursion-is-the-agents", test_recursion_is_the_agents);
    g_test_add_func("/bicluster/exact-is-the-limit", test_exact_is_the_limit);
    g_test_add_func("/bicluster/one-step-by-hand", test_one_step_by_hand);
    g_test_add_func("/bicluster/products-of-many-atoms", test_products_of_many_atoms);
    g_test_add_func("/bicluster/start-from-genes", test_start_from_genes);
    g_test_add_func("/bicluster/centring", test_centring);
    g_test_add_func("/bicluster/lung", test_lung);
    g_test_add_func("/bicluster/leukaemia", test_leukaemia);
    g_test_add_func("/bicluster/planted", test_planted);
    g_test_add_func("/bicluster/units-and-orientation", test_units_and_orientation);
    g_test_add_func("/bicluster/threads-share-a-batch", test_threads_share_a_batch);
    g_test_add_func("/bicluster/troubles-are-reported", test_troubles_are_reported);
    return g_test_run();
}
