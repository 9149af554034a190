/* Trains one network. */
#include "engine/methods/mlp/train.h"

#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/methods/mlp/charts.h"
#include "engine/methods/mlp/learner.h"

#include <math.h>
#include <string.h>

enum {
    START_KEY = 2,
    ORDER_KEY = 3,
    HALVINGS = 4,       /* of the rate, while patience lasts */
    RUN_IN_STEPS = 200, /* on a few validation rows, an untrained network's doubt can score best */
};

/* Adam's constants. */
#define MEMORY 0.999
#define EPSILON 1e-8

#define LEAST_GAIN 1e-4   /* in the loss, that renews patience */
#define DIVERGED_LOSS 1e6 /* a guess has less than 10 */

typedef struct {
    AditLearner learner;
    const AditPlan *plan;
    AditTraining *training;
    uint32_t *order;

    double rate; /* a checkpoint holds this and all that follows */
    double steps;
    AditVerdict trained; /* in this epoch so far */
    gboolean is_over;
    double best_loss;
    double marked_loss; /* when patience was last renewed */
    size_t marked_epoch;
} Trainer;

gboolean adit_plan_is_over(const AditPlan *plan, AditMonitor *monitor)
{
    return (plan->can_finish && adit_monitor_is_finishing(monitor)) ||
           (plan->deadline > 0 && adit_now() > plan->deadline);
}

static size_t get_batch(const AditPlan *plan, size_t rows)
{
    return plan->batch > 0 ? MIN(plan->batch, rows) : rows;
}

static void shuffle(Trainer *trainer, size_t epoch)
{
    const size_t rows = trainer->learner.examples->training_count;
    const uint64_t key = adit_random(adit_random(trainer->plan->seed, ORDER_KEY), epoch);

    for (size_t i = rows; trainer->learner.batch < rows && i > 1; i--) {
        const size_t other = (size_t)(adit_random_uniform(key, i) * (double)i);
        const uint32_t position = trainer->order[other];

        trainer->order[other] = trainer->order[i - 1];
        trainer->order[i - 1] = position;
    }
}

static void start_epoch(Trainer *trainer)
{
    shuffle(trainer, trainer->training->epochs->len);
    trainer->trained = (AditVerdict){0};
    adit_learner_aim(&trainer->learner, 0, trainer->learner.batch);
}

static AditDescent plan_step(const Trainer *trainer)
{
    const AditPlan *plan = trainer->plan;
    const double warmth = fmin(trainer->steps / (double)MAX(plan->warm_up, 1), 1);
    const double rate = trainer->rate * warmth * warmth;
    AditDescent descent = {.scale = 1 / (float)trainer->learner.count,
                           .decay = (float)plan->decay,
                           .momentum = (float)plan->momentum,
                           .push = 1,
                           .rate = (float)rate};

    if (plan->is_adam) {
        /* Both running means start from 0, and so are too small by these shares. */
        const double of_squares = 1 - pow(MEMORY, trainer->steps);
        const double of_slopes = 1 - pow(plan->momentum, trainer->steps);

        descent.push = (float)(1 - plan->momentum);
        descent.memory = (float)MEMORY;
        descent.floor = (float)(EPSILON * EPSILON * of_squares);
        descent.rate = (float)(rate * sqrt(of_squares) / of_slopes);
    }
    return descent;
}

/* Returns whether the parameters are all numbers. */
static gboolean keep(Trainer *trainer)
{
    AditTraining *training = trainer->training;
    int are_finite = TRUE;

    trainer->learner.collect(&trainer->learner, training->parameters);
    training->kept = training->epochs->len;
    for (size_t i = 0; i < training->network.size; i++)
        are_finite &= fabsf(training->parameters[i]) <= (float)ADIT_PACKED_LIMIT;
    return are_finite;
}

