/* The figures of a network's training and of a search, which also show while those run. */
#pragma once

#include "engine/methods/mlp/search.h"

/* Of the loss, or of the error rate. It needs an epoch. */
AditFigure *adit_chart_learning(const AditTraining *training, gboolean is_of_errors);

/* It needs a candidate with a fitness. */
AditFigure *adit_chart_fitness(const AditShapeSearch *search);
