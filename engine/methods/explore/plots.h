/* Figures of one or two columns. The first two also write their counts in a draft. */
#pragma once

#include "engine/methods/common/moments.h"
#include "engine/methods/method.h"
#include "engine/report/draft.h"

/* Each numeric column has some finite value. */
AditFigure *adit_plot_histogram(const AditColumn *column, const AditMoments *moments,
                                AditDraft *draft);
AditFigure *adit_plot_bars(const AditColumn *column, AditDraft *draft);
AditFigure *adit_plot_scatter(const AditRun *run, const AditColumn *const columns[2],
                              const AditMoments moments[2]);