/* Whether an epoch with this loss is the last, and why. While it gains nothing the rate falls. */
static gboolean decide_end(Trainer *trainer, double loss, double training_loss)
{
    const AditPlan *plan = trainer->plan;
    AditTraining *training = trainer->training;
    const size_t epoch = training->epochs->len;

    if (loss < trainer->marked_loss - LEAST_GAIN) {
        trainer->marked_loss = loss;
        trainer->marked_epoch = epoch;
    }

    const size_t waited = epoch - trainer->marked_epoch;
    if (plan->patience > 0 && waited > 0 && waited % adit_divide_up(plan->patience, HALVINGS) == 0)
        trainer->rate /= 2;
    training->ending = trainer->is_over                                 ? ADIT_ENDED_EARLY
                       : training_loss < plan->acceptable_loss          ? ADIT_ENDED_ACCEPTABLE
                       : plan->patience > 0 && waited >= plan->patience ? ADIT_ENDED_LEVEL
                                                                        : ADIT_ENDED_AT_LIMIT;
    return training->ending != ADIT_ENDED_AT_LIMIT || epoch == plan->most_epochs;
}

/* `checked` is NULL without validation rows. Returns whether another epoch follows. */
static gboolean end_epoch(Trainer *trainer, const AditVerdict *checked, AditMonitor *monitor)
{
    AditTraining *training = trainer->training;
    const AditVerdict *trained = &trainer->trained;
    const AditEpoch epoch = {trained->loss / trained->weight, trained->errors / trained->weight,
                             checked ? checked->loss / checked->weight : NAN,
                             checked ? checked->errors / checked->weight : NAN, trainer->rate};
    const double loss = checked ? epoch.validation_loss : epoch.loss;

    g_array_append_val(training->epochs, epoch);
    if (checked && trainer->steps <= RUN_IN_STEPS &&
        !adit_examples_validate_well(trainer->learner.examples))
        trainer->best_loss = trainer->marked_loss = INFINITY;

    const gboolean is_last = decide_end(trainer, loss, epoch.loss);
    const gboolean is_kept =
        loss < trainer->best_loss || (is_last && !checked && training->ending != ADIT_ENDED_EARLY);
    if (!(epoch.loss < DIVERGED_LOSS && loss < DIVERGED_LOSS) || (is_kept && !keep(trainer))) {
        g_array_set_size(training->epochs, training->epochs->len - 1);
        training->ending = ADIT_ENDED_DIVERGED;
        return FALSE;
    }
    trainer->best_loss = fmin(trainer->best_loss, loss);
    if (trainer->plan->shows_progress && adit_monitor_wants_figure(monitor))
        adit_monitor_publish(monitor, adit_chart_learning(training, FALSE));
    if (!is_last)
        start_epoch(trainer);
    return !is_last;
}

static gboolean update(void *model, const void *statistics, AditTeam *team)
{
    Trainer *trainer = model;
    AditLearner *learner = &trainer->learner;
    AditMonitor *monitor = adit_team_get_monitor(team);
    const AditLesson *lesson = statistics;
    const size_t rows = learner->examples->training_count;
    const size_t next = learner->first + learner->count;

    if (!learner->learns)
        return end_epoch(trainer, &lesson->verdict, monitor);

    trainer->steps++;
    trainer->training->rows_seen += (double)learner->count;
    adit_verdict_add(&trainer->trained, &lesson->verdict);
    learner->descend(learner, plan_step(trainer), lesson);
    if (trainer->plan->shows_progress)
        adit_monitor_advance(monitor, trainer->training->epochs->len + (double)next / (double)rows);

    /* A device has to know of the last pass before it begins. */
    const gboolean was_last = learner->ends_round;
    learner->wants_to_stop = adit_plan_is_over(trainer->plan, monitor);
    trainer->is_over |= learner->loop->peers ? lesson->stops : learner->wants_to_stop;
    if (!was_last) {
        adit_learner_aim(learner, next, MIN(learner->batch, rows - next));
        learner->ends_round |= trainer->is_over;
    } else if (rows < learner->examples->count) {
        adit_learner_aim(learner, rows, learner->examples->count - rows);
    } else {
        return end_epoch(trainer, NULL, monitor);
    }
    return TRUE;
}

