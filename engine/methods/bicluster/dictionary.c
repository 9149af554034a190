/* Atoms, and the coding of samples by them. */
#include "engine/methods/bicluster/dictionary.h"

#include "engine/base/error.h"
#include "engine/base/format.h"

#include <cblas.h>
#include <string.h>

enum {
    MOST_SWEEPS = 5000,
    MOST_DOTTED_ATOMS = 8, /* a product of matrices takes longer to start than their dot products */
};

#define SETTLED 1e-10    /* a sweep's changes, as a share of the codes, once they are exact */
#define UNCONVERGED 0.01 /* a code's distance from its limit, as a share of its products */
#define DIVERGED 1e6

void adit_dictionary_refresh(AditDictionary *dictionary)
{
    const size_t atoms = dictionary->atoms;
    const int subjects = (int)dictionary->subjects;
    const double *weights = dictionary->weights;
    double *gram = dictionary->gram;

    if (atoms > MOST_DOTTED_ATOMS)
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)atoms, subjects, 1, weights,
                    subjects, 0, gram, (int)atoms);
    for (size_t k = 0; k < atoms; k++) {
        for (size_t other = 0; other <= k; other++)
            gram[k * atoms + other] = gram[other * atoms + k] =
                atoms > MOST_DOTTED_ATOMS
                    ? gram[k * atoms + other]
                    : cblas_ddot(subjects, weights + k * dictionary->subjects, 1,
                                 weights + other * dictionary->subjects, 1);
    }
}

AditCoder adit_coder_take(const AditDictionary *dictionary, AditArena *arena)
{
    const size_t line = ADIT_CODING_LANES * sizeof(double);
    AditCoder coder = {adit_arena_take(arena, dictionary->subjects, line)};

    coder.codes = adit_arena_take(arena, dictionary->atoms, line);
    coder.products = adit_arena_take(arena, dictionary->atoms, line);
    coder.estimates = adit_arena_take(arena, dictionary->atoms, line);
    coder.spent = adit_arena_take(arena, dictionary->atoms, line);
    coder.changes = adit_arena_take(arena, 1, line);
    return coder;
}

/* Takes `factor` times one atom's line of amounts from the estimates of all. */
static void withdraw(const AditCoder *coder, const AditDictionary *dictionary, size_t count,
                     size_t atom, const double *restrict amounts, double factor)
{
    const double *gram = dictionary->gram + atom * dictionary->atoms;

    /* A single sample fills the vectors with its atoms. */
    for (size_t k = 0; count == 1 && k < dictionary->atoms; k++)
        coder->estimates[k] -= factor * gram[k] * *amounts;
    for (size_t k = 0; count > 1 && k < dictionary->atoms; k++) {
        const double weight = factor * gram[k];
        double *restrict estimates = coder->estimates + k * count;

        for (size_t i = 0; i < count; i++)
            estimates[i] -= weight * amounts[i];
    }
}

/* By coordinate descent. */
static void solve(const AditCoder *coder, const AditDictionary *dictionary, size_t count,
                  const AditTeam *team)
{
    const size_t size = dictionary->atoms * count;
    const double gamma = dictionary->gamma;
    double *restrict changes = coder->changes;

    memset(coder->codes, 0, size * sizeof(double));
    memcpy(coder->estimates, coder->products, size * sizeof(double));
    for (size_t sweep = 0; sweep < MOST_SWEEPS && !adit_team_is_stopped(team); sweep++) {
        double moved = 0;
        double held = 0;

        for (size_t k = 0; k < dictionary->atoms; k++) {
            const double square = dictionary->gram[k * dictionary->atoms + k];
            const double shrinking = 1 / (square + dictionary->delta);
            const double *restrict estimates = coder->estimates + k * count;
            double *restrict codes = coder->codes + k * count;
            double change = 0;

#pragma omp simd reduction(+ : change, held)
            for (size_t i = 0; i < count; i++) {
                const double code =
                    adit_soft_threshold(estimates[i] + square * codes[i], gamma) * shrinking;
                changes[i] = code - codes[i];
                codes[i] = code;
                change += fabs(changes[i]);
                held += fabs(code);
            }
            moved += change;
            if (change != 0) /* among many atoms, most stay at 0 */
                withdraw(coder, dictionary, count, k, changes, 1);
        }
        if (moved <= SETTLED * held)
            break;
    }
}

