/* Where a job's teams lie on the chip, and its buffers in memory. */
#include "layout.h"

#include "board.h"

_Static_assert(CHIP_CORES / 2 * RING_TURNS * (CORE_BYTES / 4) <= BOARD_SHARED_BYTES, "the rings");

int layout_fits(const BoardJob *job)
{
    return job->atoms > 0 && job->atoms < CHIP_CORES && job->teams > 0 &&
           job->teams <= CHIP_CORES / (job->atoms + 1) && job->subjects > 0 &&
           job->subjects <= board_count_most_subjects(job->atoms, job->teams) &&
           job->turns < UINT32_MAX;
}

uint32_t layout_measure_record(const BoardJob *job)
{
    return (uint32_t)(sizeof(Order) + board_measure_vector(job->subjects) + sizeof(Flag));
}

uint32_t layout_find_record(const BoardJob *job, uint32_t team, uint32_t turn)
{
    return (team * RING_TURNS + (turn - 1) % RING_TURNS) *
           (layout_measure_record(job) + job->atoms * (uint32_t)sizeof(Finding));
}

static uint32_t take(uint32_t *next, size_t bytes)
{
    *next += (uint32_t)bytes;
    return *next - (uint32_t)bytes;
}

/* Its members are every `stride`th core from `first`. */
static Circle make_circle(const BoardJob *job, uint32_t members, uint32_t own, uint32_t first,
                          uint32_t stride, uint32_t *next)
{
    const size_t slot = board_measure_vector(job->subjects) + sizeof(Flag);
    Circle circle = {.members = members, .own_slot = own * (uint32_t)slot};

    circle.sets[0] = take(next, members * slot);
    circle.sets[1] = take(next, members * slot);
    for (uint32_t k = 0; k < members; k++)
        circle.cores[k] = board_locate(first + k * stride);
    return circle;
}

Plan layout_plan(const BoardJob *job, uint32_t team, uint32_t member)
{
    const uint32_t master = board_locate(layout_find_core(job, team, job->atoms));
    uint32_t next = CORE_BUFFERS;
    Plan plan = {
        .core = board_locate(layout_find_core(job, team, member)),
        .uses_dma = job->uses_dma,
        .subjects = job->subjects,
        .vector_bytes = board_measure_vector(job->subjects),
        .ring = board_locate(BOARD_SHARED) + layout_find_record(job, team, 1),
        .ring_end = board_locate(BOARD_SHARED) + layout_find_record(job, team + 1, 1),
        .iterations = job->iterations,
        .gamma = job->gamma,
        .approach = job->coding_step / (float)job->atoms,
        .pull = job->coding_step / job->delta,
        .share = 1 / (float)job->atoms,
        .rate = job->rate / job->delta,
    };

    plan.record = take(&next, layout_measure_record(job));
    plan.atom = take(&next, plan.vector_bytes);
    plan.estimate = take(&next, plan.vector_bytes);
    plan.findings = take(&next, job->atoms * sizeof(Finding));
    plan.receipts = take(&next, job->atoms * sizeof(Flag));
    plan.team = make_circle(job, job->atoms, member, layout_find_core(job, team, 0), 1, &next);
    plan.column = make_circle(job, job->teams, team, member, job->atoms + 1, &next);
    plan.own_finding = master + plan.findings + member * (uint32_t)sizeof(Finding);
    plan.own_receipt = master + plan.receipts + member * (uint32_t)sizeof(Flag);
    return plan;
}
