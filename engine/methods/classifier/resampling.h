/* Predictions for the training rows from models that have not seen them. Each part is prepared,
 * and has its variables selected, on its own. */
#pragma once

#include "engine/methods/classifier/predictions.h"

/* Runs the job's folds or leave-one-out. `classifier` was fitted on all rows. With folds, adds the
 * column "fold" to the report's rows. */
AditPredictions *adit_resample(const AditClassifier *classifier, const AditReader *reader,
                               const AditRun *run, GError **error);
