/* The dialog that chooses the runs of a report, and its format. */
#pragma once

#include "ui/exporter.h"

void adit_report_dialog_present(void *parent, AditExporter *exporter, const GPtrArray *records,
                                const char *title);
