/* A saved map: reading it back, and placing the rows of another table on it. */
#include "engine/base/error.h"
#include "engine/data/order.h"
#include "engine/methods/som/som.h"
#include "engine/report/saved-model.h"

static gboolean load_labels(AditSom *som, const AditSavedModel *saved, GError **error)
{
    const AditColumn *majority = adit_prototypes_find_column(som->saved, saved, "majority_class");

    som->labels = adit_columns_new();
    for (const char *const *name = adit_som_label_names; *name; name++) {
        const AditColumn *column = adit_prototypes_find_column(som->saved, saved, *name);
        if (!column || !adit_column_peek_values(column))
            return adit_saved_model_reject("codebook", error);
        g_ptr_array_add(som->labels, adit_column_rename(column, *name));
    }
    som->majority = majority ? adit_column_to_categorical(majority, SIZE_MAX) : NULL;
    return TRUE;
}

void *adit_som_load(const AditSavedModel *saved, GError **error)
{
    g_autoptr(AditSom) som = g_new0(AditSom, 1);

    som->saved = adit_prototypes_load(saved, "codebook", error);
    return som->saved && load_labels(som, saved, error) ? g_steal_pointer(&som) : NULL;
}

static AditColumn *look_up_classes(const AditColumn *majority, const int32_t *units, size_t rows)
{
    int32_t *keys = g_new(int32_t, rows);

    for (size_t row = 0; row < rows; row++)
        keys[row] = units[row] == ADIT_NO_KEY ? ADIT_NO_KEY
                                              : adit_column_get_key(majority, (size_t)units[row]);
    return adit_column_new_keyed("predicted", keys, rows, adit_column_get_levels(majority));
}

gboolean adit_som_apply(void *model, const AditRun *run, GError **error)
{
    const AditSom *som = model;
    GPtrArray *outputs = run->report->row_outputs;
    g_auto(AditPlacement) placed = {0};

    if (!adit_prototypes_place(som->saved, run, &placed, error))
        return FALSE;

    for (guint i = 0; i < som->labels->len; i++) {
        const AditColumn *label = som->labels->pdata[i];
        g_ptr_array_add(outputs,
                        adit_column_new_lookup(adit_column_get_name(label), placed.nearest,
                                               g_memdup2(adit_column_peek_values(label),
                                                         som->saved->count * sizeof(double))));
    }
    g_ptr_array_add(outputs, adit_column_ref(placed.distances));
    if (som->majority)
        g_ptr_array_add(outputs,
                        look_up_classes(som->majority, g_bytes_get_data(placed.nearest, NULL),
                                        adit_column_get_rows(placed.distances)));
    g_ptr_array_add(outputs, adit_column_ref(placed.flags));
    return TRUE;
}
