/* Biclusters by dictionary learning: the method's declaration, and the order of its stages. */
#include "engine/methods/bicluster/bicluster.h"

#include "engine/base/error.h"

enum { MOST_ATOMS = 1000, WANTED_SAMPLES = 20000, WANTED_STEPS = 200, MOST_AUTOMATIC_PASSES = 200 };

#define RATE_PER_SAMPLE 0.005
#define STABLE_RATE 1.5       /* times a sample's mean sum of squares; from 2 an atom can swing */
#define TOLERATED_FAULTS 0.01 /* the share of unconverged codes that passes without a warning */

static const AditParameter parameters[] = {
    {.key = "atoms",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "3",
     .minimum = 1,
     .maximum = MOST_ATOMS,
     .label = N_("Biclusters"),
     .help = N_(
         "How many atoms to learn. Each is a pattern over the subjects, and gives one bicluster.")},
    {.key = "sparsity",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "low",
     .choices =
         (const AditChoice[]){
             {"low", N_("Low: broad")}, {"medium", N_("Medium")}, {"high", N_("High: tight")}, {0}},
     .label = N_("Sparsity"),
     .help = N_("How clearly a gene or a subject must follow a pattern to count. More sparsity "
                "gives smaller and cleaner biclusters, which explain less of the table.")},
    {.key = "genes-in-rows",
     .type = ADIT_PARAMETER_SWITCH,
     .fallback = ADIT_NO,
     .label = N_("Gene rows"),
     .help = N_("The rows are genes and the columns are subjects, as in a GCT file. Otherwise the "
                "rows are subjects.")},
    {.key = "batch",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "1",
     .maximum = 1e9,
     .label = N_("Batch"),
     .help = N_("How many genes make one step: 1 learns online, and 0 takes all. Threads and ranks "
                "share a batch in pieces of 64.")},
    {.key = "passes",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = 1e6,
     .label = N_("Passes"),
     .help = N_("How often to go over the genes; automatically enough for 20,000 genes and 200 "
                "steps, but at most 200 times.")},
    {.key = "stop-after",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = 1e9,
     .label = N_("Stop after"),
     .help = N_("End the learning once it has seen so many genes; automatically after the last "
                "pass. This suits a first try on a slow device."),
     .is_rare = TRUE},
    {.key = "order",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "file",
     .choices =
         (const AditChoice[]){{"file", N_("As in the file")}, {"shuffled", N_("Shuffled")}, {0}},
     .label = N_("Order"),
     .help = N_("In which order the genes come in each pass."),
     .is_rare = TRUE},
    {.key = "init",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "genes",
     .choices = (const AditChoice[]){{"genes", N_("From genes")}, {"random", N_("Random")}, {0}},
     .label = N_("Start"),
     .help = N_("Start each atom from the gene that the earlier ones explain least, or at random."),
     .is_rare = TRUE},
    {.key = "spread",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0.6",
     .maximum = 1e6,
     .label = N_("Spread"),
     .help = N_("One factor gives the centred table this root mean square, which the other "
                "constants suit. With 0 it stays in its own units."),
     .is_rare = TRUE},
    {.key = "gene-share",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0.25",
     .maximum = 1,
     .label = N_("Gene share"),
     .help = N_("A gene belongs to a bicluster if the atom's layer holds at least this share of "
                "its sum of squares."),
     .is_rare = TRUE},
    {.key = "rate",
     .type = ADIT_PARAMETER_REAL,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1e-9,
     .maximum = 1000,
     .label = N_("Rate"),
     .help = N_("The step of the atoms, μw; automatically 0.005 times the batch, but at most 1.5 ÷ "
                "a gene's mean sum of squares."),
     .is_rare = TRUE},
    {.key = "gamma",
     .type = ADIT_PARAMETER_REAL,
     .fallback = ADIT_AUTOMATIC,
     .maximum = 1e6,
     .label = N_("Gene cut"),
     .help = N_("The penalty γ that sets codes to 0; automatically as the sparsity says."),
     .is_rare = TRUE},
    {.key = "beta",
     .type = ADIT_PARAMETER_REAL,
     .fallback = ADIT_AUTOMATIC,
     .maximum = 1e6,
     .label = N_("Subject cut"),
     .help =
         N_("The penalty β that sets an atom's weights to 0; automatically as the sparsity says."),
     .is_rare = TRUE},
    {.key = "delta",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0.01",
     .minimum = 1e-6,
     .maximum = 1e6,
     .label = N_("Ridge"),
     .help = N_("The penalty δ on the squares of the codes."),
     .is_rare = TRUE},
    {.key = "coding",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "exact",
     .choices = (const AditChoice[]){{"exact", N_("Exact")}, {"diffusion", N_("Diffusion")}, {0}},
     .label = N_("Coding"),
     .help = N_("Solve for the limit of the agents' diffusion, or run its recursion."),
     .is_rare = TRUE},
    {.key = "coding-step",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0.01",
     .minimum = 1e-6,
     .maximum = 1,
     .label = N_("Coding step"),
     .help = N_("The step of the diffusion, μv."),
     .is_rare = TRUE},
    {.key = "iterations",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = 1e9,
     .label = N_("Iterations"),
     .help = N_("Of the diffusion, for each gene; automatically 2,000 for three atoms, and in "
                "proportion to the atoms ÷ the coding step."),
     .is_rare = TRUE},
    {0},
};

