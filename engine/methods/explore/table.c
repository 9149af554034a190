/* The method whose result is the table itself, as it has been read and prepared. */
#include "engine/base/error.h"
#include "engine/methods/method.h"

static void *fit(const AditRun *run, GError **error)
{
    return adit_table_dup_columns(run->dataset->table);
}

static gboolean report(void *model, const AditRun *run, GError **error)
{
    const GPtrArray *columns = model;

    for (guint i = 0; i < columns->len; i++)
        g_ptr_array_add(run->report->row_outputs, adit_column_ref(columns->pdata[i]));
    adit_report_add_number(run->report, "rows", N_("Rows"), (double)run->loop->row_count);
    adit_report_add_number(run->report, "columns", N_("Columns"), columns->len);
    return TRUE;
}

static const AditGuide guides[] = {
    {ADIT_OF_METHOD, "prepare",
     N_("This is the table after the import options and any steps, as a method would receive it; "
        "the file itself is unchanged. Check that the rows and columns that you expect are still "
        "there.")},
    {ADIT_OF_TABLE, "rows",
     N_("These are the rows and columns that are left after any steps. Columns named PC1, PC2 and "
        "so on are principal components, if a step has made them.")},
    {0},
};

const AditMethod adit_prepare_method = {
    .id = "prepare",
    .label = N_("Prepared table"),
    .help = N_("Print the table as tab-delimited text, as it is read and after any steps."),
    .guides = guides,
    .takes_roles = TRUE,
    .is_tool = TRUE,
    .gives_rows = TRUE,
    .gives_table = TRUE,
    .examples = (const AditExample[]){{N_("Drop repeated rows, and keep two principal components:"),
                                       "iris.tsv --drop-duplicates --pca 2"},
                                      {0}},
    .fit = fit,
    .report = report,
    .free_model = (GDestroyNotify)g_ptr_array_unref,
};
