/* Fills the columns of a file, and decides their types and its decimal mark.
 *
 * The first rows give a guess. Only a column that proves it wrong is read a second time. */
#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/import/load.h"
#include "engine/run/peers.h"

enum { TRIED_ROWS = 32, MANY_COLUMNS = 1000, ROWS_PER_TRIED_ROW = 16 };

typedef struct {
    AditLoad *load;
    size_t most_rows;
    void (*function)(AditBuilder *builder, const AditReading *reading, const AditCells *cells);
} Pass;

static void pass_tile(void *data, const AditTile *tile)
{
    const Pass *pass = data;
    const AditLoad *load = pass->load;
    const size_t first = load->transposes ? 1 + tile->first : 0;
    const size_t end = load->transposes ? first + tile->rows : load->builders->len;

    for (size_t i = first; i < end; i++) {
        AditBuilder *builder = adit_load_get(load, i);
        AditCells cells = {tile->text,  tile->bounds + i, tile->stride,
                           tile->first, tile->rows,       tile->buffer};

        if (load->transposes)
            cells = (AditCells){
                tile->text, tile->bounds + (i - first) * tile->stride + load->layout->labels,
                1,          0,
                load->rows, tile->buffer};
        cells.count = MIN(cells.count, pass->most_rows - MIN(cells.first, pass->most_rows));
        if (builder->is_due)
            pass->function(builder, &load->reading, &cells);
    }
}

/* So that all ranks decide alike. */
static void share_kinds(const AditLoad *load)
{
    const size_t count = (size_t)load->builders->len * ADIT_CELL_KINDS;

    if (!load->import->peers)
        return;

    g_autofree int64_t *met = g_new(int64_t, count);
    for (size_t i = 0; i < count; i++)
        met[i] =
            adit_builder_has_own(adit_load_get(load, i / ADIT_CELL_KINDS), i % ADIT_CELL_KINDS);
    adit_peers_sum(load->import->peers, met, count);
    for (size_t i = 0; i < count; i++)
        adit_load_get(load, i / ADIT_CELL_KINDS)->elsewhere |=
            met[i] > 0 ? 1u << i % ADIT_CELL_KINDS : 0;
}

static gboolean holds_text(const AditBuilder *builder)
{
    return builder->is_text ||
           (builder->type != ADIT_READ_NUMERIC && (adit_builder_has(builder, ADIT_CELL_TEXT) ||
                                                   adit_builder_has(builder, ADIT_CELL_CODE)));
}

/* The mark that more columns prove than the other. Failing that, semicolons go with commas. */
static char decide_mark(const AditLoad *load)
{
    const AditJob *options = load->layout->found;
    long lead = 0; /* of the comma */
    gboolean is_proved = FALSE;
    gboolean has_commas = FALSE;

    if (!adit_job_is(options, "decimal", ADIT_AUTOMATIC))
        return adit_job_is(options, "decimal", "comma") ? ',' : '.';
    for (guint i = 0; i < load->builders->len; i++) {
        const AditBuilder *builder = adit_load_get(load, i);
        if (holds_text(builder))
            continue;
        lead +=
            adit_builder_has(builder, ADIT_CELL_COMMA) - adit_builder_has(builder, ADIT_CELL_POINT);
        is_proved |= adit_builder_has(builder, ADIT_CELL_COMMA) ||
                     adit_builder_has(builder, ADIT_CELL_POINT);
        has_commas |= adit_builder_has(builder, ADIT_CELL_COMMA_OR_GROUPS);
    }
    return lead > 0 || (!is_proved && has_commas && load->layout->dialect.separator == ';') ? ','
                                                                                            : '.';
}

static gboolean has_any(const AditBuilder *builder, AditCellKind first)
{
    for (AditCellKind kind = first; kind < ADIT_CELL_KINDS; kind++) {
        if (adit_builder_has(builder, kind))
            return TRUE;
    }
    return FALSE;
}

/* Makes due the columns that the whole file shows to be read wrongly, and counts them. */
static size_t review(AditLoad *load)
{
    const char guessed = load->reading.spelling.mark;
    size_t count = 0;

    share_kinds(load);
    adit_reading_set_mark(&load->reading, decide_mark(load));
    for (guint i = 0; i < load->builders->len; i++) {
        AditBuilder *builder = adit_load_get(load, i);
        const gboolean is_open = builder->type != ADIT_READ_NUMERIC;

        if (!builder->is_due)
            continue;
        builder->is_due = FALSE;
        if (builder->is_text)
            continue;
        if (holds_text(builder) ||
            (is_open && adit_builder_has(builder, adit_reading_get_foreign_kind(&load->reading))) ||
            (is_open && adit_builder_has(builder, ADIT_CELL_DASHES) &&
             !has_any(builder, ADIT_CELL_WHOLE)))
            adit_builder_restart(builder, TRUE);
        else if (load->reading.spelling.mark != guessed &&
                 (has_any(builder, ADIT_CELL_POINT) || load->reading.codes->len > 0))
            adit_builder_restart(builder, FALSE);
        count += builder->is_due ? 1 : 0;
    }
    return count;
}

