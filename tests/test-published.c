/* Figures that Tanagra and SAS have printed, to their printed digits.
 *
 * Those for the alcohols, the votes and the Bordeaux wines are from R. Rakotomalala, Pratique de
 * l'Analyse Discriminante Linéaire (2020). Those for iris are from the SAS/STAT User's Guide. */
#include "engine/report/views.h"
#include "tests/support.h"

/* A figure that ends in ~ was rounded twice in print, and may be off by its last digit. */
static void assert_printed(double actual, const char *printed)
{
    const char *point = strchr(printed, '.');
    const double unit = pow(10, point ? -(double)strspn(point + 1, "0123456789") : 0);

    g_assert_cmpfloat_with_epsilon(actual, g_ascii_strtod(printed, NULL),
                                   strchr(printed, '~') ? unit : 0.500001 * unit);
}

/* `text` has a line of column names, and then a line for each row, which its first word names. A
 * row may stop early. */
static void assert_table(const AditReport *report, const char *id, const char *text)
{
    const AditTable *table = get_table(report, id);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_auto(GStrv) names = g_strsplit(lines[0], " ", -1);

    for (char **line = lines + 1; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", -1);
        const size_t row = find_row(table, names[0], words[0]);
        for (size_t i = 1; words[i]; i++)
            assert_printed(get_cell(table, names[i], row), words[i]);
    }
}

static void assert_steps(const AditReport *report, const char *expected)
{
    const AditTable *steps = get_table(report, "steps");
    g_autoptr(GString) taken = g_string_new(NULL);

    for (size_t row = 0; row < adit_table_get_rows(steps); row++)
        g_string_append_printf(taken, "%s %s;", get_text(steps, "variable", row),
                               get_text(steps, "action", row));
    g_assert_cmpstr(taken->str, ==, expected);
}

static AditReport *analyse(const char *file, const char *settings)
{
    g_autoptr(AditDataset) dataset = import_outside(file);

    return dataset ? run_method("lda", dataset, "%s", settings) : NULL;
}

static void test_alcohols(void)
{
    g_autoptr(AditReport) report = analyse("tanagra_alcohol_train.tsv", "target=TYPE");

    if (!report)
        return;
    assert_table(report, "functions",
                 "variable KIRSCH MIRAB POIRE\n"
                 "MEOH 0.003428 0.029028 0.033390\n"
                 "ACET 0.006390 0.016413 0.007513\n"
                 "BU1 -0.063681 0.405390 0.318047\n"
                 "BU2 -0.000883 0.071352 0.114993\n"
                 "ISOP 0.023082 0.029763 -0.008486\n"
                 "MEPR 0.037494 -0.128942 0.061780\n"
                 "PRO1 0.001971 -0.005413 -0.008318\n"
                 "ACAL 0.066184 -0.226424 -0.130332\n"
                 "constant -5.016453 -18.840686~ -24.764879");
    assert_table(report, "variables",
                 "variable wilks_lambda partial_lambda f p df1 df2\n"
                 "MEOH 0.11798~ 0.56549 16.13607 0.000006 2 42\n"
                 "ACET 0.07415 0.89967 2.34196 0.10857 2 42\n"
                 "BU1 0.08418 0.79248~ 5.49926 0.00756 2 42\n"
                 "BU2 0.09570 0.69714 9.12300 0.00051 2 42\n"
                 "ISOP 0.07231 0.92260 1.76176 0.18420 2 42\n"
                 "MEPR 0.08780 0.75985 6.63695 0.00313 2 42\n"
                 "PRO1 0.09240 0.72204 8.08434 0.00107 2 42\n"
                 "ACAL 0.07588 0.87915 2.88670 0.06689~ 2 42");
    assert_table(
        report, "tests",
        "test statistic value df1 df2\nbartlett 0.0667 123.1845 16\nrao 0.0667 15.0761 16 84");
    assert_table(report, "functions",
                 "variable KIRSCH MIRAB POIRE\n"
                 "constant -5.01645 -18.84069 -24.76488\n"
                 "MEOH 0.00343 0.02903 0.03339\n"
                 "ACET 0.00639 0.01641 0.00751\n"
                 "BU1 -0.06368 0.40539 0.31805\n"
                 "BU2 -0.0008832 0.07135 0.11499\n"
                 "ISOP 0.02308 0.02976 -0.00849\n"
                 "MEPR 0.03749 -0.12894 0.06178\n"
                 "PRO1 0.00197 -0.00541 -0.00832\n"
                 "ACAL 0.06618 -0.22642 -0.13033");
    assert_table(report, "generalised_distances",
                 "class KIRSCH MIRAB POIRE\n"
                 "KIRSCH 2.23606 29.85787 37.95913\n"
                 "MIRAB 29.60754 2.48639 7.21611\n"
                 "POIRE 38.28417 7.79147 1.91102");
    assert_table(report, "confusion",
                 "actual KIRSCH MIRAB POIRE\nKIRSCH 17 0 0\nMIRAB 0 14 1\nPOIRE 0 2 18");
    assert_table(report, "per_class",
                 "class error_rate\nKIRSCH 0.0000\nMIRAB 0.0667\nPOIRE 0.1000");
    assert_printed(get_summary(report, "variables"), "8");
    assert_printed(get_summary(report, "log_determinant"), "58.32674");
    assert_printed(get_summary(report, "error_rate"), "0.0577");
}

