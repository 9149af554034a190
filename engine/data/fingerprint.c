/* A hash of a table's cells, and one of its names. */
#include "engine/data/fingerprint.h"

#include <math.h>
#include <xxhash.h>

enum { CHUNK_ROWS = 2048 };

static guint64 hash_text(const char *text, guint64 seed)
{
    return XXH3_64bits_withSeed(text, strlen(text) + 1, seed);
}

/* It depends on neither the order of the categories nor the bits of a NaN. */
static guint64 hash_cells(const AditColumn *column, guint64 hash)
{
    const size_t rows = adit_column_get_rows(column);
    const GPtrArray *levels = adit_column_get_levels(column);
    const double *values = levels ? NULL : adit_column_peek_values(column);
    g_autofree guint64 *of_levels = g_new0(guint64, levels ? levels->len + 1 : 1);
    union {
        double number;
        guint64 bits;
    } cells[CHUNK_ROWS];

    for (guint key = 0; levels && key < levels->len; key++)
        of_levels[key + 1] = hash_text(levels->pdata[key], 0);
    for (size_t first = 0; first < rows; first += CHUNK_ROWS) {
        const size_t count = MIN(CHUNK_ROWS, rows - first);
        const gboolean is_plain = values && adit_column_get_missing(column) == 0;

        for (size_t i = 0; !is_plain && i < count; i++) {
            if (levels)
                cells[i].bits = of_levels[adit_column_get_key(column, first + i) + 1];
            else if (adit_column_is_missing(column, first + i))
                cells[i].bits = G_MAXUINT64;
            else
                cells[i].number = adit_column_get_number(column, first + i);
        }
        hash = XXH3_64bits_withSeed(is_plain ? (const void *)(values + first) : cells,
                                    count * sizeof *cells, hash);
    }
    return hash;
}

const char *adit_dataset_get_fingerprint(const AditDataset *source)
{
    if (g_once_init_enter(&source->origin->fingerprint)) {
        guint64 cells = 0;
        guint64 names = 0;

        for (size_t i = 0; i < adit_table_get_column_count(source->table); i++) {
            cells = hash_cells(adit_table_get_column(source->table, i), cells);
            names = hash_text(adit_column_get_name(adit_table_get_column(source->table, i)), names);
        }
        g_once_init_leave(
            &source->origin->fingerprint,
            g_strdup_printf("%016" G_GINT64_MODIFIER "x%08x", cells, (unsigned)names));
    }
    return source->origin->fingerprint;
}

AditDataset *adit_dataset_take_fingerprint(AditDataset *source)
{
    if (source)
        adit_dataset_get_fingerprint(source);
    return source;
}
