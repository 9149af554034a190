/* The order of a column's values: quartiles, distinct values and the most frequent one. */
#include "engine/data/summary.h"

#include "engine/base/error.h"
#include "engine/data/levels.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS, FEW_VALUES = 64 };

#define TOP_BIT (G_GUINT64_CONSTANT(1) << 63)

typedef struct {
    const GPtrArray *columns;
    const uint32_t *rows;
    size_t count;
    AditTeam *team;
    AditSummary *summaries;
    atomic_size_t done;
} Work;

/* An integer that orders as the number does. */
static guint64 to_rank(double value)
{
    guint64 bits = 0;

    value += 0.0; /* −0 becomes 0 */
    memcpy(&bits, &value, sizeof bits);
    return bits & TOP_BIT ? -bits : bits | TOP_BIT;
}

static double from_rank(guint64 rank)
{
    const guint64 bits = rank & TOP_BIT ? rank & ~TOP_BIT : -rank;
    double value = 0;

    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A radix sort in place, from the highest bit in which the ranks differ. */
static void sort_ranks(guint64 *ranks, size_t count)
{
    guint64 differing = 0;

    for (size_t i = 1; count <= FEW_VALUES && i < count; i++) {
        const guint64 rank = ranks[i];
        size_t place = i;
        for (; place > 0 && ranks[place - 1] > rank; place--)
            ranks[place] = ranks[place - 1];
        ranks[place] = rank;
    }
    for (size_t i = 0; count > FEW_VALUES && i < count; i++)
        differing |= ranks[i] ^ ranks[0];
    if (!differing)
        return;

    const int bits = MIN(DIGIT_BITS, (int)g_bit_storage(count) - 2);
    const int shift = MAX(64 - __builtin_clzll(differing) - bits, 0);
    const size_t mask = ((size_t)1 << bits) - 1;
    uint32_t next[DIGIT_VALUES];
    uint32_t ends[DIGIT_VALUES];

    memset(ends, 0, (mask + 1) * sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[ranks[i] >> shift & mask]++;
    for (uint32_t digit = 0, sum = 0; digit <= mask; digit++) {
        next[digit] = sum;
        ends[digit] = sum += ends[digit];
    }
    /* Each swap settles one rank, and none waits for the one before it. */
    for (gboolean is_done = FALSE; !is_done;) {
        is_done = TRUE;
        for (size_t digit = 0; digit <= mask; digit++) {
            for (uint32_t i = next[digit]; i < ends[digit]; i++) {
                const guint64 rank = ranks[i];
                const uint32_t home = next[rank >> shift & mask]++;
                ranks[i] = ranks[home];
                ranks[home] = rank;
            }
            is_done &= next[digit] == ends[digit];
        }
    }
    for (size_t digit = 0, first = 0; digit <= mask; first = ends[digit++])
        sort_ranks(ranks + first, ends[digit] - first);
}

static void summarize_numbers(const Work *work, const AditColumn *column, guint64 *ranks,
                              AditSummary *summary)
{
    const double *values = adit_column_peek_values(column);
    size_t count = 0;
    size_t longest = 0;

    for (size_t i = 0; i < work->count; i++) {
        const size_t row = work->rows ? work->rows[i] : i;
        const double value = values ? values[row] : adit_column_get_number(column, row);
        ranks[count] = to_rank(value);
        count += isfinite(value) ? 1 : 0;
    }
    sort_ranks(ranks, count);
    summary->count = count;
    for (size_t first = 0, end = 0; first < count; first = end, summary->distinct++) {
        while (end < count && ranks[end] == ranks[first])
            end++;
        summary->mode = end - first > longest ? from_rank(ranks[first]) : summary->mode;
        longest = MAX(longest, end - first);
    }
    for (size_t i = 0; count > 0 && i < 3; i++) {
        const guint64 quarters = (guint64)count * (i + 1);
        const double above = from_rank(ranks[quarters / 4]);
        summary->quartiles[i] =
            quarters % 4 ? above : from_rank(ranks[quarters / 4 - 1]) / 2 + above / 2;
    }
}

size_t *adit_count_levels(const AditColumn *column, const uint32_t *rows, size_t count)
{
    const int32_t *keys = adit_column_peek_keys(column);
    size_t *counts = g_new0(size_t, adit_column_get_level_count(column) + 1);

    for (size_t i = 0; i < count; i++) {
        const int32_t key = keys[rows ? rows[i] : i];
        if (key != ADIT_NO_KEY)
            counts[key]++;
    }
    return counts;
}

static void summarize_categories(const Work *work, const AditColumn *column, AditSummary *summary)
{
    const GPtrArray *levels = adit_column_get_levels(column);
    g_autofree size_t *counts = adit_count_levels(column, work->rows, work->count);
    size_t most = 0;

    for (guint key = 0; key < levels->len; key++) {
        summary->count += counts[key];
        summary->distinct += counts[key] > 0;
        if (counts[key] > most ||
            (counts[key] == most && most > 0 &&
             adit_names_compare(levels->pdata[key], levels->pdata[summary->mode_key]) < 0))
            summary->mode_key = (int32_t)key;
        most = MAX(most, counts[key]);
    }
}

static void summarize_column(void *data, const AditTask *task)
{
    Work *work = data;
    const AditColumn *column = work->columns->pdata[task->index];
    AditSummary summary = {0, 0, {NAN, NAN, NAN}, NAN, ADIT_NO_KEY};

    if (adit_column_get_levels(column))
        summarize_categories(work, column, &summary);
    else
        summarize_numbers(work, column, task->scratch, &summary);
    work->summaries[task->index] = summary;
    adit_monitor_advance(adit_team_get_monitor(work->team),
                         (double)atomic_fetch_add(&work->done, 1) / work->columns->len);
}

AditSummary *adit_summarize(const GPtrArray *columns, const uint32_t *rows, size_t count,
                            AditTeam *team)
{
    Work work = {columns, rows, count, team, g_new0(AditSummary, columns->len + 1)};

    adit_monitor_begin(adit_team_get_monitor(team), N_("Sorting the columns"), 1);
    adit_team_run(team, columns->len, (count + 1) * sizeof(guint64), summarize_column, &work);
    return work.summaries;
}
