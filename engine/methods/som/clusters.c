/* Clusters of units: the basins of the U-Matrix, merged across their weakest ridges.
 *
 * Every unit drains to a local minimum of the heights. A ridge between two basins has the strength
 *
 *     (height of the ridge / height of the higher floor − 1) · √(rows in the smaller basin).
 *
 * A floor's height is the geometric mean over its rows. A ridge's is a power mean along it that
 * leans towards its passes. So a ridge counts if it is high for its surroundings, has no wide gap,
 * and has enough rows on both sides not to be chance. */
#include "engine/methods/som/som.h"

#include <math.h>

/* Rows past the most add no weight, or any swell in a large table would pass for a ridge. */
enum { FEWEST_ROWS = 3, MOST_ROWS = 100 };

/* Merging stops at the largest jump in strength, if that is a clear jump to a ridge that is not
 * weak, or any jump to a strong one. These constants were tuned on the tables that docs/map.md
 * lists. */
#define CLEAR_JUMP 1.8
#define WEAK_RIDGE 2.5
#define STRONG_RIDGE 5.0

#define PASS_POWER 3.0
#define LOWEST_RELATIVE_HEIGHT 1e-6
#define BELOW_ANY_STRENGTH (-1e9)

typedef struct {
    uint32_t unit; /* at its lowest point */
    double rows;
    double floor;       /* the sum of its rows' log heights */
    GHashTable *ridges; /* by the basin beyond */
} Basin;

typedef struct {
    Basin *sides[2];
    double length;
    double crest; /* the sum of its heights to the power −PASS_POWER */
    double strength;
    size_t number;
    GSequenceIter *place;
} Ridge;

typedef struct {
    uint32_t kept;
    uint32_t absorbed;
    double strength; /* the greatest of this merge and those before it */
} Merge;

typedef struct {
    const AditSom *som;
    AditTeam *team;
    double *levels;    /* log heights */
    uint32_t *outlets; /* each unit's way to the lowest point of its basin */
    GHashTable *basins;
    GSequence *ridges; /* weakest first */
    GSequence *unranked;
    GArray *merges;
} Landscape;

static uint32_t find_outlet(uint32_t *outlets, size_t unit)
{
    while (outlets[unit] != unit)
        unit = outlets[unit] = outlets[outlets[unit]];
    return (uint32_t)unit;
}

static void take_levels(Landscape *land, const AditColumn *heights)
{
    const size_t units = land->som->units;
    double mean = 0;

    for (size_t unit = 0; unit < units; unit++)
        mean += adit_column_get_number(heights, unit) / (double)units;
    for (size_t unit = 0; mean > 0 && unit < units; unit++)
        land->levels[unit] =
            log(fmax(adit_column_get_number(heights, unit) / mean, LOWEST_RELATIVE_HEIGHT));
}

static void drain_row(void *data, const AditTask *task)
{
    const Landscape *land = data;
    const AditLattice *lattice = &land->som->lattice;
    const double *levels = land->levels;

    for (size_t x = 0; x < lattice->width; x++) {
        size_t unit = task->index * lattice->width + x;
        size_t neighbours[ADIT_MOST_NEIGHBOURS];
        size_t count = adit_lattice_list_neighbours(lattice, unit, neighbours);
        size_t lowest = unit;

        for (size_t i = 0; i < count; i++) {
            size_t other = neighbours[i];
            if (levels[other] < levels[lowest] ||
                (levels[other] == levels[lowest] && other < lowest))
                lowest = other;
        }
        land->outlets[unit] = (uint32_t)lowest;
    }
}

static void free_basin(void *data)
{
    g_hash_table_unref(((Basin *)data)->ridges);
    g_free(data);
}

static Basin *get_basin(Landscape *land, size_t unit)
{
    uint32_t outlet = find_outlet(land->outlets, unit);
    Basin *basin = g_hash_table_lookup(land->basins, GUINT_TO_POINTER(outlet));

    if (!basin) {
        basin = g_memdup2(&(Basin){outlet, 0, 0, g_hash_table_new(NULL, NULL)}, sizeof(Basin));
        g_hash_table_insert(land->basins, GUINT_TO_POINTER(outlet), basin);
    }
    return basin;
}

static void add_to_ridge(Landscape *land, Basin *one, Basin *other, Ridge part)
{
    Ridge *ridge = g_hash_table_lookup(one->ridges, other);

    if (!ridge) {
        ridge = g_memdup2(&(Ridge){.sides = {one, other}, .number = part.number}, sizeof(Ridge));
        ridge->place = g_sequence_append(land->unranked, ridge);
        g_hash_table_insert(one->ridges, other, ridge);
        g_hash_table_insert(other->ridges, one, ridge);
    }
    ridge->length += part.length;
    ridge->crest += part.crest;
}

static int compare_ridges(const void *first, const void *second, void *unused)
{
    const Ridge *one = first;
    const Ridge *other = second;

    if (one->strength != other->strength)
        return one->strength < other->strength ? -1 : 1;
    return (one->number > other->number) - (one->number < other->number);
}

static void rank_ridge(void *beyond, void *data, void *landscape)
{
    const Landscape *land = landscape;
    Ridge *ridge = data;
    const Basin *one = ridge->sides[0];
    const Basin *other = ridge->sides[1];
    const double height = -log(ridge->crest / ridge->length) / PASS_POWER;
    const double rows = fmin(fmin(one->rows, other->rows), MOST_ROWS);

    g_sequence_move(ridge->place, g_sequence_get_end_iter(land->unranked));
    ridge->strength =
        rows < FEWEST_ROWS
            ? BELOW_ANY_STRENGTH + height
            : expm1(height - fmax(one->floor / one->rows, other->floor / other->rows)) * sqrt(rows);
    g_sequence_move(ridge->place, g_sequence_search(land->ridges, ridge, compare_ridges, NULL));
}

