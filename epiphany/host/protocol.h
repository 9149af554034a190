/* What Adit and adit-parallella say to each other, over the latter's standard input and output.
 *
 * The board greets. Adit sends a job, the atoms, and each turn's record for each team without its
 * flag; a last turn orders the end. The board answers in frames: the findings of each turn, and
 * then a result, or at any time a failure. All is little-endian. */
#pragma once

#include "../device/plan.h"

enum {
    BOARD_MAGIC = 0x42544441, /* "ADTB" */
    BOARD_PROTOCOL = 1,
    BOARD_LARGEST_FRAME = CHIP_CORES * CORE_BYTES,
};

typedef enum {
    BOARD_GREETING,
    BOARD_FINDINGS,
    BOARD_PULSE, /* it is alive, and has nothing to say */
    BOARD_RESULT,
    BOARD_FAILURE,
} BoardFrameKind;

typedef struct {
    uint32_t magic;
    uint32_t protocol;
    uint32_t kind;
    uint32_t bytes; /* that follow */
} BoardFrame;

typedef struct {
    char platform[32];
    uint32_t cores;
    uint32_t is_emulated;
} BoardGreeting;

typedef struct {
    uint32_t atoms;
    uint32_t teams;
    uint32_t subjects;
    uint32_t iterations;
    uint32_t uses_dma;
    uint32_t turns; /* without the last */
    float patience; /* seconds for one turn */
    float gamma;
    float delta;
    float coding_step;
    float rate; /* for each sample of a batch */
} BoardJob;

/* The atoms follow it. */
typedef struct {
    Tally on_chip;
    Tally off_chip;
    double seconds;
} BoardResult;

typedef enum {
    BOARD_NO_CHIP,
    BOARD_IN_USE,
    BOARD_NO_IMAGE,
    BOARD_BAD_JOB,
    BOARD_STUCK,     /* `core` answers no longer */
    BOARD_DEADLOCK,  /* all answer, and none goes on */
    BOARD_DISAGREES, /* `core` has another atom than the first team's agent */
    BOARD_NO_ACCESS,
    BOARD_FAULTS,
} BoardFault;

typedef struct {
    uint32_t fault;
    uint32_t core; /* row after row */
} BoardFailure;

_Static_assert(sizeof(BoardJob) == 44 && sizeof(BoardResult) == 40 &&
                   __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the protocol");

static inline uint32_t board_measure_vector(uint32_t subjects)
{
    return (subjects + 3) / 4 * (uint32_t)sizeof(Quad);
}

/* An agent holds a record, its atom, its estimate, and two slots for each member of its circles. */
static inline uint32_t board_count_most_subjects(uint32_t atoms, uint32_t teams)
{
    const uint32_t slots = 2 * (atoms + teams);
    const uint32_t rest =
        (uint32_t)(sizeof(Order) + (1 + slots + atoms) * sizeof(Flag) + atoms * sizeof(Finding));

    return (CORE_STACK_LIMIT - CORE_BUFFERS - rest) / (3 + slots) / (uint32_t)sizeof(Quad) * 4;
}
