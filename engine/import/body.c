/* The rows of a file, in stretches that threads split independently. */
#include "engine/import/body.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/import/survey.h"
#include "engine/import/sweep.h"

#include <stdatomic.h>

typedef struct {
    _Alignas(64) AditWindow window;
    AditSplitter splitter;
    GString *buffer;
} Worker;

struct AditBody {
    const AditFileText *text;
    const AditLayout *layout;
    AditTeam *team;
    GArray *stretches;
    size_t rows;
    Worker *workers;
    size_t worker_count;
};

typedef struct {
    AditBody *body;
    AditTileFunc function;
    void *data;
    size_t count;
    atomic_size_t done;
    atomic_size_t failed; /* the first stretch with a fault */
} Visit;

AditBody *adit_body_new(const AditFileText *text, AditLayout *layout, size_t stretch_bytes,
                        AditTeam *team, GError **error)
{
    size_t rows = 0;
    GArray *stretches = adit_survey(text, layout, stretch_bytes, team, &rows, error);

    if (!stretches)
        return NULL;

    const size_t count = MAX(adit_team_count_workers(team, stretches->len), 1);
    AditBody body = {text,      layout, team,
                     stretches, rows,   g_aligned_alloc0(count, sizeof(Worker), _Alignof(Worker)),
                     count};
    for (size_t i = 0; i < count; i++)
        body.workers[i].buffer = g_string_new(NULL);
    return g_memdup2(&body, sizeof body);
}

void adit_body_free(AditBody *body)
{
    for (size_t i = 0; i < body->worker_count; i++) {
        adit_window_clear(&body->workers[i].window);
        adit_splitter_clear(&body->workers[i].splitter);
        g_string_free(body->workers[i].buffer, TRUE);
    }
    g_aligned_free(body->workers);
    g_array_unref(body->stretches);
    g_free(body);
}

size_t adit_body_get_rows(const AditBody *body)
{
    return body->rows;
}

static gboolean open_stretch(const AditBody *body, const AditStretch *stretch, Worker *worker,
                             GError **error)
{
    AditSplitter *splitter = &worker->splitter;

    *splitter =
        (AditSplitter){&body->layout->dialect, &worker->window,  0,
                       stretch->line,          splitter->bounds, .capacity = splitter->capacity};
    if (!adit_file_text_read(body->text, stretch->start, (size_t)(stretch->end - stretch->start),
                             &worker->window, error))
        return FALSE;
    worker->window.is_last = TRUE;
    return TRUE;
}

/* Returns its line; or 0 if there is none, which the survey would have seen. */
static size_t split_row(AditSplitter *splitter)
{
    for (;;) {
        const size_t line = splitter->line;
        const AditSplit outcome = adit_split(splitter);

        if (outcome != ADIT_SPLIT_BLANK && outcome != ADIT_SPLIT_COMMENT)
            return outcome == ADIT_SPLIT_ROW ? line : 0;
    }
}

static char *quote_cell(const AditSplitter *splitter, size_t cell)
{
    const AditSpan span = adit_span_find(splitter->dialect, splitter->window->text,
                                         splitter->bounds + splitter->used + cell);
    g_autoptr(GString) buffer = g_string_new(NULL);
    const char *text = adit_span_decode(splitter->dialect, span, buffer);

    return adit_excerpt(text, strlen(text));
}

/* Gives the row a bound for each column, if it has too few or too many only of empty cells. */
static gboolean fit_row(const AditBody *body, AditSplitter *splitter, size_t line, gboolean is_last,
                        GError **error)
{
    const AditDialect *dialect = splitter->dialect;
    const size_t count = splitter->count;

    for (size_t cell = dialect->width; cell < count; cell++) {
        g_autofree char *shown = quote_cell(splitter, cell);
        if (*shown)
            return adit_fail(
                error, ADIT_ERROR_DATA,
                _("Line %zu has %zu cells, but line %zu has %zu: “%s” in column %zu is "
                  "one too many. Check the Separator, the Quotes, the Header line (--header-line) "
                  "and Row names (--row-names)."),
                line, count, body->layout->first_line, dialect->width, shown, cell + 1);
    }
    if (count < dialect->least_width) {
        g_autofree char *shown = quote_cell(splitter, count - 1);
        return adit_fail(
            error, ADIT_ERROR_DATA,
            g_dngettext(GETTEXT_PACKAGE,
                        "Line %zu has %zu cell, but line %zu has %zu: it ends with “%s” in column "
                        "%zu. %s",
                        "Line %zu has %zu cells, but line %zu has %zu: it ends with “%s” in column "
                        "%zu. %s",
                        count),
            line, count, body->layout->first_line, dialect->least_width, shown, count,
            is_last ? _("If it is a note, set Last rows to skip (--skip-last).")
                    : _("Every row needs one cell for each column. If the table starts further "
                        "down, set Header line (--header-line)."));
    }
    adit_splitter_reserve(splitter, dialect->width);
    for (size_t cell = count; cell < dialect->width; cell++)
        splitter->bounds[splitter->used + cell + 1] = splitter->bounds[splitter->used + count];
    return TRUE;
}

