/* What the board's ARM and the cores agree on: a core's memory, and the messages.
 *
 * The cores form teams. A team codes one sample at a time, and has an agent for each atom and then
 * a master. With three atoms a team is a row of the chip, and an atom's agents are a column.
 *
 * The cores' compiler aligns arrays and structures to 8 bytes, so all of these lie on multiples of
 * 8 by themselves, and hold no pointer. */
#pragma once

#include <stdint.h>

enum {
    CHIP_SIDE = 4,
    CHIP_CORES = 16,

    /* Code has the first bank to itself. core.ld and check-image hold an image to these. */
    CORE_PLAN = 0x2000,
    CORE_STATUS = 0x2100,
    CORE_BUFFERS = 0x2140,
    CORE_STACK_LIMIT = 0x7c00,
    CORE_BYTES = 0x8000,
};

/* A vector is a whole number of these, with zeros at its end. */
typedef struct {
    float lanes[4];
} __attribute__((aligned(8))) Quad;

/* The last 8 bytes of every message, which arrive last. The number only rises. */
typedef struct {
    uint32_t number;
    uint32_t unused;
} Flag;

enum { ORDER_CODE = 1, ORDER_STEP = 2, ORDER_END = 4 };

/* A team's record for one turn is an order, a sample and a flag. */
typedef struct {
    uint32_t actions;
    float threshold; /* of the step */
} Order;

/* What an agent has found in a turn. */
typedef struct {
    float of_sample;   /* its atom's products: with the sample, */
    float of_former;   /* with the last estimate but one, */
    float of_final;    /* and with the last */
    float squares;     /* of that estimate */
    uint32_t checksum; /* of the last subject in all its estimates: the same throughout a team */
    uint32_t unused;
    Flag flag;
} Finding;

/* Agents that add up vectors. Each has a slot for every member's message, its own included, in each
 * of two sets that take turns. */
typedef struct {
    uint32_t members;
    uint32_t own_slot; /* from the start of a set */
    uint32_t sets[2];
    uint32_t cores[CHIP_CORES]; /* the global address of each member's memory */
} Circle;

/* The ARM works out every address, since the cores must not multiply integers. */
typedef struct {
    Circle team;
    Circle column;

    uint32_t core; /* the global address of this core's memory */
    uint32_t uses_dma;
    uint32_t subjects;
    uint32_t vector_bytes;

    uint32_t record;
    uint32_t atom;
    uint32_t estimate;
    uint32_t findings;    /* the master has one for each agent, and an agent uses the first */
    uint32_t receipts;    /* the master's: the last turn that each agent has woken for */
    uint32_t own_finding; /* an agent's global addresses in its master's memory */
    uint32_t own_receipt;

    /* The master's ring in shared memory. Each place has a record, and then the findings. */
    uint32_t ring;
    uint32_t ring_end;

    uint32_t iterations;
    float gamma;
    float approach; /* μv ÷ N */
    float pull;     /* μv ÷ δ */
    float share;    /* 1 ÷ N */
    float rate;     /* μw ÷ δ ÷ the batch */
    uint32_t unused;
} Plan;

typedef struct {
    uint64_t messages;
    uint64_t bytes;
} Tally;

/* What a core keeps where the ARM or its DMA engine can read it. */
typedef struct {
    uint32_t descriptor[6];
    Tally on_chip;
    Tally off_chip;
    uint32_t pulse; /* rises whenever the core looks for a message, or is woken */
    uint32_t unused;
} Status;

_Static_assert(sizeof(Finding) == 32 && sizeof(Order) == 8 && sizeof(Flag) == 8, "messages");
_Static_assert(sizeof(Plan) == 240 && sizeof(Plan) <= CORE_STATUS - CORE_PLAN, "the plan");
_Static_assert(sizeof(Status) == CORE_BUFFERS - CORE_STATUS, "the status");