static void test_forward_selection(void)
{
    g_autoptr(AditReport) report =
        analyse("tanagra_alcohol_train.tsv", "target=TYPE selection=forward enter=0.01");

    if (!report)
        return;
    assert_steps(report, "MEOH entered;BU1 entered;MEPR entered;ACAL refused;");
    assert_table(report, "steps",
                 "variable partial_r_squared f wilks_lambda average_squared_correlation\n"
                 "MEOH 0.7174 62.19 0.28262884 0.35868558\n"
                 "BU1 0.3187 11.23 0.19254694 0.41786644\n"
                 "MEPR 0.2325 7.12 0.14778601 0.51868897");
    assert_table(report, "steps",
                 "variable wilks_lambda f p\n"
                 "MEOH 0.2826 62.19 0.0000\n"
                 "BU1 0.1925 11.23 0.0001\n"
                 "MEPR 0.1478 7.12 0.0020\n"
                 "ACAL 0.1274 3.69 0.0327");
    assert_table(report, "functions",
                 "variable KIRSCH MIRAB POIRE\n"
                 "MEOH 0.006922 0.021321 0.022619\n"
                 "BU1 -0.076617 0.401044 0.373522\n"
                 "MEPR 0.086678 -0.032474 0.046747\n"
                 "constant -3.610717 -14.775375 -18.371099");
    assert_table(report, "variables",
                 "variable wilks_lambda partial_lambda f p df1 df2\n"
                 "MEOH 0.220542 0.670102 11.56927 0.000082 2 47\n"
                 "BU1 0.221217 0.668058 11.67659 0.000076 2 47\n"
                 "MEPR 0.192547 0.767532 7.1176 0.001994 2 47");
}

static void test_backward_selection(void)
{
    g_autoptr(AditReport) report =
        analyse("tanagra_alcohol_train.tsv", "target=TYPE selection=backward stay=0.01");

    if (!report)
        return;
    assert_steps(report, "ISOP removed;ACET removed;ACAL removed;BU1 kept;");
    assert_table(report, "steps",
                 "variable wilks_lambda f p\n"
                 "ISOP 0.0723 1.76 0.1842\n"
                 "ACET 0.0798 2.23 0.1193\n"
                 "ACAL 0.0865 1.84 0.1714\n"
                 "BU1 0.1102 6.16 0.0043");
    assert_table(report, "functions", "variable\nMEOH\nBU1\nBU2\nMEPR\nPRO1");
    assert_printed(get_summary(report, "variables"), "5");
}