/* A bad byte in a comment does no harm, so the search then goes on. */
static gboolean check_bytes(const AditSplitter *splitter, size_t line, size_t *bad, GError **error)
{
    const char *text = splitter->window->text;
    const uint32_t *bounds = splitter->bounds + splitter->used;

    if (*bad < bounds[0])
        *bad =
            bounds[0] + adit_find_bad_byte(text + bounds[0], splitter->window->length - bounds[0]);
    if (*bad + 1 >= bounds[splitter->count])
        return TRUE;

    const size_t cell = adit_bounds_find(bounds, splitter->count, *bad);
    return adit_fail_at_bad_byte(text + bounds[cell], bounds[cell + 1] - bounds[cell] - 1,
                                 line + adit_count_breaks(text + bounds[0], *bad - bounds[0]),
                                 cell + 1, error);
}

static gboolean split_stretch(const AditBody *body, const AditStretch *stretch, Worker *worker,
                              AditTile *tile, GError **error)
{
    AditSplitter *splitter = &worker->splitter;
    const size_t width = body->layout->dialect.width;
    const size_t rows = MIN(stretch->rows, body->rows - stretch->first);

    if (!open_stretch(body, stretch, worker, error))
        return FALSE;

    const AditWindow *window = &worker->window;
    const AditSweep sweep = adit_sweep_split(splitter, stretch->rows);
    size_t bad = sweep.rows > 0 && sweep.is_ascii
                     ? window->length
                     : adit_find_bad_byte(window->text, window->length);
    const gboolean is_swept = sweep.rows > 0 && bad == window->length;

    for (size_t row = 0; !is_swept && row < rows; row++) {
        const size_t line = split_row(splitter);
        if (line == 0)
            return adit_fail_as_changed(error);
        if (!check_bytes(splitter, line, &bad, error) ||
            (splitter->count != width &&
             !fit_row(body, splitter, line,
                      stretch->first + row + 3 >= body->rows && splitter->count == 1, error)))
            return FALSE;
        splitter->used += width + 1;
    }
    *tile = (AditTile){
        window->text, splitter->bounds, is_swept ? sweep.stride : width + 1, stretch->first,
        rows,         worker->buffer};
    return TRUE;
}

static void visit_stretch(void *data, const AditTask *task)
{
    Visit *visit = data;
    const AditBody *body = visit->body;
    const AditStretch *stretch = &g_array_index(body->stretches, AditStretch, task->index);
    size_t failed = atomic_load(&visit->failed);
    AditTile tile;

    if (task->index > failed || stretch->rows == 0)
        return;
    if (split_stretch(body, stretch, &body->workers[task->worker], &tile, NULL))
        visit->function(visit->data, &tile);
    else
        while (task->index < failed &&
               !atomic_compare_exchange_weak(&visit->failed, &failed, task->index))
            ;
    adit_monitor_advance(adit_team_get_monitor(body->team),
                         (double)(atomic_fetch_add(&visit->done, 1) + 1) / (double)visit->count);
}

/* How many stretches start before a row. */
static size_t count_stretches(const AditBody *body, size_t row)
{
    size_t low = 0;

    for (size_t high = body->stretches->len; low < high;) {
        const size_t middle = (low + high) / 2;
        if (g_array_index(body->stretches, AditStretch, middle).first < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

gboolean adit_body_visit(AditBody *body, size_t rows, AditTileFunc function, void *data,
                         GError **error)
{
    Visit visit = {body, function, data, count_stretches(body, MIN(rows, body->rows)), 0, SIZE_MAX};

    adit_monitor_begin(adit_team_get_monitor(body->team), N_("Reading the rows"), 1);
    adit_team_run(body->team, visit.count, 0, visit_stretch, &visit);
    if (!adit_team_check(body->team, error))
        return FALSE;
    return visit.failed == SIZE_MAX ||
           (split_stretch(body, &g_array_index(body->stretches, AditStretch, visit.failed),
                          body->workers, &(AditTile){0}, error) &&
            adit_fail_as_changed(error));
}

char *adit_body_quote(AditBody *body, size_t row, size_t cell, size_t *line)
{
    const AditStretch *stretch =
        &g_array_index(body->stretches, AditStretch, count_stretches(body, row + 1) - 1);
    AditSplitter *splitter = &body->workers->splitter;

    *line = open_stretch(body, stretch, body->workers, NULL) ? stretch->line : 0;
    for (size_t i = stretch->first; *line > 0 && i <= row; i++)
        *line = split_row(splitter);
    return *line > 0 && cell < splitter->count ? quote_cell(splitter, cell) : g_strdup("");
}
