/* The first pass over a file's rows, which cuts them into stretches and counts them. */
#include "engine/import/survey.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/import/sweep.h"
#include "engine/run/peers.h"

#include <stdatomic.h>

/* A stretch and its bounds stay in a core's cache, and yet hold some rows of a wide table. */
enum {
    USUAL_BYTES = 256 << 10,
    BYTES_PER_COLUMN = 128,
    MOST_BYTES = 2 << 20,
    OVERHANG = 8 << 10,
    OVERHANG_PER_COLUMN = 16,
    STRETCHES_PER_RANK = 16,
};

/* Lines that are left out. */
typedef struct {
    size_t count;
    size_t line; /* that points to the first */
} Tally;

/* What the records that start in one part of the file come to. Its lines count from 1. */
typedef struct {
    guint64 start;
    guint64 end;
    size_t rows;
    size_t lines;
    gboolean is_whole; /* it met no fault */
    Tally comments;
    Tally empty;       /* rows of bare separators above its last row */
    size_t last_empty; /* and below */
    size_t first_row_line;
    size_t swallowing_line;
} Part;

typedef struct {
    _Alignas(64) AditWindow window;
    AditSplitter splitter;
} Worker;

typedef struct {
    const AditFileText *text;
    AditLayout *layout;
    AditTeam *team;
    size_t bytes;
    size_t count;
    Part *parts;
    Worker *workers;
    size_t first; /* of the parts that this rank surveys, and their count */
    size_t own_count;
    atomic_size_t done;
} Survey;

static guint64 find_border(const Survey *survey, size_t index)
{
    return MIN(survey->layout->start + (guint64)index * survey->bytes, survey->text->size);
}

static void add(Tally *tally, size_t count, size_t line)
{
    tally->line = tally->count > 0 ? tally->line : line;
    tally->count += count;
}

/* Passes the window's records up to `border`, if they are all plain rows. */
static void count_plain_rows(AditSplitter *splitter, size_t border, Part *part)
{
    const AditWindow *window = splitter->window;
    const char *feed = splitter->at < border && border <= window->length
                           ? memchr(window->text + border - 1, '\n', window->length - border + 1)
                           : NULL;
    const size_t end = feed ? (size_t)(feed + 1 - window->text) : 0;

    if (end == 0 || (end == window->length && !window->is_last))
        return;
    part->rows = adit_sweep_count(splitter, end);
    part->first_row_line = splitter->line;
    splitter->line += part->rows;
    splitter->at = part->rows > 0 ? end : splitter->at;
}

/* Splits the window's records up to `border`. */
static AditSplit count_records(AditSplitter *splitter, size_t border, Part *part)
{
    count_plain_rows(splitter, border, part);
    while (splitter->at < border) {
        const size_t line = splitter->line;
        const AditSplit outcome = adit_split_past(splitter);

        if (outcome >= ADIT_SPLIT_END)
            return outcome;
        if (outcome == ADIT_SPLIT_ROW) {
            part->first_row_line = part->rows++ == 0 ? line : part->first_row_line;
            add(&part->empty, part->last_empty, line);
            part->last_empty = 0;
        } else if (outcome == ADIT_SPLIT_COMMENT) {
            add(&part->comments, 1, line);
        } else {
            part->last_empty += splitter->count == splitter->dialect->width;
        }
    }
    return ADIT_SPLIT_END;
}

/* With `first_line` 0, `start` is one byte before the part, which is assumed to begin after the
 * next line break. */
static void survey_part(const Survey *survey, size_t index, guint64 start, size_t first_line,
                        Worker *worker, GError **error)
{
    const guint64 border = MAX(find_border(survey, index + 1), start);
    const size_t length = (size_t)(border - start);
    AditSplitter *splitter = &worker->splitter;
    AditSplit outcome = ADIT_SPLIT_NEEDS_MORE;
    Part *part = &survey->parts[index];

    for (size_t more = OVERHANG + survey->layout->dialect.width * OVERHANG_PER_COLUMN;
         outcome == ADIT_SPLIT_NEEDS_MORE; more *= 4) {
        const AditWindow *window = &worker->window;

        *part = (Part){G_MAXUINT64};
        if (!adit_file_text_read(survey->text, start, length + more, &worker->window, error))
            return;

        const size_t before = first_line ? 0 : strcspn(window->text, "\n\r");
        if (!first_line && before >= length)
            return;
        *splitter = (AditSplitter){&survey->layout->dialect,
                                   window,
                                   first_line ? 0 : adit_pass_break(window->text, before),
                                   1,
                                   splitter->bounds,
                                   .capacity = splitter->capacity};
        part->start = start + splitter->at;
        outcome = count_records(splitter, length, part);
    }
    part->end = start + splitter->at;
    part->lines = splitter->line - 1;
    part->swallowing_line = splitter->swallowing_line;
    part->is_whole = outcome == ADIT_SPLIT_END;
    splitter->line += first_line - 1;
    if (!part->is_whole && error)
        adit_split_explain(splitter, outcome, error);
}

