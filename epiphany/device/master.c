/* A team's master: brings each sample from shared memory to the agents, and takes their findings
 * back. It fetches the next sample while they work. */
#include "core.h"

/* An agent that is woken without rest would do nothing but return from interrupts. */
enum { LOOKS_PER_WAKE_UP = 64 };

static void fetch(const Plan *plan, uint32_t place, uint32_t turn)
{
    const uint32_t bytes = core_measure_record(plan);

    core_await(place + bytes, turn);
    core_transfer(plan, plan->record, place, bytes);
    core_await(plan->record + bytes, turn);
}

/* A wake-up is lost if it comes before the record, or just before the agent falls asleep. */
static void wake(uint32_t agent, uint32_t receipt, uint32_t turn)
{
    for (uint32_t looks = 0; !core_has_arrived(receipt + (uint32_t)sizeof(Flag), turn); looks++) {
        if (looks % LOOKS_PER_WAKE_UP == 0)
            chip_store(agent + CHIP_RAISE_INTERRUPTS, CHIP_WAKE_UP);
    }
}

static void hand_out(const Plan *plan, uint32_t turn)
{
    const Circle *team = &plan->team;

    for (uint32_t k = 0; k < team->members; k++)
        core_transfer(plan, team->cores[k] + plan->record, plan->record, core_measure_record(plan));
    for (uint32_t k = 0; k < team->members; k++)
        wake(team->cores[k], plan->receipts + k * (uint32_t)sizeof(Flag), turn);
}

/* The last agent's flag ends the message to shared memory. */
static void collect(const Plan *plan, uint32_t place, uint32_t bytes, uint32_t turn)
{
    for (uint32_t end = sizeof(Finding); end <= bytes; end += (uint32_t)sizeof(Finding))
        core_await(plan->findings + end, turn);
    core_transfer(plan, place, plan->findings, bytes);
}

void run_master(void)
{
    const Plan *plan = core_get_plan();
    const Order *order = chip_local(plan->record, sizeof(Order));
    const uint32_t findings_bytes = plan->team.members * (uint32_t)sizeof(Finding);
    uint32_t place = plan->ring;

    fetch(plan, place, 1);
    for (uint32_t turn = 1; !(order->actions & ORDER_END); turn++) {
        const uint32_t findings = place + core_measure_record(plan);

        hand_out(plan, turn);
        place = findings + findings_bytes < plan->ring_end ? findings + findings_bytes : plan->ring;
        fetch(plan, place, turn + 1);
        collect(plan, findings, findings_bytes, turn);
    }
    /* It still answers the ARM, which may be looking for a stuck core in another team. */
    for (;; core_get_status()->pulse++)
        chip_sleep();
}