static void remember(void *model, AditMemo *memo)
{
    Trainer *trainer = model;
    AditLearner *learner = &trainer->learner;
    AditTraining *training = trainer->training;
    gboolean ends_round = learner->ends_round;
    double seconds = adit_now() - learner->started;

    adit_learner_remember(learner, memo);
    ADIT_MEMO_PASS(memo, learner->first);
    ADIT_MEMO_PASS(memo, learner->count);
    ADIT_MEMO_PASS(memo, ends_round);
    ADIT_MEMO_PASS(memo, seconds);
    adit_memo_pass(memo, &trainer->rate, sizeof *trainer - offsetof(Trainer, rate));
    adit_memo_pass(memo, training->parameters, training->network.size * sizeof(float));
    adit_memo_pass_array(memo, training->epochs);
    ADIT_MEMO_PASS(memo, training->kept);
    ADIT_MEMO_PASS(memo, training->ending);
    ADIT_MEMO_PASS(memo, training->rows_seen);
    if (!adit_memo_is_recalling(memo))
        return;
    for (size_t epoch = 1; epoch <= training->epochs->len; epoch++)
        shuffle(trainer, epoch);
    adit_learner_aim(learner, learner->first, learner->count);
    learner->ends_round = ends_round;
    learner->started = adit_now() - seconds;
}

/* As the learner takes it. */
static uint32_t *list_order(const AditLoop *loop, const AditExamples *examples, size_t batch)
{
    if (loop->peers)
        return batch < examples->training_count
                   ? adit_number_rows(examples->training_count, loop->team)
                   : NULL;

    uint32_t *order = adit_team_allocate(loop->team, examples->count, sizeof(uint32_t));
    return order ? memcpy(order, examples->order, examples->count * sizeof(uint32_t)) : NULL;
}

AditTraining *adit_train(const AditLoop *loop, const AditExamples *examples, const AditPlan *plan,
                         const AditShape *shape, GError **error)
{
    g_autoptr(AditTraining) training = g_new0(AditTraining, 1);
    const AditNetwork *network = &training->network;

    training->shape = *shape;
    adit_network_init(&training->network, &plan->frame, shape);
    training->epochs = g_array_new(FALSE, FALSE, sizeof(AditEpoch));
    training->parameters = adit_team_allocate(loop->team, network->size, sizeof(float));

    g_autofree float *parameters = adit_team_allocate(loop->team, network->size, sizeof(float));
    const size_t batch = get_batch(plan, examples->training_count);
    g_autofree uint32_t *order = list_order(loop, examples, batch);
    AditStage stage = {.name = plan->shows_progress ? N_("Epoch") : NULL,
                       .passes = plan->most_epochs,
                       .counts_passes = TRUE,
                       .update = update,
                       .remember = remember};
    Trainer trainer = {
        {network, examples, loop, &stage, batch, plan->is_adam, parameters, .order = order},
        plan,
        training,
        order,
        plan->rate,
        .best_loss = INFINITY,
        .marked_loss = INFINITY};

    if (!adit_team_check(loop->team, error))
        return NULL;
    adit_network_start(network, adit_random(plan->seed, START_KEY), plan->starts_narrow,
                       parameters);
    adit_learner_equip(&trainer.learner);
    start_epoch(&trainer);

    const gboolean is_done = adit_loop_run(loop, &stage, &trainer, error);
    training->seconds = adit_now() - trainer.learner.started;
    adit_learner_clear(&trainer.learner);
    return is_done ? g_steal_pointer(&training) : NULL;
}

void adit_training_free(AditTraining *training)
{
    g_free(training->parameters);
    g_clear_pointer(&training->epochs, g_array_unref);
    g_free(training);
}

double adit_training_measure(const AditPlan *plan, const AditShape *shape, size_t rows,
                             size_t threads)
{
    return 2 * sizeof(float) * adit_shape_count_weights(shape, &plan->frame, TRUE) +
           2 * sizeof(uint32_t) * (double)rows +
           adit_learner_measure(shape, &plan->frame, get_batch(plan, rows), threads);
}
