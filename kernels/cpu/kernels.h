/* The CPU kernels: inner loops over buffers that the caller owns.
 *
 * Layouts do not depend on the instruction set. A tile is `columns` lines of ADIT_TILE_ROWS
 * floats. A group is `columns` lines of ADIT_GROUP_SLOTS floats, then a line of half the squared
 * norms. Buffers are aligned to ADIT_ALIGNMENT, and no packed value exceeds ADIT_PACKED_LIMIT. */
#pragma once

#include "kernels/cpu/network.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ADIT_ALIGNMENT = 64,
    ADIT_TILE_ROWS = 32,
    ADIT_GROUP_SLOTS = 16,
    ADIT_SCREEN_PADDING = 16, /* screening may write this far past its list of slots */
    ADIT_QUEUE_ROWS = 2 * ADIT_TILE_ROWS + ADIT_SCREEN_PADDING,
    ADIT_PANEL_ROWS = 128,
    ADIT_PANEL_STEP = 8,
    ADIT_SUM_COPIES = 4, /* consecutive rows add to different sums, and so need not wait */
};

#define ADIT_PACKED_LIMIT 1e15
#define ADIT_EMPTY_SLOT_NORM 1e38f

/* Centres in single precision. Slot s is lane s % 16 of group s / 16. */
typedef struct {
    size_t columns;
    const float *groups;
    uint32_t empty_slot; /* holds zeros, and ADIT_EMPTY_SLOT_NORM as its half norm */
    float largest_norm;
} AditPackedCentres;

/* A group, and a bit for each of its lanes that may still win. */
typedef struct {
    uint32_t group;
    uint32_t lanes;
} AditLiveGroup;

/* A slot, and a bit for each row of a tile that it may win. */
typedef struct {
    uint32_t slot;
    uint32_t rows;
} AditContender;

/* What screening a tile found. The caller provides the three arrays, each for as many slots as
 * are live plus ADIT_SCREEN_PADDING. */
typedef struct {
    uint32_t *slots;
    float *scores; /* ADIT_TILE_ROWS for each slot */
    AditContender *contenders;
    size_t contender_count;
    uint32_t doubtful; /* rows that single precision cannot settle: see the contenders */
    uint32_t winners[ADIT_TILE_ROWS];
    float distances[ADIT_TILE_ROWS];
} AditScreening;

typedef enum {
    ADIT_SCREEN_BEST,
    ADIT_SCREEN_BEST_TWO, /* every row is doubtful, and its two nearest centres are contenders */
    ADIT_SCREEN_LEAD,     /* for a distance, the least by which any other centre is farther */
    ADIT_SCREEN_GAP,      /* for a distance, roughly the gap between the two best scores */
} AditScreenGoal;

/* Rows from several tiles, waiting to make up a tile of their own. */
typedef struct {
    size_t columns;
    size_t count; /* below ADIT_TILE_ROWS between calls */
    float *lines; /* `columns` lines of ADIT_QUEUE_ROWS */
    uint32_t waiting[ADIT_QUEUE_ROWS];
    float *tile; /* the last full tile, and the positions of its rows */
    uint32_t positions[ADIT_TILE_ROWS];
} AditRowQueue;

typedef struct {
    double low;
    double high;
    double mean;
    double spread; /* the root mean square about the mean */
} AditSpan;

/* Rows that change centre, and the fixed-point sums that they leave and join. */
typedef struct {
    size_t columns;
    size_t count;                  /* at most ADIT_TILE_ROWS */
    const double *lines;           /* `columns` lines of ADIT_TILE_ROWS */
    const double *scales;          /* a coordinate times its column's scale is a term of a sum */
    int64_t *from[ADIT_TILE_ROWS]; /* `columns` sums and a count; or NULL */
    int64_t *to[ADIT_TILE_ROWS];
} AditMoves;

/* Some rows in double precision, and where their residuals are summed. `stride` is the number of
 * columns, rounded up to ADIT_PANEL_STEP. */