/* Once from the book's own indicator columns, and once from the categories. */
static void test_votes(void)
{
    g_autoptr(AditReport) coded = analyse("tanagra_vote.tsv", "target=group");

    if (!coded)
        return;
    assert_table(coded, "functions",
                 "variable republican democrat\n"
                 "adop_n 9.194079 3.507947\n"
                 "adop_u 4.119102 2.285905\n"
                 "edu_n 3.792938 7.901733\n"
                 "edu_u 3.740122 5.484684\n"
                 "constant -5.256489 -4.045261");
    assert_table(coded, "variables",
                 "variable wilks_lambda partial_lambda f p df1 df2\n"
                 "adop_n 0.525985 0.715704 170.80741 0.0000 1 430\n"
                 "adop_u 0.379091 0.993031 3.01772 0.0831 1 430\n"
                 "edu_n 0.451937 0.832967 86.22676 0.0000 1 430\n"
                 "edu_u 0.382077 0.985271 6.42802 0.0116 1 430");
    assert_table(
        coded, "tests",
        "test statistic value df1 df2\nbartlett 0.3764 421.0751 4\nrao 0.3764 178.0632 4 430");
    assert_table(coded, "confusion",
                 "actual republican democrat\nrepublican 144 24\ndemocrat 30 237");
    assert_printed(100 * get_summary(coded, "error_rate"), "12.41");

    g_autoptr(AditReport) categorical =
        analyse("tanagra_vote.tsv", "target=group inputs=adop_budget,edu_spending");
    assert_table(categorical, "functions",
                 "variable republican democrat\n"
                 "adop_budget=n 9.194079 3.507947\n"
                 "adop_budget=u 4.119102 2.285905\n"
                 "edu_spending=n 3.792938 7.901733\n"
                 "edu_spending=u 3.740122 5.484684\n"
                 "constant -5.256489 -4.045261");
}

static void test_bordeaux(void)
{
    g_autoptr(AditReport) report = analyse("tanagra_bordeaux.tsv", "target=Qualite");

    if (!report)
        return;
    assert_table(report, "tests",
                 "test statistic value df1 df2\nbartlett 0.2053 46.7122 8\nrao 0.2053 8.4505 8 56");
    assert_printed(get_cell(get_table(report, "canonical"), "eigenvalue", 0), "3.278860");
    assert_printed(get_cell(get_table(report, "canonical"), "eigenvalue", 1), "0.138574");
}

static void test_iris_in_millimetres(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");

    for (size_t j = 0; j < 4; j++) {
        g_autoptr(AditDataset) before = iris;
        iris = dataset_change_unit(
            before, adit_column_get_name(adit_table_get_column(before->table, j)), 10, 0);
    }

    g_autoptr(AditReport) quadratic =
        run_method("qda", iris, "target=Species evaluation=leave-one-out");
    assert_printed(get_summary(quadratic, "error_rate"), "0.0200");
    assert_printed(get_summary(quadratic, "test_error_rate"), "0.0267");

    g_autoptr(AditReport) report = run_method("lda", iris, "target=Species");
    assert_table(report, "between_products",
                 "variable Sepal.Length Sepal.Width Petal.Length Petal.Width\n"
                 "Sepal.Length 6321.21333 -1995.26667 16524.84000 7127.93333\n"
                 "Sepal.Width -1995.26667 1134.49333 -5723.96000 -2293.26667\n"
                 "Petal.Length 16524.84000 -5723.96000 43710.28000 18677.40000\n"
                 "Petal.Width 7127.93333 -2293.26667 18677.40000 8041.33333");
    assert_table(report, "total_products",
                 "variable Sepal.Length Sepal.Width Petal.Length Petal.Width\n"
                 "Sepal.Length 10216.83333 -632.26667 18987.30000 7692.43333\n"
                 "Sepal.Width -632.26667 2830.69333 -4911.88000 -1812.42667\n"
                 "Petal.Length 18987.30000 -4911.88000 46432.54000 19304.58000\n"
                 "Petal.Width 7692.43333 -1812.42667 19304.58000 8656.99333");
    assert_table(report, "distances",
                 "class setosa versicolor virginica\n"
                 "setosa 0 89.86419 179.38471\n"
                 "versicolor 89.86419 0 17.20107\n"
                 "virginica 179.38471 17.20107 0");
    assert_table(report, "distance_tests",
                 "class f df1 df2\nsetosa 550.18889 4 144\nversicolor 105.31265 4 144");
    assert_printed(get_cell(get_table(report, "distance_tests"), "f", 1), "1098");
    assert_table(report, "variables",
                 "variable r_squared\nSepal.Width 0.4008\nPetal.Length 0.9414");
}

