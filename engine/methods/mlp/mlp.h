/* The neural network: a multilayer perceptron that classifies. */
#pragma once

#include "engine/methods/mlp/search.h"

typedef struct {
    AditClassifier classifier;
    double *factors;        /* a variable less its mean, times this, enters the network */
    AditTraining *training; /* of a loaded model, only the shape, the network and the parameters */

    /* For the report. */
    AditShapeSearch *search; /* or NULL */
    AditExamples *sample;
    size_t validation_rows;
} AditMlp;

/* mlp.c */
extern const AditChoice adit_activations[], adit_losses[]; /* in the order of their enums */
gboolean adit_mlp_read_shape(const AditJob *job, AditShape *shape, GError **error);
void adit_mlp_fill_in(AditJob *job, size_t rows);
void adit_mlp_free(AditMlp *mlp);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditMlp, adit_mlp_free)

/* fit.c */
void *adit_mlp_fit(const AditRun *run, GError **error);

/* score.c */
void adit_mlp_equip(AditMlp *mlp);

/* saved.c */
void adit_mlp_save(const AditMlp *mlp, AditReport *report);
void *adit_mlp_load(const AditSavedModel *saved, GError **error);

/* importance.c: adds a table and a figure, and returns each input's gain in loss. */
double *adit_mlp_add_importance(const AditMlp *mlp, const AditRun *run, GError **error);

/* diagram.c */
AditFigure *adit_mlp_draw(const AditMlp *mlp, const double *importances);

/* report.c */
gboolean adit_mlp_report(void *model, const AditRun *run, GError **error);

/* guide.c */
extern const AditGuide adit_mlp_guides[];