typedef struct {
    size_t columns;
    size_t stride;
    size_t rows; /* at most ADIT_PANEL_ROWS */

    /* For each of `stride` columns, its values; readable up to a multiple of ADIT_PANEL_STEP. */
    const double *const *lines;
    const double *const *next_lines; /* for each column, what to fetch meanwhile; or NULL */

    const int32_t *classes; /* of each row */
    const double *origins; /* two lines of `stride` for each class: a residual is (x − a) − b */
    double *sums;          /* ADIT_SUM_COPIES lines for each class, which add up to its sum */
    double *products;      /* `stride` lines of `stride`; right of the diagonal is not defined */
    double *buffer;        /* room for ADIT_PANEL_ROWS + 1 rows of `stride` */
} AditPanelWork;

typedef struct {
    const char *name;

    /* Copies `from` to `to` without the slots that lose to `rival` everywhere in a box, and
     * returns how many groups are left. The box is `columns` midpoints, then as many half widths,
     * then the square of its farthest corner's norm. `to` may be `from`, and has room
     * for one group more than `count`. */
    size_t (*prune)(const AditPackedCentres *centres, const float *box, uint32_t rival,
                    const AditLiveGroup *from, size_t count, AditLiveGroup *to);

    /* Scores a tile against the live slots. */
    void (*screen)(const AditPackedCentres *centres, const float *tile, const AditLiveGroup *live,
                   size_t count, AditScreenGoal goal, AditScreening *screening);

    /* A tile's lead over a centre is the least by which that is farther from a row than the row's
     * own. This shortens the leads of some tiles over `count` centres by their last `steps`, and
     * lists the tiles in which a rival has no lead left. Steps, and each tile's leads, fill whole
     * groups. */
    size_t (*shorten_leads)(const float *steps, size_t count, size_t tiles, float *leads,
                            uint32_t *listed);

    /* Screens a tile for the gap, against the centres over which it has no lead, and renews those
     * leads. */
    void (*screen_rivals)(const AditPackedCentres *centres, const float *tile, size_t count,
                          float *leads, AditScreening *screening);

    /* For one row and centres stored as `columns` lines of `count` doubles (a multiple of
     * ADIT_TILE_ROWS): each centre's squared distance, and a move of each towards the row. */
    void (*measure)(const double *centres, size_t count, size_t columns, const double *row,
                    double *squares);
    void (*pull)(double *centres, size_t count, size_t columns, const double *row,
                 const double *strengths);

    void (*take_roots)(double *values, size_t count);

    /* Adds each row's residual to its class's sums, and its outer product to the products. */
    void (*add_products)(const AditPanelWork *work);

    /* Of one or more values, none of them NaN. An infinite one shows in `low` or `high`. */
    AditSpan (*summarise)(const double *values, size_t count);

    /* Writes (value − mean) · factor, or 0 for NaN. `coordinates` may be `values`. */
    void (*enter)(const double *values, size_t count, double mean, double factor,
                  double *coordinates);

    /* Rounds whole lines of a tile to single precision. */
    void (*narrow)(const double *lines, size_t columns, float *tile);

    void (*move)(const AditMoves *moves);

    /* For each of some tiles, a bit for each row whose lead is at most the limit of its slot. There
     * are `count` limits, and room for a whole number of tiles of them. */
    void (*find_stale)(const float *leads, const uint32_t *slots, size_t tiles, const float *limits,
                       size_t count, uint32_t *stale);

    /* For a screened tile: writes each row's lead plus its winner's limit, erring low. */
    void (*renew_leads)(const AditScreening *screening, const float *limits, size_t count,
                        float *leads);

    /* For a screened tile: a bit for each row whose winner is not its slot. */
    uint32_t (*find_moved)(const AditScreening *screening, const uint32_t *slots);

    /* Adds the rows that have a bit, of the tile at position `first`. Returns whether that has
     * filled the queue's tile. */
    bool (*enqueue)(AditRowQueue *queue, const float *tile, uint32_t first, uint32_t rows);

    const AditNetworkKernels *network;
} AditKernels;

/* The variants that this processor can run, fastest first; NULL past the last. */
const AditKernels *adit_kernels_get_variant(size_t index);

/* The variant that the environment variable ADIT_KERNELS names, or else the fastest. NULL if it
 * names one that cannot run here. */
const AditKernels *adit_kernels_get(void);

/* Keeps the process from the fastest few. Call it before any use of the kernels. */
void adit_kernels_pass_over(size_t count);
