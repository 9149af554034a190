/* Reads a coding's variables from a table, whose columns it finds by name. */
#include "engine/methods/common/reader.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/data/levels.h"
#include "engine/data/order.h"
#include "kernels/cpu/kernels.h"

#include <math.h>

enum { MOST_FETCHED_ROWS = 4 * ADIT_CHUNK_ROWS };

void adit_reader_free(AditReader *reader)
{
    g_ptr_array_unref(reader->columns);
    g_ptr_array_unref(reader->categories);
    g_free(reader);
}

static gboolean check_presence(const AditCoding *coding, const AditDataset *dataset, GError **error)
{
    g_autoptr(GPtrArray) absent = g_ptr_array_new();

    for (size_t i = 0; i < coding->input_count; i++) {
        if (!adit_table_find(dataset->table, coding->inputs[i].name, NULL))
            g_ptr_array_add(absent, coding->inputs[i].name);
    }

    g_autofree char *names = adit_names_list(absent);
    return absent->len == 0 ||
           adit_fail(error, ADIT_ERROR_DATA,
                     g_dngettext(GETTEXT_PACKAGE,
                                 "%s lacks the column %s, which the model needs. Columns are "
                                 "matched by name.",
                                 "%s lacks the columns %s, which the model needs. Columns are "
                                 "matched by name.",
                                 absent->len),
                     dataset->name, names);
}

AditReader *adit_reader_new(const AditCoding *coding, const AditDataset *dataset, GError **error)
{
    if (!check_presence(coding, dataset, error))
        return NULL;

    g_autoptr(AditReader) reader = g_new(AditReader, 1);
    *reader = (AditReader){coding, adit_table_get_rows(dataset->table), adit_columns_new(),
                           g_ptr_array_new_with_free_func(g_free)};
    for (size_t i = 0; i < coding->input_count; i++) {
        const AditInput *input = &coding->inputs[i];
        const AditColumn *found = adit_table_find(dataset->table, input->name, NULL);
        AditColumn *column = input->categories ? adit_column_to_categorical(found, SIZE_MAX)
                                               : adit_column_ref(found);
        const GPtrArray *levels = adit_column_get_levels(column);

        g_ptr_array_add(reader->columns, column);
        if (levels && !input->categories) {
            adit_fail(error, ADIT_ERROR_DATA,
                      _("Column “%s” of %s holds text, and the model needs numbers there. Correct "
                        "the cells that are not numbers, or write NA in their place."),
                      input->name, dataset->name);
            return NULL;
        }
        if (input->categories && !adit_column_get_levels(found) && levels && levels->len > 0 &&
            adit_names_need_spelling(input->categories)) {
            adit_fail(error, ADIT_ERROR_DATA,
                      _("Column “%s” of %s was read as numbers, which cannot tell the model's "
                        "categories apart. Read it as categorical (--categorical)."),
                      input->name, dataset->name);
            return NULL;
        }
        g_ptr_array_add(reader->categories,
                        levels ? adit_names_match(levels, input->categories) : NULL);
    }
    return g_steal_pointer(&reader);
}

/* Rows are read in rising order, a short stretch of each column in turn. The processor does not
 * foresee that, so this asks for the next stretch. */
static void fetch_following(const AditColumn *column, const uint32_t *rows, size_t count)
{
    const double *values = adit_column_peek_values(column);
    const size_t first = (size_t)rows[count - 1] + 1;
    const size_t end =
        MIN(first + MIN(first - rows[0], MOST_FETCHED_ROWS), adit_column_get_rows(column));

    for (size_t row = first; values && row < end; row += ADIT_ALIGNMENT / sizeof(double))
        __builtin_prefetch(values + row, 0, 2);
}

