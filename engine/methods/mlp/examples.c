/* A run's rows as a network learns from them. */
#include "engine/methods/mlp/examples.h"

#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/data/levels.h"
#include "engine/methods/classifier/decision.h"
#include "engine/methods/classifier/parts.h"
#include "engine/methods/common/space.h"

#include <math.h>
#include <string.h>

enum { VALIDATION_KEY = 1, ENOUGH_VALIDATION_ROWS = 50 };

/* Of an input that is not scaled. */
#define WIDEST_SPREAD 1e9

/* Of the numeric inputs alone. It says nothing of them, since the coding has. */
static AditSpace *fit_space(const AditRun *run, GError **error)
{
    g_autoptr(GPtrArray) numeric = g_ptr_array_new();
    AditSelection selection = *run->selection;

    for (guint i = 0; i < selection.inputs->len; i++) {
        if (!adit_column_get_levels(selection.inputs->pdata[i]))
            g_ptr_array_add(numeric, selection.inputs->pdata[i]);
    }
    selection.inputs = numeric;

    const AditShard whole = adit_selection_get_shard(&selection);
    g_autofree AditLoop *loop = adit_loop_new(run->loop->team, &whole, run->loop->shard_count);
    return numeric->len > 0
               ? adit_space_fit(&(AditRun){run->job, run->dataset, &selection, loop}, error)
               : adit_space_new(0, 1);
}

double *adit_examples_fit_scaling(AditClassifier *classifier, const AditRun *run, GError **error)
{
    AditCoding *coding = classifier->coding = adit_coding_fit(run, error);

    if (coding && coding->count == 0) {
        adit_fail(error, ADIT_ERROR_DATA, _("No input has a value in the training rows."));
        return NULL;
    }

    AditSpace *space = coding ? fit_space(run, error) : NULL;
    if (!space)
        return NULL;

    g_autoptr(GPtrArray) constant = g_ptr_array_new();
    g_autofree double *factors = g_new(double, coding->count);
    const AditAxis *next = space->axes;
    const char *too_wide = NULL;

    for (size_t j = 0; j < coding->count; j++) {
        AditVariable *variable = &coding->variables[j];
        const AditAxis *axis = variable->category == ADIT_NO_KEY ? next++ : NULL;

        variable->mean = axis && !isnan(axis->mean) ? axis->mean : variable->mean;
        factors[j] = axis ? axis->factor * space->unit : 1;
        if (axis && axis->spread * space->unit > WIDEST_SPREAD)
            too_wide = variable->name;
        if (axis ? !(axis->spread > 0) : variable->mean == 1) {
            factors[j] = 0;
            g_ptr_array_add(constant, run->selection->inputs->pdata[variable->input]);
        }
    }
    adit_space_free(space);
    adit_warn_of_constants(run->report, constant);
    if (!too_wide)
        return g_steal_pointer(&factors);
    adit_fail(error, ADIT_ERROR_DATA,
              _("Column “%s” is too large for a network as it is. Scale the inputs to z-scores or "
                "by their range."),
              too_wide);
    return NULL;
}

/* Lists the classes that the rows have, in order, and gives the rows in each. */
static double *count_classes(AditExamples *examples, GPtrArray *classes,
                             const AditSelection *selection)
{
    const GPtrArray *levels = adit_column_get_levels(selection->classes);
    const int32_t *keys = adit_column_peek_keys(selection->classes);
    g_autofree int32_t *order = adit_names_order(levels);
    g_autofree int32_t *places = g_new0(int32_t, levels->len);
    g_autofree int64_t *sizes = g_new0(int64_t, levels->len);
    double *counts = g_new0(double, levels->len);

    for (size_t i = 0; i < selection->row_count; i++)
        sizes[keys[selection->rows[i]]]++;
    adit_peers_sum(selection->peers, sizes, levels->len);
    for (guint i = 0; i < levels->len; i++) {
        if (sizes[order[i]] == 0)
            continue;
        places[order[i]] = (int32_t)classes->len;
        counts[classes->len] = (double)sizes[order[i]];
        g_ptr_array_add(classes, g_strdup(levels->pdata[order[i]]));
    }
    for (size_t i = 0; i < selection->row_count; i++)
        examples->classes[i] = places[keys[selection->rows[i]]];
    return counts;
}

