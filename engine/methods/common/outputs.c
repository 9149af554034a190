/* Columns of numbers that a stage writes whole. */
#include "engine/methods/common/outputs.h"

#include "engine/base/memory.h"

GPtrArray *adit_outputs_allocate(size_t count, size_t rows, const char *what, GError **error)
{
    g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func(g_free);

    if (!adit_memory_check((double)count * (double)rows * sizeof(double), what, error))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_add(outputs, adit_allocate_column(rows, sizeof(double), error));
        if (!outputs->pdata[i])
            return NULL;
    }
    return g_steal_pointer(&outputs);
}

AditColumn *adit_outputs_take_axis(GPtrArray *outputs, size_t axis, size_t rows, size_t missing)
{
    g_autofree char *name = g_strdup_printf("axis_%zu", axis + 1);

    return adit_column_new_counted(name, g_steal_pointer(&outputs->pdata[axis]), rows, NULL,
                                   missing, ADIT_ROLE_AUTOMATIC);
}