static void set_codes(const AditCoder *coder, const AditDictionary *dictionary, size_t size)
{
    for (size_t i = 0; i < size; i++)
        coder->codes[i] =
            adit_soft_threshold(coder->estimates[i], dictionary->gamma) / dictionary->delta;
}

/* Returns how much of the sample the estimate holds. */
static double diffuse(const AditCoder *coder, const AditDictionary *dictionary, size_t count,
                      const AditTeam *team)
{
    const size_t size = dictionary->atoms * count;
    const double rate = dictionary->step / (double)dictionary->atoms;
    double share = 0;

    memset(coder->estimates, 0, size * sizeof(double));
    memset(coder->spent, 0, size * sizeof(double));
    for (size_t iteration = 0; iteration < dictionary->iterations && !adit_team_is_stopped(team);
         iteration++) {
        set_codes(coder, dictionary, size);
        for (size_t i = 0; i < size; i++) {
            coder->estimates[i] += rate * (coder->products[i] - coder->estimates[i]);
            coder->spent[i] += rate * (coder->codes[i] - coder->spent[i]);
        }
        for (size_t k = 0; k < dictionary->atoms; k++)
            withdraw(coder, dictionary, count, k, coder->codes + k * count, rate);
        share += rate * (1 - share);
    }
    set_codes(coder, dictionary, size);
    return share;
}

void adit_coding_judge(AditCodingFaults *faults, double distance, double size)
{
    faults->unconverged += distance > UNCONVERGED * size ? 1 : 0;
    faults->diverged += distance <= DIVERGED * size ? 0 : 1;
}

gboolean adit_coding_check(const AditCodingFaults *faults, const AditDictionary *dictionary,
                           GError **error)
{
    return faults->diverged == 0 ||
           adit_fail(
               error, ADIT_ERROR_DATA,
               _("The coding has diverged. It is sure to be stable with a coding step "
                 "(--coding-step) below %s."),
               adit_format_rounded(2 / (1 / (double)dictionary->atoms + 1 / dictionary->delta), 3,
                                   ADIT_TEXT));
}

/* In the limit, the products less those of what the codes explain give the same codes again. */
static void count_faults(const AditCoder *coder, const AditDictionary *dictionary, size_t count,
                         AditCodingFaults *faults)
{
    const size_t atoms = dictionary->atoms;

    for (size_t i = 0; i < count; i++) {
        double size = 0;
        double distance = 0;

        for (size_t k = 0; k < atoms; k++) {
            double left = coder->products[k * count + i];

            size += fabs(left);
            distance += isfinite(coder->estimates[k * count + i]) ? 0 : INFINITY;
            for (size_t other = 0; other < atoms; other++)
                left -= dictionary->gram[k * atoms + other] * coder->codes[other * count + i];
            distance += fabs(adit_soft_threshold(left, dictionary->gamma) -
                             dictionary->delta * coder->codes[k * count + i]);
        }
        adit_coding_judge(faults, distance, size);
    }
}

void adit_coder_run(const AditCoder *coder, const AditDictionary *dictionary, size_t count,
                    gboolean leaves_residuals, AditCodingFaults *faults, const AditTeam *team)
{
    const int atoms = (int)dictionary->atoms;
    const int subjects = (int)dictionary->subjects;
    const gboolean is_limit = leaves_residuals || dictionary->iterations == 0;
    double share = 1;

    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, atoms, (int)count, subjects, 1,
                dictionary->weights, subjects, coder->samples, subjects, 0, coder->products,
                (int)count);
    if (dictionary->iterations > 0)
        share = diffuse(coder, dictionary, count, team);
    else
        solve(coder, dictionary, count, team);
    count_faults(coder, dictionary, count, faults);
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)count, subjects, atoms, -1,
                is_limit ? coder->codes : coder->spent, (int)count, dictionary->weights, subjects,
                is_limit ? 1 : share, coder->samples, subjects);
}
