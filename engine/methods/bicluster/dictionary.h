/* Atoms, and the coding of samples by them.
 *
 * The paper's agents reach a sample's code by diffusion. While all are connected, their common
 * estimate stays in the span of the sample and the atoms, so their recursion runs on one number for
 * each atom. Its limit is the code y that makes ‖x − Wy‖²/2 + γ‖y‖₁ + δ‖y‖²/2 least. */
#pragma once

#include "engine/base/memory.h"
#include "engine/run/team.h"

#include <math.h>

/* Samples are coded side by side, up to so many at once. */
enum { ADIT_CODING_LANES = 64 };

typedef struct {
    size_t atoms;
    size_t subjects;
    double *weights; /* atom after atom */
    double *gram;    /* their products with each other */

    double gamma;
    double delta;
    double step;       /* of the recursion */
    size_t iterations; /* of the recursion; 0 to solve for its limit */
} AditDictionary;

/* Call it whenever the weights have changed. */
void adit_dictionary_refresh(AditDictionary *dictionary);

/* Each of the arrays but the first has a line of `count` lanes for each atom. */
typedef struct {
    double *samples; /* one after another: to be filled in */
    double *codes;
    double *products;  /* of the atoms and the samples */
    double *estimates; /* of the atoms and the agents' estimate */
    double *spent;     /* how much of each atom that estimate has lost */
    double *changes;
} AditCoder;

AditCoder adit_coder_take(const AditDictionary *dictionary, AditArena *arena);

typedef struct {
    double unconverged; /* samples */
    double diverged;
} AditCodingFaults;

/* Counts a code that lies at `distance` from its limit, and whose products have this size. */
void adit_coding_judge(AditCodingFaults *faults, double distance, double size);

/* Fails if any code has diverged. */
gboolean adit_coding_check(const AditCodingFaults *faults, const AditDictionary *dictionary,
                           GError **error);

/* Finds the samples' codes. Each sample then becomes the agents' estimate or, with
 * `leaves_residuals`, what its code does not explain; in the limit these are the same. */
void adit_coder_run(const AditCoder *coder, const AditDictionary *dictionary, size_t count,
                    gboolean leaves_residuals, AditCodingFaults *faults, const AditTeam *team);

static inline double adit_soft_threshold(double value, double threshold)
{
    const double above = value - threshold;
    const double below = value + threshold;

    return (above > 0 ? above : 0) + (below < 0 ? below : 0);
}