void adit_reader_read(const AditReader *reader, size_t variable, const uint32_t *rows, size_t count,
                      double *values)
{
    const AditVariable wanted = reader->coding->variables[variable];
    const AditColumn *column = reader->columns->pdata[wanted.input];

    if (wanted.category == ADIT_NO_KEY) {
        const gboolean has_gaps = adit_column_get_missing(column) > 0;
        adit_column_gather(column, rows, count, values);
        fetch_following(column, rows, count);
        for (size_t i = 0; has_gaps && i < count; i++)
            values[i] = isnan(values[i]) ? wanted.mean : values[i];
        return;
    }

    const int32_t *keys = adit_column_peek_keys(column);
    const int32_t *categories = reader->categories->pdata[wanted.input];
    for (size_t i = 0; i < count; i++) {
        const int32_t category = keys[rows[i]] == ADIT_NO_KEY ? -1 : categories[keys[rows[i]]];
        values[i] = category < 0 ? wanted.mean : (double)(category == wanted.category);
    }
}

const double *adit_reader_peek(const AditReader *reader, size_t variable)
{
    const AditVariable *wanted = &reader->coding->variables[variable];

    return wanted->has_gaps ? NULL : adit_column_peek_values(reader->columns->pdata[wanted->input]);
}

/* A row keeps the first flag that stops it from being scored. */
static void raise_flag(int32_t *flag, size_t input, int kind)
{
    if (*flag == ADIT_NO_KEY || (kind != ADIT_FLAG_FILLED && adit_flag_allows_scoring(*flag)))
        *flag = (int32_t)input * ADIT_FLAG_KINDS + kind;
}

void adit_chunk_flag_extreme(const AditChunk *chunk, size_t i)
{
    const AditCoding *coding = chunk->reader->coding;
    size_t largest = 0;

    for (size_t j = 1; j < coding->count; j++) {
        if (fabs(chunk->lines[j * ADIT_CHUNK_ROWS + i]) >
            fabs(chunk->lines[largest * ADIT_CHUNK_ROWS + i]))
            largest = j;
    }
    raise_flag(&chunk->flags[i], coding->variables[largest].input, ADIT_FLAG_EXTREME);
}

static void flag_rows(const AditChunk *chunk)
{
    const AditReader *reader = chunk->reader;

    for (size_t i = 0; i < chunk->count; i++)
        chunk->flags[i] = ADIT_NO_KEY;
    for (size_t input = 0; input < reader->columns->len; input++) {
        const AditColumn *column = reader->columns->pdata[input];
        const int32_t *categories = reader->categories->pdata[input];

        if (!categories && adit_column_get_missing(column) == 0)
            continue;
        for (size_t i = 0; i < chunk->count; i++) {
            if (adit_column_is_missing(column, chunk->rows[i]))
                raise_flag(&chunk->flags[i], input,
                           reader->coding->fills_gaps ? ADIT_FLAG_FILLED : ADIT_FLAG_MISSING);
            else if (categories && categories[adit_column_get_key(column, chunk->rows[i])] < 0)
                raise_flag(&chunk->flags[i], input, ADIT_FLAG_UNSEEN);
        }
    }
}

typedef struct {
    const AditReader *reader;
    const AditVisit *visit;
} Tour;

static size_t measure_lines(const AditReader *reader)
{
    return reader->coding->count * ADIT_CHUNK_ROWS * sizeof(double);
}

static void read_lines(const AditChunk *chunk, double *lines)
{
    const AditReader *reader = chunk->reader;
    const AditKernels *kernels = adit_kernels_get();
    const gboolean is_run = adit_rows_are_consecutive(chunk->rows, chunk->count);

    for (size_t j = 0; j < reader->coding->count; j++) {
        const AditVariable *variable = &reader->coding->variables[j];
        const AditColumn *column = reader->columns->pdata[variable->input];
        const double *values = is_run ? adit_column_peek_values(column) : NULL;
        double *line = lines + j * ADIT_CHUNK_ROWS;

        if (values)
            fetch_following(column, chunk->rows, chunk->count);
        else
            adit_reader_read(reader, j, chunk->rows, chunk->count, line);
        kernels->enter(values ? values + chunk->rows[0] : line, chunk->count, variable->mean, 1,
                       line);
    }
}