static const AditPreset presets[] = {
    {"paper", N_("As in the paper"),
     N_("The paper's constants: one pass of diffusion from a random start, on the table in its own "
        "units. They suit values that vary by about 0.6."),
     (const AditSetting[]){{"batch", "1"},
                           {"passes", "1"},
                           {"init", "random"},
                           {"spread", "0"},
                           {"rate", "0.005"},
                           {"gamma", "0.5"},
                           {"beta", "0.01"},
                           {"delta", "0.01"},
                           {"coding", "diffusion"},
                           {"coding-step", "0.01"},
                           {"iterations", "2000"},
                           {0}}},
    {0},
};

static const AditExample examples[] = {
    {N_("Find the genes that set groups of subjects apart:"),
     "planted-synthetic.tsv --atoms 3 --target group --out biclusters"},
    {N_("Find tight biclusters in a table with a row for each gene:"),
     "expression.gct --genes-in-rows --atoms 6 --sparsity high"},
    {0},
};

static const char *explain_unused(const AditJob *job, const char *key)
{
    if (g_str_equal(key, "coding") && adit_job_is_on_board(job))
        return _("A Parallella's agents always code by diffusion.");
    if ((g_str_equal(key, "coding-step") || g_str_equal(key, "iterations")) &&
        adit_job_is(job, "coding", "exact") && !adit_job_is_on_board(job))
        return _("The coding is exact.");
    if (g_str_equal(key, "sparsity") && adit_job_is_set(job, "gamma") &&
        adit_job_is_set(job, "beta"))
        return _("Both thresholds are given.");
    return NULL;
}

static gboolean check(const AditJob *job, GError **error)
{
    return !adit_job_is_on_board(job) || adit_job_get_size(job, "atoms") < CHIP_CORES ||
           adit_fail(error, ADIT_ERROR_USAGE,
                     _("A Parallella has 16 cores: one for each atom, and a master. So it learns "
                       "at most 15 atoms, and not %zu."),
                     adit_job_get_size(job, "atoms"));
}

static double suggest(const AditJob *job, const char *key, size_t rows)
{
    static const double gammas[] = {0.5, 1, 1.6};
    static const double betas[] = {0.01, 0.02, 0.03};
    const int level = adit_parameter_find_choice(adit_job_find_parameter(job, "sparsity"),
                                                 adit_job_get_text(job, "sparsity"));

    if (g_str_equal(key, "gamma"))
        return gammas[level];
    if (g_str_equal(key, "beta"))
        return betas[level];
    if (g_str_equal(key, "iterations"))
        return fmin(round(20 * adit_job_get_number(job, "atoms") /
                          (3 * adit_job_get_number(job, "coding-step"))),
                    1e9);
    return NAN;
}

static void fill_in(AditJob *job, const AditExpression *table)
{
    const double genes = (double)table->genes;
    const double batch = adit_job_get_size(job, "batch") > 0
                             ? fmin(adit_job_get_number(job, "batch"), genes)
                             : genes;

    if (adit_job_is_on_board(job))
        adit_job_set(job, "coding", "diffusion", NULL);
    for (const char *const *key = (const char *[]){"gamma", "beta", "iterations", NULL}; *key;
         key++) {
        if (!adit_job_is_set(job, *key) && !explain_unused(job, *key))
            adit_job_set_number(job, *key, suggest(job, *key, 0));
    }
    if (!adit_job_is_set(job, "passes"))
        adit_job_set_number(
            job, "passes",
            fmin(ceil(fmax(WANTED_SAMPLES, WANTED_STEPS * batch) / genes), MOST_AUTOMATIC_PASSES));
    if (!adit_job_is_set(job, "rate")) {
        const double rate =
            CLAMP(fmin(RATE_PER_SAMPLE * batch, STABLE_RATE * genes / table->squares), 1e-9, 1000);
        adit_job_set(job, "rate", adit_format_rounded(rate, 3, ADIT_TEXT), NULL);
    }
}

static void free_model(AditBiclusters *model)
{
    for (size_t k = 0; model->biclusters && k < model->dictionary.atoms; k++) {
        g_array_unref(model->biclusters[k].subjects);
        g_array_unref(model->biclusters[k].genes);
    }
    adit_expression_clear(&model->table);
    g_free(model->dictionary.weights);
    g_free(model->dictionary.gram);
    g_array_unref(model->stretches);
    g_free(model->codes);
    g_free(model->biclusters);
    g_free(model);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditBiclusters, free_model)

