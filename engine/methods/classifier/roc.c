/* The ROC curve of two classes, and the area under it.
 *
 * The rows are dealt into bands of falling odds, and each band is sorted and traced on its own.
 * The area is a count of pairs, so neither it nor the curve depends on where the bands end. */
#include "engine/methods/classifier/roc.h"

#include "engine/methods/classifier/grouping.h"

#include <math.h>
#include <string.h>

enum {
    SIDES = 2,
    MOST_BANDS = 256,
    FEWEST_BAND_ROWS = 1024,
    SAMPLES_PER_BAND = 16,
    CURVE_STEPS = 500, /* a long curve keeps about this many points along each axis */
};

#define SIGN (G_GUINT64_CONSTANT(1) << 63)

typedef struct {
    guint64 half_pairs; /* 2 for a positive row above a negative one, and 1 for a tie */
    GArray *points;
} Band;

typedef struct {
    const guint8 *sides;
    const double *odds;
    size_t band_count;          /* a power of two */
    guint64 firsts[MOST_BANDS]; /* the key at which each band starts */
    Band bands[MOST_BANDS];

    /* The negative rows' bands, then the positive rows', then the other rows. */
    guint64 *keys;
    guint64 *spare;
    size_t starts[SIDES * MOST_BANDS + 2];
} Ranking;

/* Turns a double's bits into an integer that rises as the double falls, and back. */
static guint64 flip(guint64 bits)
{
    return bits & SIGN ? bits : bits ^ ~SIGN;
}

static guint64 get_key(const Ranking *ranking, size_t row)
{
    const double odds = ranking->odds[row] + 0.0; /* −0 ties with 0 */
    guint64 bits = 0;

    memcpy(&bits, &odds, sizeof bits);
    return flip(bits);
}

static double get_posterior(guint64 key)
{
    double odds = 0;

    memcpy(&odds, &(guint64){flip(key)}, sizeof odds);
    return 1 / (1 + exp(-odds));
}

/* By one byte after another, which is several times as fast as qsort(). */
static void sort_keys(guint64 *keys, guint64 *spare, size_t count)
{
    for (unsigned shift = 0; shift < 64; shift += 8) {
        const guint64 *from = shift % 16 ? spare : keys;
        guint64 *to = shift % 16 ? keys : spare;
        size_t places[257] = {0};

        for (size_t i = 0; i < count; i++)
            places[(from[i] >> shift & 255) + 1]++;
        for (size_t byte = 1; byte < 256; byte++)
            places[byte] += places[byte - 1];
        for (size_t i = 0; i < count; i++)
            to[places[from[i] >> shift & 255]++] = from[i];
    }
}

static void choose_bands(Ranking *ranking, size_t count)
{
    ranking->band_count = 1;
    while (ranking->band_count < MIN(MOST_BANDS, count / FEWEST_BAND_ROWS))
        ranking->band_count *= 2;

    const size_t samples = MIN(ranking->band_count * SAMPLES_PER_BAND, count);
    for (size_t i = 0; i < samples; i++)
        ranking->keys[i] = get_key(ranking, i * (count / samples));
    sort_keys(ranking->keys, ranking->spare, samples);
    for (size_t band = 1; band < ranking->band_count; band++)
        ranking->firsts[band] = ranking->keys[band * SAMPLES_PER_BAND];
}

static size_t find_group(const void *data, size_t row)
{
    const Ranking *ranking = data;
    const guint64 key = get_key(ranking, row);
    size_t band = 0;

    for (size_t step = ranking->band_count / 2; step > 0; step /= 2)
        band += key >= ranking->firsts[band + step] ? step : 0;
    return ranking->sides[row] * ranking->band_count + (ranking->sides[row] < SIDES ? band : 0);
}

static void put_key(const void *data, size_t row, size_t place)
{
    const Ranking *ranking = data;

    ranking->keys[place] = get_key(ranking, row);
}

