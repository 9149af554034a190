/* A label that says how many rows a job would use. */
#pragma once

#include "ui/preparation.h"

#include <adwaita.h>

#define ADIT_TYPE_ROW_COUNT adit_row_count_get_type()
G_DECLARE_FINAL_TYPE(AditRowCount, adit_row_count, ADIT, ROW_COUNT, AdwBin)

/* Takes `job`. If that is NULL, every row that the steps leave counts. */
void adit_row_count_show(AditRowCount *self, AditPreparation *preparation, AditJob *job);