/* As a file: the header and the first `most` rows, but for those that `except` holds too. */
static char *write_rows(const char *name, const AditTable *table, size_t most,
                        const AditTable *except)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *text = adit_table_to_tsv(table);
    g_autofree char *other_text = except ? adit_table_to_tsv(except) : g_strdup("");
    g_autoptr(GString) kept = g_string_new(NULL);
    char *rest = other_text;

    strsep(&rest, "\n");
    while (rest)
        g_hash_table_add(known, strsep(&rest, "\n"));
    rest = text;
    for (size_t count = 0; rest && count <= most; count++) {
        const char *line = strsep(&rest, "\n");
        if (!g_hash_table_contains(known, line))
            g_string_append_printf(kept, "%s\n", line);
    }
    return write_file(name, kept->str, -1);
}

/* The UCI repository gives 58% for this training set. The test rows are a sample of its own. */
static void test_covertype(void)
{
    g_autoptr(AditDataset) first = import_outside("covtype_first15120.tsv");
    g_autoptr(AditDataset) sample = first ? import_outside("covtype_sample92962.tsv.gz") : NULL;

    if (!sample)
        return;

    g_autofree char *training_path = write_rows("training.tsv", first->table, 11340, NULL);
    g_autofree char *test_path = write_rows("test.tsv", sample->table, SIZE_MAX, first->table);
    g_autoptr(AditDataset) training = import_path(training_path, NULL);
    g_autoptr(AditReport) report =
        run_method("lda", training, "target=Cover_Type evaluation=test test=%s", test_path);

    assert_table(report, "evaluation", "evaluation rows\nresubstitution 11340\ntest 90515");
    assert_printed(100 * (1 - get_summary(report, "test_error_rate")), "58.25");
    assert_printed(get_summary(report, "variables"), "50");
    assert_table(report, "tests", "test df1\nbartlett 300");
    g_assert_true(has_warning(report->warnings, "“Soil_Type7”, “Soil_Type15” are constant"));
    g_assert_true(has_warning(report->warnings, "“Wilderness_Area4”, “Soil_Type40” are linearly"));

    /* For back-propagation it gives 70%. */
    g_autoptr(AditReport) network =
        run_method("mlp", training, "target=Cover_Type evaluation=test test=%s", test_path);
    g_assert_cmpfloat(get_summary(network, "test_error_rate"), <=, 0.3);
}

static void test_network_on_letter(void)
{
    g_autoptr(AditDataset) letter = import_outside("letter.tsv");

    if (!letter)
        return;

    g_autofree char *training_path = write_rows("training.tsv", letter->table, 16000, NULL);
    g_autoptr(AditDataset) training = import_path(training_path, NULL);
    /* Some test rows repeat training rows. Leaving those out only makes it harder. */
    g_autofree char *test_path = write_rows("test.tsv", letter->table, SIZE_MAX, training->table);
    g_autoptr(AditReport) report =
        run_method("mlp", training, "target=lettr evaluation=test test=%s", test_path);

    g_assert_cmpfloat(get_summary(report, "test_error_rate"), <=, 0.05);
}

static void test_network_on_shuttle(void)
{
    g_autofree char *path = outside_path("shuttle_test.tsv");

    if (!path)
        return;

    g_autoptr(AditDataset) training = import_sample("shuttle.tsv");
    g_autoptr(AditReport) report =
        run_method("mlp", training, "target=Class evaluation=test test=%s", path);
    g_assert_cmpfloat(get_summary(report, "test_error_rate"), <=, 0.005);
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/published/alcohols", test_alcohols);
    g_test_add_func("/published/forward-selection", test_forward_selection);
    g_test_add_func("/published/backward-selection", test_backward_selection);
    g_test_add_func("/published/votes", test_votes);
    g_test_add_func("/published/bordeaux", test_bordeaux);
    g_test_add_func("/published/iris", test_iris_in_millimetres);
    g_test_add_func("/published/covertype", test_covertype);
    g_test_add_func("/published/network-on-letter", test_network_on_letter);
    g_test_add_func("/published/network-on-shuttle", test_network_on_shuttle);
    return g_test_run();
}