static void survey(Landscape *land)
{
    const AditSom *som = land->som;

    for (size_t unit = 0; unit < som->units && !adit_team_is_stopped(land->team); unit++) {
        size_t neighbours[ADIT_MOST_NEIGHBOURS];
        size_t count = adit_lattice_list_neighbours(&som->lattice, unit, neighbours);
        Basin *basin = get_basin(land, unit);

        basin->rows += som->hits[unit];
        basin->floor += som->hits[unit] * land->levels[unit];
        for (size_t i = 0; i < count; i++) {
            if (find_outlet(land->outlets, neighbours[i]) > basin->unit)
                add_to_ridge(land, basin, get_basin(land, neighbours[i]),
                             (Ridge){.length = 1,
                                     .crest = exp(-PASS_POWER * fmax(land->levels[unit],
                                                                     land->levels[neighbours[i]])),
                                     .number = unit * ADIT_MOST_NEIGHBOURS + i});
        }
    }
    while (!g_sequence_is_empty(land->unranked) && !adit_team_is_stopped(land->team))
        rank_ridge(NULL, g_sequence_get(g_sequence_get_begin_iter(land->unranked)), land);
}

static void merge_across(Landscape *land, const Ridge *weakest)
{
    Basin *kept = weakest->sides[0];
    Basin *absorbed = weakest->sides[1];
    Merge merge = {kept->unit, absorbed->unit, weakest->strength};
    GHashTableIter ridges;
    void *beyond = NULL;
    void *ridge = NULL;

    if (land->merges->len > 0)
        merge.strength = fmax(merge.strength,
                              g_array_index(land->merges, Merge, land->merges->len - 1).strength);
    g_array_append_val(land->merges, merge);

    kept->rows += absorbed->rows;
    kept->floor += absorbed->floor;
    g_hash_table_iter_init(&ridges, absorbed->ridges);
    while (g_hash_table_iter_next(&ridges, &beyond, &ridge)) {
        g_hash_table_remove(((Basin *)beyond)->ridges, absorbed);
        if (beyond != kept)
            add_to_ridge(land, kept, beyond, *(Ridge *)ridge);
        g_sequence_remove(((Ridge *)ridge)->place);
    }
    g_hash_table_foreach(kept->ridges, rank_ridge, land);
}

static size_t choose_merges(const GArray *merges)
{
    size_t chosen = merges->len;
    double largest = 0;

    for (guint i = 0; i < merges->len; i++) {
        double strength = g_array_index(merges, Merge, i).strength;
        double jump = strength / fmax(i > 0 ? g_array_index(merges, Merge, i - 1).strength : 0, 1);
        if (jump > largest && strength >= (jump >= CLEAR_JUMP ? WEAK_RIDGE : STRONG_RIDGE)) {
            largest = jump;
            chosen = i;
        }
    }
    return chosen;
}

static int compare_by_rows(const void *first, const void *second, void *rows)
{
    uint32_t one = *(const uint32_t *)first;
    uint32_t other = *(const uint32_t *)second;
    double lead = ((const double *)rows)[other] - ((const double *)rows)[one];

    return lead != 0 ? (lead > 0) - (lead < 0) : (one > other) - (one < other);
}

static int32_t *number_clusters(const AditSom *som, uint32_t *outlets, size_t *count)
{
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autofree double *rows = g_new0(double, som->units);
    int32_t *clusters = g_new0(int32_t, som->units);

    for (uint32_t unit = 0; unit < som->units; unit++) {
        rows[find_outlet(outlets, unit)] += som->hits[unit];
        if (outlets[unit] == unit)
            g_array_append_val(roots, unit);
    }
    g_array_sort_with_data(roots, compare_by_rows, rows);
    for (guint i = 0; i < roots->len; i++)
        clusters[g_array_index(roots, uint32_t, i)] = (int32_t)i;
    for (size_t unit = 0; unit < som->units; unit++)
        clusters[unit] = clusters[find_outlet(outlets, unit)];
    *count = roots->len;
    return clusters;
}

int32_t *adit_som_find_clusters(const AditSom *som, const AditColumn *heights, size_t wanted,
                                size_t *count, AditTeam *team)
{
    g_autofree double *levels = g_new0(double, som->units);
    g_autofree uint32_t *outlets = g_new0(uint32_t, som->units);
    g_autoptr(GHashTable) basins = g_hash_table_new_full(NULL, NULL, NULL, free_basin);
    g_autoptr(GSequence) ridges = g_sequence_new(g_free);
    g_autoptr(GSequence) unranked = g_sequence_new(g_free);
    g_autoptr(GArray) merges = g_array_new(FALSE, FALSE, sizeof(Merge));
    Landscape land = {som, team, levels, outlets, basins, ridges, unranked, merges};

    take_levels(&land, heights);
    adit_team_run(team, som->lattice.height, 0, drain_row, &land);
    survey(&land);
    while (!g_sequence_is_empty(ridges) && !adit_team_is_stopped(team))
        merge_across(&land, g_sequence_get(g_sequence_get_begin_iter(ridges)));
    if (adit_team_is_stopped(team))
        return NULL;

    size_t done = wanted ? merges->len - MIN(wanted - 1, merges->len) : choose_merges(merges);
    for (size_t i = 0; i < done; i++)
        outlets[g_array_index(merges, Merge, i).absorbed] = g_array_index(merges, Merge, i).kept;
    return number_clusters(som, outlets, count);
}
