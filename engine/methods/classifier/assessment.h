/* Measures as parts of a report: error rates, confusion matrices, recall and precision, and ROC. */
#pragma once

#include "engine/methods/classifier/measures.h"

typedef enum { ADIT_ON_TRAINING, ADIT_ON_TEST, ADIT_ON_NEW_ROWS } AditAssessedRows;

typedef struct {
    const AditMeasures *measures;
    AditAssessedRows rows;
    const char *scheme; /* for scripts */
    const char *label;  /* translated */
} AditAssessment;

void adit_assessments_report(const AditAssessment *assessments, size_t count, AditReport *report);
