/* What agents and masters share. They keep nothing in static variables, which emulated cores would
 * have in common. */
#pragma once

#include "chip.h"
#include "plan.h"

/* The two programs. start.S calls one, and neither returns. */
void run_agent(void);
void run_master(void);

/* Starts a message on its way, from local memory or to it, and counts it. Its flag arrives last.
 * Leave the source untouched until something shows that it has arrived. */
void core_transfer(const Plan *plan, uint32_t to, uint32_t from, uint32_t bytes);

static inline const Plan *core_get_plan(void)
{
    return chip_local(CORE_PLAN, sizeof(Plan));
}

static inline Status *core_get_status(void)
{
    return chip_local(CORE_STATUS, sizeof(Status));
}

static inline uint32_t core_measure_record(const Plan *plan)
{
    return (uint32_t)(sizeof(Order) + plan->vector_bytes + sizeof(Flag));
}

/* Whether the message that ends before `end` has this number. */
static inline int core_has_arrived(uint32_t end, uint32_t number)
{
    const int has_arrived = chip_load(end - (uint32_t)sizeof(Flag)) == number;

    core_get_status()->pulse++;
    chip_barrier();
    return has_arrived;
}

static inline void core_await(uint32_t end, uint32_t number)
{
    while (!core_has_arrived(end, number))
        chip_pause();
}
