/* Deals the selected rows into training and test parts. */
#include "engine/methods/classifier/parts.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/base/random.h"
#include "engine/methods/classifier/grouping.h"

#include <math.h>
#include <string.h>

typedef struct {
    size_t size;
    size_t first; /* rows in the classes before it */
    size_t dealt;
} Class;

/* The rows of earlier ranks count as dealt. */
static Class *count_classes(const AditSelection *selection)
{
    const size_t count = adit_column_get_level_count(selection->classes);
    const int32_t *keys = adit_column_peek_keys(selection->classes);
    g_autofree int64_t *sizes = g_new0(int64_t, 2 * count);
    Class *classes = g_new0(Class, count);

    for (size_t i = 0; i < selection->row_count; i++)
        sizes[keys[selection->rows[i]]]++;
    adit_peers_total_each(selection->peers, sizes, count, sizes + count);
    for (size_t key = 0, first = 0; key < count; first += classes[key++].size)
        classes[key] = (Class){(size_t)sizes[key], first, (size_t)sizes[count + key]};
    return classes;
}

/* The place of one of the class's rows in a random order of them all. */
static size_t deal(const Class *group, size_t ordinal, uint64_t seed)
{
    return adit_random_order(adit_random(seed, group->first), ordinal, group->size);
}

gboolean adit_parts_set_aside(const AditSelection *selection, double share, uint64_t seed,
                              uint32_t *list, size_t *aside, GError **error)
{
    g_autofree Class *classes = count_classes(selection);
    g_autofree uint32_t *held = adit_allocate(selection->row_count, sizeof(uint32_t), error);
    size_t kept = 0;

    if (!held)
        return FALSE;
    *aside = 0;
    for (size_t i = 0; i < selection->row_count; i++) {
        Class *group = &classes[adit_column_get_key(selection->classes, selection->rows[i])];
        /* Rounding the running total makes the classes' shares add up to the whole one. */
        const double wanted =
            rint(share * (double)(group->first + group->size)) - rint(share * (double)group->first);

        if (wanted > 0 && deal(group, group->dealt++, seed) < MIN((size_t)wanted, group->size - 1))
            held[(*aside)++] = list[i];
        else
            list[kept++] = list[i];
    }
    memcpy(list + kept, held, *aside * sizeof *held);
    return TRUE;
}

gboolean adit_parts_hold_out(AditSelection *selection, const AditJob *job, GError **error)
{
    if (!adit_job_is(job, "evaluation", "holdout"))
        return TRUE;

    const double share = adit_job_get_number(job, "holdout");
    if (!adit_parts_set_aside(selection, share, adit_job_get_size(job, "seed"), selection->rows,
                              &selection->held_out, error))
        return FALSE;
    selection->row_count -= selection->held_out;
    return adit_peers_total(selection->peers, selection->held_out, NULL) > 0 ||
           adit_fail(error, ADIT_ERROR_DATA,
                     _("A hold-out of %s leaves no row to test. Choose a larger share, or "
                       "cross-validation."),
                     adit_format_number(share, ADIT_DIGITS_SHOWN, ADIT_TEXT));
}

typedef struct {
    const AditSelection *selection;
    const Class *classes;
    const size_t *starts; /* of each class among this rank's rows */
    uint64_t seed;
    size_t count;
    uint32_t *folds;
} Folding;

static size_t get_class(const void *data, size_t i)
{
    const AditSelection *selection = ((const Folding *)data)->selection;

    return (size_t)adit_column_get_key(selection->classes, selection->rows[i]);
}

static void put_fold(const void *data, size_t i, size_t place)
{
    const Folding *folding = data;
    const size_t key = get_class(folding, i);
    const Class *group = &folding->classes[key];
    const size_t ordinal = group->dealt + place - folding->starts[key];

    folding->folds[i] =
        (uint32_t)((group->first + deal(group, ordinal, folding->seed)) % folding->count);
}

uint32_t *adit_parts_deal_folds(const AditRun *run, GError **error)
{
    const AditSelection *selection = run->selection;
    const size_t keys = adit_column_get_level_count(selection->classes);
    AditTeam *team = run->loop->team;
    g_autofree Class *classes = count_classes(selection);
    g_autofree size_t *starts = g_new(size_t, keys + 1);
    g_autofree uint32_t *folds = adit_team_allocate(team, selection->row_count, sizeof(uint32_t));
    const Folding folding = {selection,
                             classes,
                             starts,
                             adit_job_get_size(run->job, "seed"),
                             adit_job_get_size(run->job, "folds"),
                             folds};

    adit_group(&(AditGrouping){selection->row_count, keys, get_class, put_fold, &folding, starts},
               team);
    return adit_team_check(team, error) ? g_steal_pointer(&folds) : NULL;
}
