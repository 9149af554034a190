/* A plain network in double precision: one row at a time, one unit at a time. */
#include "tests/reference-network.h"

enum { MOST_LAYERS = 5, MOST_UNITS = 200 };

/* The weights lie as in a saved model: each unit's bias, and then its weights. */
typedef struct {
    const AditJob *job;
    Matrix rows; /* as z-scores; row i is of class i % classes */
    size_t classes;
    size_t layers;
    size_t sizes[MOST_LAYERS + 1];
    Matrix weights;
} Plain;

static Matrix get_weights(const AditReport *report)
{
    g_autoptr(GPtrArray) tables = adit_report_list_model_tables(report);
    const AditTable *table = ((const AditReportTable *)tables->pdata[tables->len - 1])->table;
    Matrix weights = matrix_new(adit_table_get_rows(table), 1);

    g_assert(weights.values);
    for (size_t i = 0; i < weights.rows; i++)
        weights.values[i] = get_cell(table, "weight", i);
    return weights;
}

static double logistic(double sum)
{
    return 1 / (1 + exp(-sum));
}

static void go_forward(const Plain *plain, size_t row, double values[][MOST_UNITS])
{
    const char activation = *adit_job_get_text(plain->job, "activation");
    const double *weight = plain->weights.values;

    memcpy(values[0], matrix_row(&plain->rows, row), plain->sizes[0] * sizeof(double));
    for (size_t l = 1; l <= plain->layers; l++) {
        for (size_t unit = 0; unit < plain->sizes[l]; unit++) {
            double sum = *weight++;
            for (size_t j = 0; j < plain->sizes[l - 1]; j++)
                sum += *weight++ * values[l - 1][j];
            values[l][unit] = l == plain->layers  ? sum
                              : activation == 'l' ? logistic(sum)
                              : activation == 't' ? tanh(sum)
                                                  : fmax(sum, 0);
        }
    }
}

static double judge(const Plain *plain, const double *sums, size_t own, double *slopes)
{
    const size_t outputs = plain->sizes[plain->layers];
    const gboolean is_squared = adit_job_is(plain->job, "loss", "squared");
    double total = outputs == 1;
    double loss = 0;

    for (size_t k = 0; k < outputs; k++)
        total += exp(sums[k]);
    for (size_t k = 0; k < outputs; k++) {
        const double target = own == k + (outputs == 1);
        const double value = is_squared ? logistic(sums[k]) : exp(sums[k]) / total;

        loss += is_squared ? pow(value - target, 2) / 2 : -target * sums[k];
        slopes[k] = (value - target) * (is_squared ? value * (1 - value) : 1);
    }
    return is_squared ? loss : loss + log(total);
}

static void go_backward(const Plain *plain, double values[][MOST_UNITS],
                        double slopes[][MOST_UNITS], double share, double *gradient)
{
    const char activation = *adit_job_get_text(plain->job, "activation");
    size_t place = plain->weights.rows;

    for (size_t l = plain->layers; l > 0; l--) {
        for (size_t unit = plain->sizes[l]; unit-- > 0;) {
            for (size_t j = plain->sizes[l - 1]; j-- > 0;) {
                const double x = values[l - 1][j];
                gradient[--place] += share * slopes[l][unit] * x;
                slopes[l - 1][j] += slopes[l][unit] * plain->weights.values[place] *
                                    (activation == 'l'   ? x * (1 - x)
                                     : activation == 't' ? 1 - x * x
                                                         : x > 0);
            }
            gradient[--place] += share * slopes[l][unit];
        }
    }
}

/* The mean loss. A job's class weights, if it has any, are c1=3. `gradient` may be NULL. */
static double find_loss(const Plain *plain, double *gradient)
{
    const double first_weight = adit_job_is(plain->job, "class-weights", "none") ? 1 : 3;
    const double total =
        (double)plain->rows.rows +
        (first_weight - 1) * ceil((double)plain->rows.rows / (double)plain->classes);
    double loss = 0;

    for (size_t row = 0; row < plain->rows.rows; row++) {
        const double share = (row % plain->classes == 0 ? first_weight : 1) / total;
        double values[MOST_LAYERS + 1][MOST_UNITS] = {0};
        double slopes[MOST_LAYERS + 1][MOST_UNITS] = {0};

        go_forward(plain, row, values);
        loss += share *
                judge(plain, values[plain->layers], row % plain->classes, slopes[plain->layers]);
        if (gradient)
            go_backward(plain, values, slopes, share, gradient);
    }
    return loss;
}

static void standardise(Matrix *rows)
{
    for (size_t j = 0; j < rows->columns; j++) {
        double mean = 0;
        double squares = 0;

        for (size_t i = 0; i < rows->rows; i++)
            mean += matrix_row(rows, i)[j] / (double)rows->rows;
        for (size_t i = 0; i < rows->rows; i++)
            squares += pow(matrix_row(rows, i)[j] - mean, 2);
        for (size_t i = 0; i < rows->rows; i++)
            matrix_row(rows, i)[j] =
                (matrix_row(rows, i)[j] - mean) / sqrt(squares / (double)(rows->rows - 1));
    }
}