static size_t count_side(const Ranking *ranking, size_t side)
{
    return ranking->starts[(side + 1) * ranking->band_count] -
           ranking->starts[side * ranking->band_count];
}

/* How many whole steps the curve has gone along both axes, once it has passed these rows. */
static size_t count_steps(const size_t passed[SIDES], const double steps_per_row[SIDES])
{
    return (size_t)((double)passed[0] * steps_per_row[0] + (double)passed[1] * steps_per_row[1]);
}

/* Lowers the threshold past one value of the odds after another. */
static void trace_band(void *data, const AditTask *task)
{
    Ranking *ranking = data;
    const size_t totals[SIDES] = {count_side(ranking, 0), count_side(ranking, 1)};
    const double steps_per_row[SIDES] = {CURVE_STEPS / (double)totals[0],
                                         CURVE_STEPS / (double)totals[1]};
    const guint64 *keys[SIDES] = {ranking->keys, ranking->keys + totals[0]};
    Band band = {0, g_array_new(FALSE, FALSE, sizeof(AditRocPoint))};
    size_t passed[SIDES];
    size_t ends[SIDES];

    for (size_t side = 0; side < SIDES; side++) {
        const size_t *start = ranking->starts + side * ranking->band_count + task->index;
        sort_keys(ranking->keys + start[0], ranking->spare + start[0], start[1] - start[0]);
        passed[side] = start[0] - side * totals[0];
        ends[side] = start[1] - side * totals[0];
    }
    while (passed[0] < ends[0] || passed[1] < ends[1]) {
        const size_t before[SIDES] = {passed[0], passed[1]};
        const guint64 key = MIN(passed[0] < ends[0] ? keys[0][passed[0]] : G_MAXUINT64,
                                passed[1] < ends[1] ? keys[1][passed[1]] : G_MAXUINT64);

        for (size_t side = 0; side < SIDES; side++) {
            while (passed[side] < ends[side] && keys[side][passed[side]] == key)
                passed[side]++;
        }
        band.half_pairs += (guint64)(passed[0] - before[0]) * (passed[1] + before[1]);
        if (count_steps(passed, steps_per_row) > count_steps(before, steps_per_row) ||
            (passed[0] == totals[0] && passed[1] == totals[1])) {
            const AditRocPoint point = {get_posterior(key), (double)passed[0] / (double)totals[0],
                                        (double)passed[1] / (double)totals[1]};
            g_array_append_val(band.points, point);
        }
    }
    ranking->bands[task->index] = band;
}

GArray *adit_roc_trace(const guint8 *sides, const double *odds, size_t count, double *area,
                       AditTeam *team)
{
    g_autofree guint64 *keys = adit_team_allocate(team, count, sizeof(guint64));
    g_autofree guint64 *spare = adit_team_allocate(team, count, sizeof(guint64));
    Ranking ranking = {sides, odds, .keys = keys, .spare = spare};

    if (!keys || !spare)
        return NULL;
    choose_bands(&ranking, count);

    const AditGrouping grouping = {
        count, SIDES * ranking.band_count + 1, find_group, put_key, &ranking, ranking.starts};
    if (!adit_group(&grouping, team) || !count_side(&ranking, 0) || !count_side(&ranking, 1))
        return NULL;

    const gboolean is_done = adit_team_run(team, ranking.band_count, 0, trace_band, &ranking);
    g_autoptr(GArray) curve = g_array_new(FALSE, FALSE, sizeof(AditRocPoint));
    guint64 half_pairs = 0;

    g_array_append_vals(curve, &(AditRocPoint){1, 0, 0}, 1);
    for (size_t band = 0; band < ranking.band_count; band++) {
        g_autoptr(GArray) points = ranking.bands[band].points;
        half_pairs += ranking.bands[band].half_pairs;
        if (is_done)
            g_array_append_vals(curve, points->data, points->len);
    }
    *area = (double)half_pairs / 2 /
            ((double)count_side(&ranking, 0) * (double)count_side(&ranking, 1));
    return is_done ? g_steal_pointer(&curve) : NULL;
}
