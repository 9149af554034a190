/* What a Parallella's cores have counted, and an estimate of the time that a board takes for it. */
#include "engine/parallella/estimate.h"

#include "engine/base/error.h"

#include <math.h>

#define HERTZ 600e6

/* Cycles for a message, by direct writes and by DMA. */
typedef struct {
    double fixed;
    double per_byte;
} Cost;

/* A forum's benchmark of 8 KB blocks, as Epiphany BSP's manual quotes it. The fixed cost of DMA,
 * and its cost between cores, are from fabigB's measurements in myParallella. */
static const Cost to_core[] = {{0, 9299.0 / 8192}, {330, 3.2 / 8}};
static const Cost from_shared[] = {{0, 1119132.0 / 8192}, {330, 30336.0 / 8192}};
static const Cost to_shared[] = {{0, 32782.0 / 8192}, {330, 9504.0 / 8192}};

/* Cycles for four subjects in each of agent.c's loops: one for each float operation, load and store
 * of a float, and four for the branch. */
enum {
    DOT_CYCLES = 4 + 8 + 4,
    ADD_CYCLES = 4 + 12 + 4,
    PROPOSE_CYCLES = 12 + 20 + 4,
    STEP_CYCLES = 28 + 20 + 12 + DOT_CYCLES,
};

static double charge(const Cost *costs, const BoardJob *job, double bytes)
{
    return costs[job->uses_dma].fixed + costs[job->uses_dma].per_byte * bytes;
}

/* Teams and agents work side by side, and each sends its own messages one after another. */
double adit_board_work_estimate_seconds(const AditBoardWork *work)
{
    const BoardJob *job = &work->job;
    const double vector = board_measure_vector(job->subjects);
    const double quads = vector / sizeof(Quad);
    const double record = sizeof(Order) + vector + sizeof(Flag);
    const double message = charge(to_core, job, vector + sizeof(Flag));
    const double iteration = quads * (PROPOSE_CYCLES + job->atoms * ADD_CYCLES + DOT_CYCLES) +
                             (job->atoms - 1) * message;
    const double coding = job->iterations * iteration + quads * (2 * DOT_CYCLES + ADD_CYCLES);
    const double step =
        quads * (job->teams * ADD_CYCLES + STEP_CYCLES) + (job->teams - 1) * message;
    const double agents =
        coding + step * (double)work->steps / job->turns + charge(to_core, job, sizeof(Finding));

    /* The master fetches while the agents work. */
    const double turn = job->atoms * charge(to_core, job, record) +
                        fmax(agents, charge(from_shared, job, record)) +
                        charge(to_shared, job, (double)(job->atoms * sizeof(Finding)));
    return job->turns * turn / HERTZ;
}

void adit_board_work_report(const AditBoardWork *work, AditReport *report)
{
    const BoardResult *result = &work->result;

    adit_report_add_number(report, "emulated", NULL, work->is_emulated);
    adit_report_add_number(report, "estimated_samples_per_second",
                           work->is_emulated ? N_("Genes/s, board (estimate)") : NULL,
                           (double)work->samples / adit_board_work_estimate_seconds(work));
    adit_report_add_number(report, "samples", NULL, (double)work->samples);
    adit_report_add_number(report, "cores", N_("Cores"), work->job.teams * (work->job.atoms + 1));
    adit_report_add_number(report, "messages", N_("Messages"), (double)result->on_chip.messages);
    adit_report_add_number(report, "message_bytes", NULL, (double)result->on_chip.bytes);
    adit_report_add_number(report, "shared_messages", NULL, (double)result->off_chip.messages);
    adit_report_add_number(report, "shared_bytes", NULL, (double)result->off_chip.bytes);
}
