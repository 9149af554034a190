/* One reading of a file, shared by the files that each do a part of it. */
#pragma once

#include "engine/import/body.h"
#include "engine/import/builder.h"
#include "engine/import/import.h"

typedef struct {
    const AditImport *import;
    AditLayout *layout;
    AditBody *body;
    AditReading reading;
    gboolean transposes;
    size_t rows;        /* of the table */
    GArray *builders;   /* the skipped columns' too */
    GPtrArray *columns; /* once they are filled: for each builder, its column or NULL */
} AditLoad;

static inline AditBuilder *adit_load_get(const AditLoad *load, size_t index)
{
    return &g_array_index(load->builders, AditBuilder, index);
}

/* Makes a builder for each column, with the name and the type that the file and the options give.
 */
gboolean adit_load_list_columns(AditLoad *load, GError **error);

/* Decides the decimal mark and the types, and fills the columns. */
gboolean adit_load_fill(AditLoad *load, GError **error);

/* Adds a notice for what may not be read as it was meant, and sets each column's own in `notes`. */
void adit_load_remark(AditLoad *load, GPtrArray *notes);

/* The part of that which looks for totals and for a note. */
void adit_load_remark_on_last_row(const AditLoad *load);

/* Returns the start of a column's cell, for a message, and sets its line. */
char *adit_load_quote(const AditLoad *load, const AditBuilder *builder, size_t row, size_t *line);

/* Adds what shows only once the ranks have united their parts' categories. */
void adit_remark_on_united(AditDataset *dataset);