AditExamples *adit_examples_new(AditClassifier *classifier, const AditRun *run, GError **error)
{
    g_autoptr(AditExamples) examples = g_new0(AditExamples, 1);
    GPtrArray *classes = classifier->classes = g_ptr_array_new_with_free_func(g_free);

    examples->count = run->loop->row_count;
    examples->own.count = run->loop->own_count;
    examples->earlier.count = run->loop->first;
    examples->peers = run->loop->peers;
    examples->stride = adit_round_up(classifier->coding->count, ADIT_SHEAF_STEP);
    examples->classes = adit_allocate(examples->own.count, sizeof(int32_t), error);
    if (!examples->classes)
        return NULL;

    g_autofree double *counts = count_classes(examples, classes, run->selection);
    g_autofree double *weights = adit_classifier_settle(classifier, run, error)
                                     ? adit_class_weights_find(run, classes, counts, error)
                                     : NULL;
    if (!weights)
        return NULL;
    examples->class_weights = g_new(float, classes->len);
    examples->class_shares = g_new(double, classes->len);
    for (guint group = 0; group < classes->len; group++) {
        examples->class_weights[group] = (float)weights[group];
        examples->class_shares[group] = weights[group] * counts[group] / (double)examples->count;
    }
    return g_steal_pointer(&examples);
}

typedef struct {
    const AditExamples *examples;
    const double *factors;
    const uint32_t *rows;
} Packing;

static void pack_chunk(void *data, const AditChunk *chunk)
{
    const Packing *packing = data;
    const size_t stride = packing->examples->stride;
    const size_t variables = chunk->reader->coding->count;
    float *values = packing->examples->values + (size_t)(chunk->rows - packing->rows) * stride;

    for (size_t first = 0; first < variables; first += ADIT_SHEAF_STEP) {
        for (size_t i = 0; i < chunk->count; i++) {
            for (size_t j = first; j < MIN(first + ADIT_SHEAF_STEP, variables); j++)
                values[i * stride + j] =
                    (float)(chunk->lines[j * ADIT_CHUNK_ROWS + i] * packing->factors[j]);
        }
    }
}

gboolean adit_examples_pack(AditExamples *examples, const AditCoding *coding, const double *factors,
                            const AditRun *run, GError **error)
{
    const AditSelection *selection = run->selection;
    AditTeam *team = run->loop->team;
    const AditVisit visit = {.name = N_("Arranging the rows"),
                             .rows = selection->rows,
                             .count = examples->own.count,
                             .function = pack_chunk,
                             .data = &(Packing){examples, factors, selection->rows}};
    g_autoptr(AditReader) reader = adit_reader_new(coding, run->dataset, error);
    size_t aside = 0;

    examples->values =
        adit_team_allocate(team, examples->own.count, examples->stride * sizeof(float));
    examples->order = adit_number_rows(examples->own.count, team);
    if (!reader || !adit_reader_visit(reader, run->loop, &visit, error) ||
        !adit_parts_set_aside(selection, adit_job_get_number(run->job, "validation"),
                              adit_random(adit_job_get_size(run->job, "seed"), VALIDATION_KEY),
                              examples->order, &aside, error))
        return FALSE;
    examples->own.training_count = examples->own.count - aside;
    examples->training_count = adit_peers_total(examples->peers, examples->own.training_count,
                                                &examples->earlier.training_count);
    return TRUE;
}

gboolean adit_examples_validate_well(const AditExamples *examples)
{
    return examples->count - examples->training_count >= ENOUGH_VALIDATION_ROWS;
}