/* Trains with Adit, and starts a plain network where that has started. */
static AditReport *start(Plain *plain, size_t rows, size_t columns, size_t classes,
                         const char *settings)
{
#define FIXED "target=class batch=0 validation=0 init=narrow "
    *plain = (Plain){.rows = make_rows(rows, columns, 7), classes, .sizes = {columns}};

    g_autoptr(AditDataset) inputs = dataset_from_matrix(&plain->rows);
    g_autoptr(AditDataset) dataset = dataset_add_classes(inputs, "class", classes);
    g_autoptr(AditReport) untrained = run_method(
        "mlp", dataset, FIXED "%s rate=1e-9 optimizer=momentum epochs=1 device=cpu", settings);
    AditReport *report = run_method("mlp", dataset, FIXED "%s", settings);
    g_auto(GStrv) hidden = g_strsplit(adit_job_get_text(report->job, "hidden"), ",", -1);

    for (char **units = hidden; *units && **units != '0'; units++)
        plain->sizes[++plain->layers] = g_ascii_strtoull(*units, NULL, 10);
    plain->sizes[++plain->layers] = classes == 2 ? 1 : classes;
    plain->job = report->job;
    plain->weights = get_weights(untrained);
    standardise(&plain->rows);
    return report;
}

static void clear_plain(Plain *plain)
{
    matrix_clear(&plain->rows);
    matrix_clear(&plain->weights);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plain, clear_plain)

void check_network_gradients(const char *settings)
{
    static const char *const activations[] = {"logistic", "tanh", "relu"};
    const double step = 1e-6;

    for (size_t n = 0; n < 12; n++) {
        g_autofree char *all = g_strdup_printf(
            "hidden=5,6 optimizer=momentum rate=1 decay=0 epochs=1 activation=%s loss=%s %s",
            activations[n % 3], n % 2 ? "squared" : "entropy", settings);
        g_auto(Plain) plain = {0};
        g_autoptr(AditReport) report = start(&plain, 37, 3, n < 6 ? 2 : 5, all);
        g_auto(Matrix) after = get_weights(report);

        for (size_t i = 0; i < after.rows; i++) {
            const double before = plain.weights.values[i];

            plain.weights.values[i] = before + step;
            const double above = find_loss(&plain, NULL);
            plain.weights.values[i] = before - step;
            const double below = find_loss(&plain, NULL);
            plain.weights.values[i] = before;
            g_assert_cmpfloat_with_epsilon(before - after.values[i], (above - below) / (2 * step),
                                           5e-7);
        }
    }
}

static double measure_gap(const Matrix *one, const Matrix *other)
{
    double squares = 0;

    for (size_t i = 0; i < one->rows; i++)
        squares += pow(one->values[i] - (other ? other->values[i] : 0), 2);
    return sqrt(squares);
}

double compare_weights(const AditReport *one, const AditReport *other)
{
    g_auto(Matrix) first = get_weights(one);
    g_auto(Matrix) second = get_weights(other);

    return measure_gap(&first, &second) / measure_gap(&second, NULL);
}

/* `moments` has a velocity and a mean square for each weight. */
static void descend(Plain *plain, const double *gradient, const Matrix *moments, int step)
{
    const double rate = adit_job_get_number(plain->job, "rate");
    const double decay = adit_job_get_number(plain->job, "decay");
    const gboolean is_adam = adit_job_is(plain->job, "optimizer", "adam");
    size_t i = 0;

    g_assert(plain->weights.values);
    for (size_t l = 1; l <= plain->layers; l++) {
        for (size_t n = 0; n < plain->sizes[l] * (plain->sizes[l - 1] + 1); n++, i++) {
            const double slope =
                gradient[i] +
                (n % (plain->sizes[l - 1] + 1) ? decay * plain->weights.values[i] : 0);
            double *moment = matrix_row(moments, i);

            moment[0] = 0.9 * moment[0] + (is_adam ? 0.1 : 1) * slope;
            moment[1] = 0.999 * moment[1] + 0.001 * slope * slope;
            plain->weights.values[i] -=
                rate * (is_adam ? moment[0] / (1 - pow(0.9, step)) /
                                      sqrt(moment[1] / (1 - pow(0.999, step)) + 1e-16)
                                : moment[0]);
        }
    }
}

void check_network_steps(size_t rows, size_t columns, size_t classes, const char *settings)
{
    g_autofree char *all = g_strconcat("epochs=3 decay=0.01 ", settings, NULL);
    g_auto(Plain) plain = {0};
    g_autoptr(AditReport) report = start(&plain, rows, columns, classes, all);
    g_auto(Matrix) before = matrix_dup(&plain.weights);
    g_auto(Matrix) after = get_weights(report);
    g_auto(Matrix) moments = matrix_new(after.rows, 2);

    for (int step = 1; step <= 3; step++) {
        g_auto(Matrix) gradient = matrix_new(after.rows, 1);
        const double loss = find_loss(&plain, gradient.values);

        g_assert_cmpfloat_with_epsilon(
            get_cell(get_table(report, "epochs"), "loss", (size_t)step - 1), loss, 1e-5 * loss);
        descend(&plain, gradient.values, &moments, step);
    }
    g_assert_cmpfloat(measure_gap(&after, &plain.weights), <,
                      1e-4 * measure_gap(&before, &plain.weights));
}

void check_awkward_networks(const char *settings)
{
    static const struct {
        size_t rows, columns, classes;
        const char *settings;
    } cases[] = {
        {2, 1, 2, "hidden=1 activation=tanh"},
        {17, 15, 3, "hidden=0 optimizer=momentum"},
        {47, 16, 2, "hidden=17,4,33 activation=logistic loss=squared optimizer=momentum rate=2"},
        {65, 17, 5, "hidden=7,1,9 activation=tanh class-weights=c1=3"},
        {300, 65, 26, "hidden=136,49 optimizer=momentum"},
        {8300, 3, 4, "hidden=15 loss=squared class-weights=c1=3"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *all = g_strjoin(" ", cases[i].settings, settings, NULL);
        check_network_steps(cases[i].rows, cases[i].columns, cases[i].classes, all);
    }
}
