/* adit-parallella: runs one job of Adit's on the board's chip. See protocol.h. */
#include "board.h"
#include "layout.h"
#include "line.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NAP_MICROSECONDS = 500, ROLL_CALLS = 100, STATUS_BAD_USAGE = 2 };

static BoardJob job;
static char buffer[BOARD_LARGEST_FRAME];

static uint32_t count_cores(void)
{
    return layout_find_core(&job, job.teams, 0);
}

/* All are loaded before any starts, or the loader might clear a message. */
static void start_cores(void)
{
    const uint32_t vector = board_measure_vector(job.subjects);

    /* The buffer is still zero, and the rings may hold the flags of an earlier job. */
    for (uint32_t team = 0; team < job.teams; team++) {
        for (uint32_t turn = 1; turn <= RING_TURNS; turn++)
            board_write(BOARD_SHARED, layout_find_record(&job, team, turn), buffer,
                        layout_find_record(&job, 0, 2));
    }
    line_read(buffer, (size_t)job.atoms * vector);
    for (uint32_t core = 0; core < count_cores(); core++) {
        const uint32_t member = core % (job.atoms + 1);
        const Plan plan = layout_plan(&job, core / (job.atoms + 1), member);

        board_load(core, member < job.atoms ? "agent" : "master");
        board_write(core, CORE_PLAN, &plan, sizeof plan);
        if (member < job.atoms)
            board_write(core, plan.atom, buffer + (size_t)member * vector, vector);
        line_keep_alive();
    }
    for (uint32_t core = 0; core < count_cores(); core++)
        board_start(core);
}

/* The flag has a write of its own, since a copy may take the bytes in any order. */
static void feed(uint32_t turn)
{
    const uint32_t bytes = layout_measure_record(&job) - (uint32_t)sizeof(Flag);
    const Flag flag = {turn, 0};

    for (uint32_t team = 0; team < job.teams; team++) {
        line_read(buffer, bytes);
        board_write(BOARD_SHARED, layout_find_record(&job, team, turn), buffer, bytes);
        board_write(BOARD_SHARED, layout_find_record(&job, team, turn) + bytes, &flag, sizeof flag);
    }
}

/* Passes on a turn's findings, if every team has them. */
static int collect(uint32_t turn)
{
    const uint32_t bytes = job.atoms * (uint32_t)sizeof(Finding);

    for (uint32_t team = 0; team < job.teams; team++) {
        const uint32_t place = layout_find_record(&job, team, turn) + layout_measure_record(&job);
        Flag flag;

        board_read(BOARD_SHARED, place + bytes - (uint32_t)sizeof flag, &flag, sizeof flag);
        if (flag.number != turn)
            return 0;
        board_read(BOARD_SHARED, place, buffer + (size_t)team * bytes, bytes);
    }
    line_send(BOARD_FINDINGS, buffer, (size_t)job.teams * bytes);
    return 1;
}

static Status read_status(uint32_t core)
{
    Status status;

    board_read(core, CORE_STATUS, &status, sizeof status);
    return status;
}

/* A sound core raises its pulse when it is woken, whether it waits or has finished. */
static void find_stuck_core(void)
{
    for (uint32_t core = 0; core < count_cores(); core++) {
        const uint32_t pulse = read_status(core).pulse;

        for (int calls = 0; read_status(core).pulse == pulse; calls++) {
            if (calls == ROLL_CALLS)
                line_fail(BOARD_STUCK, core);
            board_wake(core);
            usleep(NAP_MICROSECONDS);
            line_keep_alive();
        }
    }
    line_fail(BOARD_DEADLOCK, 0);
}

/* A master gives a turn's findings once it has the next record. */
static void stream(void)
{
    double moved_at = line_now();

    for (uint32_t fed = 0, collected = 0; collected < job.turns;) {
        if (fed <= job.turns && fed - collected < RING_TURNS &&
            (fed - collected < 2 || line_has_input())) {
            feed(++fed);
            moved_at = line_now();
        } else if (collect(collected + 1)) {
            collected++;
            moved_at = line_now();
        } else if (line_now() - moved_at > job.patience) {
            find_stuck_core();
        } else {
            usleep(NAP_MICROSECONDS);
        }
        line_keep_alive();
    }
}

static void add_tally(Tally *sum, const Tally *part)
{
    sum->messages += part->messages;
    sum->bytes += part->bytes;
}

static void send_result(double seconds)
{
    const Plan plan = layout_plan(&job, 0, 0);
    char *atoms = buffer + sizeof(BoardResult);
    char *copy = atoms + (size_t)job.atoms * plan.vector_bytes;
    BoardResult result = {.seconds = seconds};

    for (uint32_t core = 0; core < count_cores(); core++) {
        const Status status = read_status(core);
        const uint32_t member = core % (job.atoms + 1);
        char *atom = atoms + (size_t)member * plan.vector_bytes;

        add_tally(&result.on_chip, &status.on_chip);
        add_tally(&result.off_chip, &status.off_chip);
        if (member == job.atoms)
            continue;
        board_read(core, plan.atom, core == member ? atom : copy, plan.vector_bytes);
        if (core != member && memcmp(atom, copy, plan.vector_bytes) != 0)
            line_fail(BOARD_DISAGREES, core);
    }
    memcpy(buffer, &result, sizeof result);
    line_send(BOARD_RESULT, buffer, (size_t)(copy - buffer));
}

int main(int argc, char **argv)
{
    BoardGreeting greeting = {{0}, 0, 0};

    if (argc > 1 || isatty(STDIN_FILENO)) {
        fprintf(stderr, "%s is started by adit and adit-cli, to run a job on a Parallella.\n",
                argv[0]);
        return STATUS_BAD_USAGE;
    }
    signal(SIGPIPE, SIG_IGN);
    board_open(&greeting);
    line_send(BOARD_GREETING, &greeting, sizeof greeting);
    line_read(&job, sizeof job);
    if (!layout_fits(&job))
        line_fail(BOARD_BAD_JOB, 0);
    start_cores();

    const double started = line_now();
    stream();
    send_result(line_now() - started);
    return EXIT_SUCCESS;
}