/* With no rows yet, and for one rank alone. */
static AditExamples *create_like(const AditExamples *examples, size_t classes,
                                 AditExampleCounts counts)
{
    const AditExamples like = {
        .count = counts.count,
        .training_count = counts.training_count,
        .own = counts,
        .stride = examples->stride,
        .class_weights = g_memdup2(examples->class_weights, classes * sizeof(float)),
        .class_shares = g_memdup2(examples->class_shares, classes * sizeof(double)),
        .order = g_new(uint32_t, counts.count),
    };

    return g_memdup2(&like, sizeof like);
}

AditExamples *adit_examples_sample(const AditExamples *examples, size_t classes, size_t most,
                                   uint64_t seed)
{
    const size_t first = adit_examples_validate_well(examples) ? examples->training_count : 0;
    const size_t drawn_from = first > 0 ? examples->count - first : examples->training_count;
    const size_t count = MIN(drawn_from, most);
    const size_t stride = examples->stride;
    AditExamples *sample =
        create_like(examples, classes, (AditExampleCounts){count, first > 0 ? 0 : count});

    sample->values = g_new0(float, count *stride);
    sample->classes = g_new0(int32_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *position =
            adit_examples_find(examples, first + adit_random_order(seed, i, drawn_from));

        sample->order[i] = (uint32_t)i;
        if (!position)
            continue;
        memcpy(sample->values + i * stride, examples->values + *position * stride,
               stride * sizeof(float));
        sample->classes[i] = examples->classes[*position];
    }
    /* Each place is written by one rank and is zero on all others. */
    adit_peers_sum(examples->peers, (int64_t *)sample->values, count * stride / 2);
    adit_peers_sum(examples->peers, (int64_t *)sample->classes, (count + 1) / 2);
    return sample;
}

static void *unite_rows(const AditExamples *examples, const void *own, size_t row_bytes)
{
    size_t count = examples->own.count;

    return adit_peers_gather(examples->peers, g_memdup2(own, count * row_bytes), &count, row_bytes);
}

AditExamples *adit_examples_unite(const AditExamples *examples, size_t classes)
{
    AditExamples *all = create_like(examples, classes,
                                    (AditExampleCounts){examples->count, examples->training_count});
    g_autofree guint8 *validates = g_new0(guint8, examples->own.count + 1);
    size_t places[] = {0, examples->training_count};

    for (size_t i = examples->own.training_count; i < examples->own.count; i++)
        validates[examples->order[i]] = TRUE;

    g_autofree guint8 *all_validate = unite_rows(examples, validates, 1);
    for (size_t position = 0; position < all->count; position++)
        all->order[places[all_validate[position]]++] = (uint32_t)position;
    all->values = unite_rows(examples, examples->values, examples->stride * sizeof(float));
    all->classes = unite_rows(examples, examples->classes, sizeof(int32_t));
    return all;
}

void adit_examples_free(AditExamples *examples)
{
    g_free(examples->values);
    g_free(examples->classes);
    g_free(examples->class_weights);
    g_free(examples->class_shares);
    g_free(examples->order);
    g_free(examples);
}

void adit_examples_gather(const AditExamples *examples, const uint32_t *positions, size_t count,
                          AditSheaf *sheaf)
{
    const size_t stride = examples->stride;
    const size_t rows = sheaf->rows = adit_round_up(count, ADIT_SHEAF_STEP);
    const float *values = examples->values;
    const int32_t *classes = examples->classes;
    float *copies = sheaf->examples;

    /* In short loops of their own, many reads that miss the cache wait side by side. */
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(values + positions[i] * stride);
        __builtin_prefetch(classes + positions[i]);
    }
    for (size_t i = 0; i < sheaf->coming.count; i++)
        __builtin_prefetch(classes + sheaf->coming.positions[i]);
    for (size_t i = 0; i < rows; i++)
        memcpy(copies + i * stride, values + positions[MIN(i, count - 1)] * stride,
               stride * sizeof(float));
    for (size_t i = 0; i < rows; i++) {
        sheaf->classes[i] = classes[positions[MIN(i, count - 1)]];
        sheaf->weights[i] = i < count ? examples->class_weights[sheaf->classes[i]] : 0;
    }
}
