/* Biclusters by dictionary learning. A sample is one gene's values over the subjects, an atom is a
 * pattern over the subjects, and a gene's code says how much of each pattern it has. */
#pragma once

#include "engine/methods/bicluster/dictionary.h"
#include "engine/methods/bicluster/expression.h"
#include "engine/methods/bicluster/schedule.h"
#include "engine/parallella/estimate.h"
#include "engine/run/job.h"

/* A stretch of the learning. */
typedef struct {
    double samples; /* seen by its end */
    double errors;  /* the sums of squares of the agents' estimates, */
    double squares; /* and of the samples */
} AditLearningSpan;

/* A subject or a gene of one bicluster. */
typedef struct {
    size_t index;
    double weight; /* the atom's, or the gene's code */
    double share;  /* of the gene's sum of squares, in the atom's layer */
} AditMember;

typedef struct {
    double explained; /* the share of the table's sum of squares in its layer */
    GArray *subjects; /* of AditMember, the strongest first */
    GArray *genes;
} AditBicluster;

typedef struct {
    AditExpression table;
    AditDictionary dictionary;
    GArray *stretches;
    double samples_per_second;
    double unconverged; /* the share of the samples, while learning */

    AditBoardWork board; /* if a Parallella has learnt them */

    double *codes; /* gene after gene, by the final atoms */
    double explained;
    AditBicluster *biclusters; /* one for each atom; those that explain most come first */
} AditBiclusters;

/* Gives the atoms their first weights. */
void adit_biclusters_start(AditBiclusters *model, const AditRun *run);

/* Starts the atoms, and learns them. */
gboolean adit_biclusters_learn(AditBiclusters *model, const AditRun *run, GError **error);

/* Learns atoms that have been started, on the job's Parallella. */
gboolean adit_biclusters_learn_on_board(AditBiclusters *model, const AditSchedule *schedule,
                                        const AditRun *run, AditCodingFaults *faults,
                                        GError **error);

/* Adds the errors of the latest batch to the course of the learning, and shows that. */
void adit_biclusters_note(AditBiclusters *model, const AditSchedule *schedule,
                          AditLearningSpan latest, AditMonitor *monitor);

/* Codes every gene. */
gboolean adit_biclusters_code(AditBiclusters *model, const AditRun *run, GError **error);

/* Orders the atoms, gives each its sign, and lists its members. */
void adit_biclusters_gather(AditBiclusters *model, double gene_share);

void adit_biclusters_tabulate(const AditBiclusters *model, AditReport *report);
void adit_biclusters_draw(const AditBiclusters *model, AditReport *report);
AditFigure *adit_biclusters_draw_learning(const GArray *stretches);

/* guide.c */
extern const AditGuide adit_bicluster_guides[];
