/* The predicted class and the posteriors of each row of a table. */
#pragma once

#include "engine/methods/classifier/classifier.h"

typedef struct {
    size_t rows;
    GPtrArray *classes;
    int32_t *predicted;    /* ADIT_NO_KEY in a row that is not scored */
    GPtrArray *posteriors; /* for each class, a double for each row; NaN in such a row */
    double *log_odds; /* of the second of two classes; they differ where posteriors round alike */
    int32_t *flags;
} AditPredictions;

/* Each row is undefined until it is scored, or blanked. */
AditPredictions *adit_predictions_new(GPtrArray *classes, size_t rows, GError **error);
void adit_predictions_free(AditPredictions *predictions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditPredictions, adit_predictions_free)

/* Marks every row as not scored. */
gboolean adit_predictions_blank(AditPredictions *predictions, AditTeam *team, GError **error);

/* Scores `count` rows, or with NULL all of them. The classifier may lack some of the classes. With
 * `own_classes` they are training rows of those classes, and each is left out in closed form. */
gboolean adit_predictions_make(AditPredictions *predictions, const AditClassifier *classifier,
                               const AditReader *reader, const AditLoop *loop, const uint32_t *rows,
                               size_t count, const AditColumn *own_classes, GError **error);

/* Gives up its arrays as the columns "predicted" and "p_CLASS", each with a prefix. */
void adit_predictions_move_to(AditPredictions *predictions, const char *prefix, GPtrArray *columns);