static void visit_block(const void *data, const AditBlock *block, void *statistics)
{
    const AditReader *reader = ((const Tour *)data)->reader;
    const AditVisit *visit = ((const Tour *)data)->visit;
    double *lines = block->scratch;
    int32_t flags[ADIT_CHUNK_ROWS];

    for (size_t first = 0; first < block->count && !adit_team_is_stopped(block->team);
         first += ADIT_CHUNK_ROWS) {
        const AditChunk chunk = {reader,
                                 block->shard,
                                 block->rows + first,
                                 MIN(ADIT_CHUNK_ROWS, block->count - first),
                                 lines,
                                 flags,
                                 (char *)block->scratch + measure_lines(reader)};

        read_lines(&chunk, lines);
        flag_rows(&chunk);
        visit->function(visit->data, &chunk);
        for (size_t i = 0; visit->flags && i < chunk.count; i++)
            visit->flags[chunk.rows[i]] = flags[i];
    }
}

gboolean adit_reader_visit(const AditReader *reader, const AditLoop *like, const AditVisit *visit,
                           GError **error)
{
    g_autofree uint32_t *every = visit->rows ? NULL : adit_number_rows(reader->rows, like->team);
    const AditShard whole = {.inputs = (const AditColumn *const *)reader->columns->pdata,
                             .input_count = reader->columns->len,
                             .rows = visit->rows ? visit->rows : every,
                             .row_count = visit->rows ? visit->count : reader->rows};
    const AditStage stage = {.name = visit->name,
                             .scratch_size = measure_lines(reader) + visit->scratch_size + 1,
                             .accumulate = visit_block};

    if (!adit_team_check(like->team, error))
        return FALSE;

    g_autofree AditLoop *loop = adit_loop_new(like->team, &whole, like->shard_count);
    return adit_loop_run(loop, &stage, &(Tour){reader, visit}, error);
}

AditColumn *adit_reader_describe_flags(const AditReader *reader, int32_t *flags)
{
    static const char *const kinds[ADIT_FLAG_KINDS] = {"filled", "missing", "unseen", "extreme"};
    g_autoptr(GPtrArray) levels = g_ptr_array_new_with_free_func(g_free);

    for (size_t input = 0; input < reader->coding->input_count; input++) {
        for (size_t kind = 0; kind < ADIT_FLAG_KINDS; kind++)
            g_ptr_array_add(
                levels, g_strconcat(kinds[kind], ": ", reader->coding->inputs[input].name, NULL));
    }
    return adit_column_new_keyed("flag", flags, reader->rows, levels);
}

void adit_report_flags(const AditColumn *flags, const AditRun *run)
{
    AditReport *report = run->report;
    const char *const faults[ADIT_FLAG_KINDS] = {
        _("Rows scored with the training mean in a gap"),
        _("Rows not scored because of a gap"),
        _("Rows not scored because of a category unseen in training"),
        _("Rows not scored because a value is infinite or far too large"),
    };
    const size_t rows = adit_column_get_rows(flags);
    size_t counts[ADIT_FLAG_KINDS] = {0};
    size_t firsts[ADIT_FLAG_KINDS] = {0};

    for (size_t row = 0; row < rows; row++) {
        const int32_t flag = adit_column_get_key(flags, row);
        if (flag != ADIT_NO_KEY && counts[flag % ADIT_FLAG_KINDS]++ == 0)
            firsts[flag % ADIT_FLAG_KINDS] = row;
    }
    for (size_t kind = 0; kind < ADIT_FLAG_KINDS; kind++) {
        if (counts[kind] > 0)
            adit_report_warn(
                report, _("%s: %s. The first is row %s (%s)."), faults[kind],
                adit_format_count(counts[kind], ADIT_TEXT),
                adit_format_count(adit_dataset_number_row(run->dataset, firsts[kind]), ADIT_TEXT),
                adit_column_format(flags, firsts[kind], 0, ADIT_TEXT));
    }

    const size_t clean = adit_column_get_missing(flags);
    adit_report_add_number(report, "rows_scored", N_("Rows scored"),
                           (double)(clean + counts[ADIT_FLAG_FILLED]));
    adit_report_add_number(report, "rows_flagged", N_("Rows flagged"), (double)(rows - clean));
}