static gboolean check_size(const AditExpression *table, size_t atoms, const AditLoop *loop,
                           GError **error)
{
    const double subjects = (double)table->subjects;
    const double workers = (double)adit_team_count_workers(loop->team, SIZE_MAX);

    if (subjects * (double)MAX(atoms, ADIT_CODING_LANES) > G_MAXINT ||
        (double)table->genes * (double)atoms > G_MAXINT)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("The table has too many subjects or genes for %zu atoms."), atoms);
    return adit_memory_check(sizeof(double) * ((double)atoms * (2.0 * (double)table->genes +
                                                                (3 + 4 * workers) * subjects) +
                                               workers * ADIT_CODING_LANES * subjects),
                             _("A dictionary of so many atoms"), error);
}

static void *fit(const AditRun *run, GError **error)
{
    AditJob *job = run->job;
    const size_t atoms = adit_job_get_size(job, "atoms");
    g_autoptr(AditBiclusters) model = g_new0(AditBiclusters, 1);

    model->stretches = g_array_new(FALSE, TRUE, sizeof(AditLearningSpan));
    if (!adit_expression_read(&model->table, run, error) ||
        !check_size(&model->table, atoms, run->loop, error))
        return NULL;
    fill_in(job, &model->table);
    model->dictionary = (AditDictionary){
        atoms,
        model->table.subjects,
        g_new(double, atoms * model->table.subjects),
        g_new(double, atoms *atoms),
        adit_job_get_number(job, "gamma"),
        adit_job_get_number(job, "delta"),
        adit_job_get_number(job, "coding-step"),
        adit_job_is(job, "coding", "exact") ? 0 : adit_job_get_size(job, "iterations")};
    return adit_biclusters_learn(model, run, error) ? g_steal_pointer(&model) : NULL;
}

static gboolean score(void *model, const AditRun *run, GError **error)
{
    adit_expression_read_names(&((AditBiclusters *)model)->table, run);
    return adit_biclusters_code(model, run, error);
}

static const char *advise_on_coding(const AditJob *job)
{
    if (adit_job_is_on_board(job))
        return _("Give it more iterations or a smaller step.");
    return adit_job_is(job, "coding", "exact")
               ? _("Try fewer atoms or a larger ridge.")
               : _("Give it more iterations or a smaller step, or make it exact.");
}

static gboolean report(void *data, const AditRun *run, GError **error)
{
    AditBiclusters *model = data;
    AditReport *result = run->report;
    const size_t atoms = model->dictionary.atoms;

    if (adit_peers_get_rank(run->loop->peers) > 0)
        return TRUE;
    g_free(result->title);
    result->title = g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%zu bicluster", "%zu biclusters", atoms), atoms);
    adit_report_add_number(result, "explained", N_("Explained"), model->explained);
    adit_report_add_number(result, "subjects", N_("Subjects"), (double)model->table.subjects);
    adit_report_add_number(result, "genes", N_("Genes"), (double)model->table.genes);
    adit_report_add_number(result, "samples_per_second",
                           model->board.is_emulated ? N_("Genes/s, emulator")
                                                    : N_("Genes per second"),
                           adit_job_is_on_board(run->job) ? model->samples_per_second
                                                          : ceil(model->samples_per_second));
    if (adit_job_is_on_board(run->job))
        adit_board_work_report(&model->board, result);
    adit_report_add_number(result, "unconverged", NULL, model->unconverged);
    if (model->unconverged > TOLERATED_FAULTS)
        adit_report_warn(result, _("The coding of %.0f%% of the genes has not converged. %s"),
                         100 * model->unconverged, advise_on_coding(run->job));
    if (model->table.subjects > model->table.genes && !adit_job_is_on(run->job, "genes-in-rows"))
        adit_report_warn(result, _("The table has more rows than columns. If its rows are the "
                                   "genes, say so (--genes-in-rows)."));
    adit_biclusters_gather(model, adit_job_get_number(run->job, "gene-share"));
    adit_biclusters_tabulate(model, result);
    adit_biclusters_draw(model, result);
    return TRUE;
}

const AditMethod adit_bicluster_method = {
    .id = "bicluster",
    .label = N_("Biclustering"),
    .help = N_("Find which genes set which subjects apart, by learning a dictionary of patterns."),
    .guides = adit_bicluster_guides,
    .learns = TRUE,
    .is_unscaled = TRUE,
    .names_rows = TRUE,
    .device_kernels = "dictionary.cl",
    .runs_on_board = TRUE,
    .check = check,
    .parameters = parameters,
    .presets = presets,
    .examples = examples,
    .explain_unused = explain_unused,
    .suggest = suggest,
    .fit = fit,
    .score = score,
    .report = report,
    .free_model = (GDestroyNotify)free_model,
};
