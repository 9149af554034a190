/* Where a job's teams lie on the chip, and its buffers in memory. */
#pragma once

#include "protocol.h"

/* A team's ring in shared memory holds so many turns, however long the job is. */
enum { RING_TURNS = 128 };

int layout_fits(const BoardJob *job);

/* The members of a team are its agents, and then its master. */
static inline uint32_t layout_find_core(const BoardJob *job, uint32_t team, uint32_t member)
{
    return team * (job->atoms + 1) + member;
}

uint32_t layout_measure_record(const BoardJob *job);

/* Of a team's record in the shared window, for a turn from 1. The findings follow it. */
uint32_t layout_find_record(const BoardJob *job, uint32_t team, uint32_t turn);

Plan layout_plan(const BoardJob *job, uint32_t team, uint32_t member);