static void guess_part(void *data, const AditTask *task)
{
    Survey *survey = data;
    const size_t index = survey->first + task->index;

    if (index == 0)
        survey_part(survey, 0, survey->layout->start, 1, &survey->workers[task->worker], NULL);
    else
        survey_part(survey, index, find_border(survey, index) - 1, 0,
                    &survey->workers[task->worker], NULL);
    adit_monitor_advance(adit_team_get_monitor(survey->team),
                         (double)atomic_fetch_add(&survey->done, 1) / (double)survey->own_count);
}

static void tell(AditLayout *layout, const Part *whole)
{
    if (whole->comments.count > 0 && layout->dialect.guesses_comments)
        adit_layout_notice(layout,
                           _("Lines that start with # are left out as comments: %s, the first on "
                             "line %zu."),
                           adit_format_count(whole->comments.count, ADIT_TEXT),
                           whole->comments.line);
    if (whole->empty.count > 0)
        adit_layout_notice(layout,
                           g_dngettext(GETTEXT_PACKAGE,
                                       "%s row with nothing in it, above line %zu, is skipped and "
                                       "gets no row number. Write NA in it to keep it.",
                                       "%s rows with nothing in them, the first above line %zu, "
                                       "are skipped and get no row numbers. Write NA in them to "
                                       "keep them.",
                                       whole->empty.count),
                           adit_format_count(whole->empty.count, ADIT_TEXT), whole->empty.line);
    if (whole->swallowing_line > 0)
        adit_layout_notice(layout,
                           _("Line %zu opens a quote that closes on a later line, so what lies "
                             "between is one cell. If those lines are rows, set Quotes to none "
                             "(--quotes none)."),
                           whole->swallowing_line);
}

static void merge(Part *whole, const Part *part)
{
    add(&whole->comments, part->comments.count, whole->lines + part->comments.line);
    if (part->rows > 0) {
        add(&whole->empty, whole->last_empty, whole->lines + part->first_row_line);
        add(&whole->empty, part->empty.count, whole->lines + part->empty.line);
        whole->last_empty = 0;
    }
    if (!whole->swallowing_line && part->swallowing_line)
        whole->swallowing_line = whole->lines + part->swallowing_line;
    whole->last_empty += part->last_empty;
    whole->rows += part->rows;
    whole->lines += part->lines;
    whole->end = part->end;
}

/* Goes through the parts in order, and mends those whose start was guessed wrong. */
static gboolean join_parts(const Survey *survey, GArray *stretches, size_t *rows, GError **error)
{
    Part whole = {.end = survey->layout->start, .lines = survey->layout->line - 1};

    for (size_t i = 0; i < survey->count; i++) {
        const Part *part = &survey->parts[i];

        if (whole.end >= find_border(survey, i + 1))
            continue;
        if (!adit_team_check(survey->team, error))
            return FALSE;
        if (part->start != whole.end || !part->is_whole)
            survey_part(survey, i, whole.end, whole.lines + 1, survey->workers, error);
        if (!part->is_whole)
            return FALSE;
        g_array_append_vals(
            stretches,
            (&(AditStretch){part->start, part->end, whole.lines + 1, whole.rows, part->rows}), 1);
        merge(&whole, part);
        if (part->end < find_border(survey, i + 1))
            break; /* at the cut end of a preview */
    }
    tell(survey->layout, &whole);
    *rows = whole.rows;
    return TRUE;
}

