/* A label that says how many rows a job would use. They are counted on another thread. */
#include "ui/row-count.h"

#include "engine/base/error.h"
#include "engine/run/run.h"
#include "ui/background.h"
#include "ui/widgets.h"

struct _AditRowCount {
    AdwBin parent;
    AditMonitor *counting;
};

G_DEFINE_FINAL_TYPE(AditRowCount, adit_row_count, ADW_TYPE_BIN)

typedef struct {
    AditDataset *dataset;
    AditJob *job;
    size_t source_rows;
} Count;

static void free_count(void *data)
{
    g_autofree Count *count = data;

    adit_dataset_unref(count->dataset);
    g_clear_pointer(&count->job, adit_job_free);
}

static void *count_rows(void *data, AditMonitor *monitor, GError **error)
{
    const Count *count = data;
    size_t used = adit_table_get_rows(count->dataset->table);
    size_t tested = 0;

    if (count->job)
        adit_count_rows_in_use(count->dataset, count->job, monitor, &used, &tested);
    return g_strdup_printf(
        tested > 0 ? _("%s of %s rows in use, and %s more for testing") : _("%s of %s rows in use"),
        adit_format_count(used, ADIT_TEXT), adit_format_count(count->source_rows, ADIT_TEXT),
        adit_format_count(tested, ADIT_TEXT));
}

static void on_counted(void *self, void *data, void *text, const GError *error)
{
    gtk_label_set_text(GTK_LABEL(adw_bin_get_child(self)), text);
}

void adit_row_count_show(AditRowCount *self, AditPreparation *preparation, AditJob *job)
{
    static const AditWork work = {count_rows, on_counted, free_count, g_free};
    const Count count = {adit_dataset_ref(adit_preparation_get_dataset(preparation)), job,
                         adit_table_get_rows(adit_preparation_get_source(preparation)->table)};

    adit_background_replace(self, &self->counting, &work, g_memdup2(&count, sizeof count));
}

static void dispose(GObject *object)
{
    adit_background_drop(&ADIT_ROW_COUNT(object)->counting);
    G_OBJECT_CLASS(adit_row_count_parent_class)->dispose(object);
}

static void adit_row_count_class_init(AditRowCountClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void adit_row_count_init(AditRowCount *self)
{
    adw_bin_set_child(ADW_BIN(self), adit_label_new(NULL, "numeric"));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self),
                                _("What is left of the table after the steps, and without the rows "
                                  "whose gaps the method cannot take"));
}