/* Fewer in a wide table that has little else. */
static size_t count_tried_rows(const AditLoad *load)
{
    return load->transposes || load->builders->len < MANY_COLUMNS
               ? TRIED_ROWS
               : CLAMP(load->rows / ROWS_PER_TRIED_ROW, 2, TRIED_ROWS);
}

static gboolean guess(AditLoad *load, GError **error)
{
    const size_t rows = count_tried_rows(load);

    for (guint i = 0; i < load->builders->len; i++) {
        AditBuilder *builder = adit_load_get(load, i);
        adit_builder_restart(builder, builder->type > ADIT_READ_NUMERIC);
        builder->is_due = builder->type != ADIT_READ_NOT;
    }
    if (!adit_body_visit(load->body, rows, pass_tile, &(Pass){load, rows, adit_builder_try}, error))
        return FALSE;
    share_kinds(load);
    adit_reading_set_mark(&load->reading, decide_mark(load));
    for (guint i = 0; i < load->builders->len; i++) {
        AditBuilder *builder = adit_load_get(load, i);
        if (builder->is_due)
            adit_builder_restart(builder, holds_text(builder));
    }
    return TRUE;
}

static void claim_page(void *slab, const AditTask *task)
{
    adit_slab_claim_page(slab, task->index);
}

static gboolean fill_due(AditLoad *load, GError **error)
{
    double bytes = 0;

    for (guint i = 0; i < load->builders->len; i++) {
        const AditBuilder *builder = adit_load_get(load, i);
        bytes += builder->is_due
                     ? (double)adit_slab_measure(load->rows * adit_builder_get_cell_size(builder))
                     : 0;
    }

    g_autofree char *what = g_strdup_printf(_("A table of %s rows and %s columns"),
                                            adit_format_count(load->rows, ADIT_TEXT),
                                            adit_format_count(load->builders->len, ADIT_TEXT));
    g_autoptr(AditSlab) slab =
        adit_memory_check(bytes, what, error) ? adit_slab_new((size_t)bytes, error) : NULL;
    if (!slab)
        return FALSE;
    adit_team_run(load->reading.team, adit_slab_count_pages(slab), 0, claim_page, slab);
    for (guint i = 0; i < load->builders->len; i++) {
        if (adit_load_get(load, i)->is_due)
            adit_builder_allocate(adit_load_get(load, i), load->rows, slab);
    }
    return adit_body_visit(load->body, SIZE_MAX, pass_tile,
                           &(Pass){load, SIZE_MAX, adit_builder_fill}, error);
}

/* Of a transposed table: the names in the file's header. */
static AditColumn *list_row_names(const AditLoad *load, const AditBuilder *builder)
{
    g_autofree const char **names = g_new(const char *, load->rows);

    for (size_t row = 0; row < load->rows; row++) {
        const char *name = adit_layout_get(load->layout, load->layout->labels + row)->name;
        names[row] = *name ? name : NULL;
    }

    g_autoptr(AditColumn) column = adit_column_new_text(builder->name, names, load->rows);
    return adit_column_with_role(
        column, builder->type == ADIT_READ_IDENTIFIER ? ADIT_ROLE_IDENTIFIER : ADIT_ROLE_AUTOMATIC);
}

static void finish_column(void *data, const AditTask *task)
{
    const AditLoad *load = data;
    AditBuilder *builder = adit_load_get(load, task->index);

    if (builder->type != ADIT_READ_NOT)
        load->columns->pdata[task->index] = builder->place == SIZE_MAX
                                                ? list_row_names(load, builder)
                                                : adit_builder_finish(builder, load->rows);
}

/* Separators after the last cell in use add no column. */
static void drop_padding(AditLoad *load)
{
    for (guint count = load->builders->len; count > MAX(load->layout->kept, 1); count--) {
        const AditBuilder *last = adit_load_get(load, count - 1);
        if (!last->is_unnamed || load->transposes ||
            adit_peers_total(load->import->peers, load->rows - last->missing, NULL) > 0)
            return;
        g_array_set_size(load->builders, count - 1);
    }
}

gboolean adit_load_fill(AditLoad *load, GError **error)
{
    if (!guess(load, error) || !fill_due(load, error) ||
        (review(load) > 0 && !fill_due(load, error)))
        return FALSE;
    drop_padding(load);
    g_ptr_array_set_size(load->columns, (int)load->builders->len);
    adit_team_run(load->reading.team, load->builders->len, 0, finish_column, load);
    return adit_team_check(load->reading.team, error);
}

char *adit_load_quote(const AditLoad *load, const AditBuilder *builder, size_t row, size_t *line)
{
    return load->transposes
               ? adit_body_quote(load->body, builder->place, load->layout->labels + row, line)
               : adit_body_quote(load->body, row, builder->place, line);
}
