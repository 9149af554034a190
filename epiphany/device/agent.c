/* An agent: owns one atom, codes each sample with its team by diffusion, and steps the atom with
 * the agents that own it in the other teams.
 *
 * The chip cannot divide, take a root or compare floats, and an integer multiplication would switch
 * its float unit's mode. So none is here. All members of a circle add in one order, and so keep the
 * same bits. */
#include "core.h"

#define EACH_LANE(expression)                                                                      \
    do {                                                                                           \
        for (int lane = 0; lane < 4; lane++)                                                       \
            (expression);                                                                          \
    } while (0)

typedef union {
    float number;
    uint32_t bits;
} Word;

typedef struct {
    const Plan *plan;
    uint32_t quads;
    const Quad *sample;
    Quad *atom;
    Quad *estimate;
    uint32_t team_round; /* the numbers of the next exchanges */
    uint32_t column_round;
} Agent;

static float soft_threshold(float value, float threshold)
{
    const float above = value - threshold;
    const float below = value + threshold;

    return 0.5F * ((above + __builtin_fabsf(above)) + (below - __builtin_fabsf(below)));
}

/* By Newton's method, from a guess that halves and negates the exponent. */
static float invert_root(float square)
{
    Word root = {square};

    root.bits = 0x5f400000 - (root.bits >> 1);
    for (int i = 0; i < 4; i++)
        root.number *= 1.5F - 0.5F * square * root.number * root.number;
    return root.number;
}

CHIP_ARITHMETIC static float dot(const Quad *one, const Quad *other, uint32_t quads)
{
    Quad sums = {{0}};

    for (uint32_t i = 0; i < quads; i++)
        EACH_LANE(sums.lanes[lane] =
                      __builtin_fmaf(one[i].lanes[lane], other[i].lanes[lane], sums.lanes[lane]));
    return (sums.lanes[0] + sums.lanes[1]) + (sums.lanes[2] + sums.lanes[3]);
}

CHIP_ARITHMETIC static void add(Quad *restrict sum, float factor, const Quad *restrict part,
                                uint32_t quads)
{
    for (uint32_t i = 0; i < quads; i++)
        EACH_LANE(sum[i].lanes[lane] =
                      __builtin_fmaf(factor, part[i].lanes[lane], sum[i].lanes[lane]));
}

static void clear(Quad *vector, uint32_t quads)
{
    for (uint32_t i = 0; i < quads; i++)
        EACH_LANE(vector[i].lanes[lane] = 0);
}

static Quad *get_outbox(const Agent *agent, const Circle *circle, uint32_t round)
{
    return chip_local(circle->sets[round & 1] + circle->own_slot, agent->plan->vector_bytes);
}

/* Sends the outbox to the others, and adds `factor` times every member's to `sum`. No member can
 * write this set again before all have sent the next round, and so have finished with this one. */
static void exchange(const Agent *agent, const Circle *circle, uint32_t round, float factor,
                     Quad *sum)
{
    const Plan *plan = agent->plan;
    const uint32_t bytes = plan->vector_bytes + (uint32_t)sizeof(Flag);
    const uint32_t outbox = circle->sets[round & 1] + circle->own_slot;
    uint32_t slot = circle->sets[round & 1];

    chip_store(outbox + plan->vector_bytes, round);
    for (uint32_t k = 0; k < circle->members; k++) {
        if (circle->cores[k] != plan->core)
            core_transfer(plan, circle->cores[k] + outbox, outbox, bytes);
    }
    for (uint32_t k = 0; k < circle->members; k++, slot += bytes) {
        core_await(slot + bytes, round);
        add(sum, factor, chip_local(slot, plan->vector_bytes), agent->quads);
    }
}

/* The paper's ψ, which takes the estimate's place until the team's mean comes. */
CHIP_ARITHMETIC static void propose(Quad *restrict proposal, Quad *restrict estimate,
                                    const Agent *agent, float pull)
{
    const Quad *restrict sample = agent->sample;
    const Quad *restrict atom = agent->atom;
    const float approach = agent->plan->approach;

    for (uint32_t i = 0; i < agent->quads; i++) {
        const Quad own = estimate[i];
        Quad step;

        EACH_LANE(step.lanes[lane] = sample[i].lanes[lane] - own.lanes[lane]);
        EACH_LANE(step.lanes[lane] = __builtin_fmaf(approach, step.lanes[lane], own.lanes[lane]));
        EACH_LANE(proposal[i].lanes[lane] =
                      __builtin_fmaf(-pull, atom[i].lanes[lane], step.lanes[lane]));
        EACH_LANE(estimate[i].lanes[lane] = 0);
    }
}

static void code(Agent *agent, Finding *finding)
{
    const Plan *plan = agent->plan;
    const Word *last = (const Word *)agent->estimate + plan->subjects - 1;

    clear(agent->estimate, agent->quads);
    finding->of_final = 0;
    for (uint32_t iteration = 0; iteration < plan->iterations; iteration++) {
        const uint32_t round = agent->team_round++;

        propose(get_outbox(agent, &plan->team, round), agent->estimate, agent,
                plan->pull * soft_threshold(finding->of_final, plan->gamma));
        exchange(agent, &plan->team, round, plan->share, agent->estimate);
        finding->of_former = finding->of_final;
        finding->of_final = dot(agent->atom, agent->estimate, agent->quads);
        finding->checksum += last->bits;
    }
    finding->of_sample = dot(agent->atom, agent->sample, agent->quads);
    finding->squares = dot(agent->estimate, agent->estimate, agent->quads);
    add(get_outbox(agent, &plan->column, agent->column_round),
        soft_threshold(finding->of_final, plan->gamma), agent->estimate, agent->quads);
}

static void step(Agent *agent, float threshold)
{
    const Plan *plan = agent->plan;
    Quad *atom = agent->atom;

    exchange(agent, &plan->column, agent->column_round++, plan->rate, atom);
    clear(get_outbox(agent, &plan->column, agent->column_round), agent->quads);
    for (uint32_t i = 0; i < agent->quads; i++)
        EACH_LANE(atom[i].lanes[lane] = soft_threshold(atom[i].lanes[lane], threshold));

    const Word square = {dot(atom, atom, agent->quads)};
    const float factor = square.bits > (Word){1}.bits ? invert_root(square.number) : 1;
    for (uint32_t i = 0; i < agent->quads; i++)
        EACH_LANE(atom[i].lanes[lane] *= factor);
}

void run_agent(void)
{
    const Plan *plan = core_get_plan();
    const Order *order = chip_local(plan->record, core_measure_record(plan));
    Finding *finding = chip_local(plan->findings, sizeof(Finding));
    Agent agent = {plan,
                   plan->vector_bytes / (uint32_t)sizeof(Quad),
                   (const Quad *)(order + 1),
                   chip_local(plan->atom, plan->vector_bytes),
                   chip_local(plan->estimate, plan->vector_bytes),
                   1,
                   1};

    for (uint32_t turn = 1;; turn++) {
        while (!core_has_arrived(plan->record + core_measure_record(plan), turn))
            chip_sleep();
        chip_store(plan->own_receipt, turn);
        if (order->actions & ORDER_CODE)
            code(&agent, finding);
        if (order->actions & ORDER_STEP)
            step(&agent, order->threshold);
        finding->flag.number = turn;
        core_transfer(plan, plan->own_finding, plan->findings, sizeof(Finding));
    }
}
