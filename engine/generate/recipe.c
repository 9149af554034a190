/* The parameters of a generated table, and the recipe that they make. */
#include "engine/generate/recipe.h"

#include "engine/base/error.h"

#include <math.h>

enum { WAVE_COLUMNS = 21, MOST_COLUMNS = 100000 };

static const AditParameter parameters[] = {
    {.key = "kind",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "waveform",
     .choices = (const AditChoice[]){{"waveform", N_("Breiman's waveform")},
                                     {"blobs", N_("Gaussian blobs")},
                                     {"unbalanced", N_("Unbalanced classes")},
                                     {0}},
     .label = N_("Kind"),
     .help =
         N_("Three classes of noisy waves in 21 columns; round normal classes of equal size; or "
            "such classes in given shares.")},
    {.key = "rows",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "5000",
     .minimum = 1,
     .maximum = G_MAXINT32,
     .label = N_("Rows"),
     .help = N_("How many rows the table has.")},
    {.key = "noise",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "0",
     .maximum = MOST_COLUMNS,
     .label = N_("Noise columns"),
     .help = N_("How many further columns hold nothing but noise.")},
    {.key = "columns",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "10",
     .minimum = 1,
     .maximum = MOST_COLUMNS,
     .label = N_("Columns"),
     .help = N_("How many columns the classes differ in.")},
    {.key = "classes",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "3",
     .minimum = 1,
     .maximum = ADIT_MOST_CLASSES,
     .label = N_("Classes"),
     .help = N_("How many classes there are.")},
    {.key = "shares",
     .type = ADIT_PARAMETER_NUMBERS,
     .label = N_("Shares"),
     .help =
         N_("The sizes of unbalanced classes, in proportion, such as 90,9,1. Unless given, class "
            "k has 1/k² of the first one's rows.")},
    {.key = "separation",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "4",
     .maximum = 1e6,
     .label = N_("Separation"),
     .help = N_("The typical distance between two classes' centres, in standard deviations.")},
    {.key = "seed",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "1",
     .maximum = G_MAXUINT32,
     .label = N_("Seed"),
     .help =
         N_("The same seed gives the same table. Another gives other rows of the same classes.")},
    {0},
};

static const char *explain_unused(const AditJob *job, const char *key)
{
    const gboolean has_shares = adit_job_is(job, "kind", "unbalanced");

    if (g_str_equal(key, "shares") && !has_shares)
        return _("Only unbalanced classes have shares.");
    if (adit_job_is(job, "kind", "waveform") &&
        g_strv_contains((const char *[]){"columns", "classes", "separation", NULL}, key))
        return _("The waveform has its own 21 columns and 3 classes.");
    if (g_str_equal(key, "classes") && has_shares && adit_job_is_set(job, "shares"))
        return _("There is a class for each share.");
    return NULL;
}

/* The classes' sizes, in proportion. */
static GArray *list_shares(const AditJob *job)
{
    const gboolean is_unbalanced = adit_job_is(job, "kind", "unbalanced");

    if (is_unbalanced && adit_job_is_set(job, "shares"))
        return adit_list_parse(adit_job_get_text(job, "shares"), FALSE, NULL);

    GArray *shares = g_array_new(FALSE, FALSE, sizeof(AditListed));
    const size_t count =
        adit_job_is(job, "kind", "waveform") ? 3 : adit_job_get_size(job, "classes");
    for (size_t group = 1; group <= count; group++)
        g_array_append_vals(shares, &(AditListed){NULL, is_unbalanced ? pow((double)group, -2) : 1},
                            1);
    return shares;
}

static gboolean check(const AditJob *job, GError **error)
{
    g_autoptr(GArray) shares = list_shares(job);
    gboolean are_valid = shares->len > 0 && shares->len <= ADIT_MOST_CLASSES;

    for (guint group = 0; group < shares->len; group++)
        are_valid &= g_array_index(shares, AditListed, group).number > 0;
    if (!are_valid)
        return adit_fail(error, ADIT_ERROR_USAGE, _("Give from 1 to 1,000 shares, each above 0."));
    return shares->len <= adit_job_get_size(job, "rows") ||
           adit_fail(error, ADIT_ERROR_USAGE, _("%u classes need at least as many rows."),
                     shares->len);
}

const AditMethod adit_generate_method = {
    .id = "generate",
    .label = N_("Generate a Table"),
    .help = N_("Make a table of any size, with the inputs v1, v2 and so on, and a class."),
    .operand = "kind",
    .parameters = parameters,
    .examples =
        (const AditExample[]){
            {N_("Waves with 100 further columns of noise:"),
             "waveform --rows 500000 --noise 100 --out wave.tsv"},
            {N_("Two very unequal classes, to standard output:"),
             "unbalanced --rows 10000 --columns 20 --shares 99,1"},
            {0},
        },
    .check = check,
    .explain_unused = explain_unused,
};

void adit_recipe_clear(AditRecipe *recipe)
{
    g_ptr_array_unref(recipe->classes);
    g_free(recipe->ends);
}

AditRecipe adit_recipe_read(const AditJob *job)
{
    g_autoptr(GArray) shares = list_shares(job);
    AditRecipe recipe = {adit_job_is(job, "kind", "waveform"), adit_job_get_size(job, "seed"),
                         adit_job_get_size(job, "rows")};
    double total = 0;
    double so_far = 0;

    recipe.informative = recipe.is_waveform ? WAVE_COLUMNS : adit_job_get_size(job, "columns");
    recipe.columns = recipe.informative + adit_job_get_size(job, "noise");
    recipe.spread = adit_job_get_number(job, "separation") / sqrt(2 * (double)recipe.informative);
    recipe.classes = g_ptr_array_new_with_free_func(g_free);
    recipe.ends = g_new0(size_t, shares->len);
    for (guint group = 0; group < shares->len; group++)
        total += g_array_index(shares, AditListed, group).number;
    for (guint group = 0; group < shares->len; group++) {
        so_far += g_array_index(shares, AditListed, group).number;
        g_ptr_array_add(recipe.classes, g_strdup_printf("c%u", group + 1));
        /* Each class gets at least one row. */
        recipe.ends[group] =
            CLAMP((size_t)rint(so_far / total * (double)recipe.rows),
                  group ? recipe.ends[group - 1] + 1 : 1, recipe.rows - (shares->len - 1 - group));
    }
    return recipe;
}