static gboolean check_rows(const Survey *survey, size_t *rows, GError **error)
{
    AditLayout *layout = survey->layout;
    const gboolean is_whole = survey->text->share == 1;
    const size_t skipped = is_whole ? adit_job_get_size(layout->found, "skip-last") : 0;

    if (is_whole && layout->declared_rows > 0 && layout->declared_rows != *rows)
        adit_layout_notice(layout, _("The file declares %s rows, and has %s."),
                           adit_format_count(layout->declared_rows, ADIT_TEXT),
                           adit_format_count(*rows, ADIT_TEXT));
    if (*rows <= skipped)
        return adit_fail(error, ADIT_ERROR_DATA,
                         *rows > 0 ? _("No row is left once the last ones are skipped.")
                                   : _("The file has a header, but no rows of data."));
    *rows -= skipped;
    return TRUE;
}

/* Keeps the stretches that start among this rank's share of the rows, and counts from its first. */
static gboolean keep_share(GArray *stretches, const AditPeers *peers, size_t *rows, GError **error)
{
    const size_t rank = adit_peers_get_rank(peers);
    const size_t start = adit_share_start(*rows, rank, adit_peers_count(peers));
    const size_t end = adit_share_start(*rows, rank + 1, adit_peers_count(peers));
    size_t own = 0;
    guint kept = 0;

    for (guint i = 0; i < stretches->len; i++) {
        AditStretch stretch = g_array_index(stretches, AditStretch, i);
        if (stretch.first < start || stretch.first >= end)
            continue;

        const size_t count = MIN(stretch.rows, *rows - stretch.first);
        stretch.first = own;
        own += count;
        g_array_index(stretches, AditStretch, kept++) = stretch;
    }
    g_array_set_size(stretches, kept);
    *rows = own;
    return own <= G_MAXINT32 ||
           adit_fail(error, ADIT_ERROR_DATA, _("A table holds at most %s rows on each rank."),
                     adit_format_count(G_MAXINT32, ADIT_TEXT));
}

static size_t choose_bytes(const AditFileText *text, const AditLayout *layout,
                           const AditPeers *peers)
{
    const size_t usual = CLAMP(layout->dialect.width * BYTES_PER_COLUMN, USUAL_BYTES, MOST_BYTES);

    return peers ? (size_t)MIN(usual, text->size / (peers->count * STRETCHES_PER_RANK) + 1) : usual;
}

/* Each part is written by one rank and is zero on all others. */
static void guess_parts(Survey *survey, AditPeers *peers)
{
    const size_t rank = adit_peers_get_rank(peers);

    survey->first = adit_share_start(survey->count, rank, adit_peers_count(peers));
    survey->own_count =
        adit_share_start(survey->count, rank + 1, adit_peers_count(peers)) - survey->first;
    adit_monitor_begin(adit_team_get_monitor(survey->team), N_("Counting the rows"), 1);
    adit_team_run(survey->team, survey->own_count, 0, guess_part, survey);
    adit_peers_sum(peers, (int64_t *)survey->parts, survey->count * sizeof(Part) / sizeof(int64_t));
}

static gboolean check_sizes(const AditFileText *text, AditPeers *peers, GError **error)
{
    return adit_peers_total(peers, (size_t)text->size, NULL) ==
               (size_t)text->size * adit_peers_count(peers) ||
           adit_fail(
               error, ADIT_ERROR_DATA,
               _("The hosts have files of different sizes at this path, so they do not share it."));
}

GArray *adit_survey(const AditFileText *text, AditLayout *layout, size_t stretch_bytes,
                    AditTeam *team, size_t *rows, GError **error)
{
    AditPeers *peers = adit_team_get_peers(team);

    if (!check_sizes(text, peers, error))
        return NULL;

    const size_t bytes = stretch_bytes ? stretch_bytes : choose_bytes(text, layout, peers);
    const size_t count = (size_t)((text->size - layout->start + bytes - 1) / bytes);
    const size_t workers = MAX(adit_team_count_workers(team, count), 1);
    g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(AditStretch));
    g_autofree Part *parts = g_new0(Part, count);
    Survey survey = {text,
                     layout,
                     team,
                     bytes,
                     count,
                     parts,
                     g_aligned_alloc0(workers, sizeof(Worker), _Alignof(Worker))};

    guess_parts(&survey, peers);

    const gboolean is_done = join_parts(&survey, stretches, rows, error) &&
                             check_rows(&survey, rows, error) &&
                             keep_share(stretches, peers, rows, error);
    for (size_t i = 0; i < workers; i++) {
        adit_window_clear(&survey.workers[i].window);
        adit_splitter_clear(&survey.workers[i].splitter);
    }
    g_aligned_free(survey.workers);
    return is_done ? g_steal_pointer(&stretches) : NULL;
}
