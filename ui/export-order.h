/* One export of a figure, a table, a model or a whole report, and carrying it out on any thread. */
#pragma once

#include "engine/run/monitor.h"
#include "ui/figures/export.h"

#include <gdk/gdk.h>

typedef struct {
    AditFigure *figure; /* one of these three */
    AditTable *table;
    AditReport *report;
    GBytes *rows;        /* of the table, in order; or NULL. Only with all of them come the names */
    gboolean only_model; /* of the report */
    AditExport export;
    char *path; /* NULL to copy */
} AditExportOrder;

void adit_export_order_clear(AditExportOrder *order);
void adit_export_order_free(void *order);

/* Sets its path from the one chosen, which is NULL if that is not on a mounted drive. */
gboolean adit_export_order_place(AditExportOrder *order, const char *chosen, GError **error);

/* An AditWorkFunc. Returns a GdkContentProvider, or NULL if it was saved or has failed. */
void *adit_export_order_carry_out(void *data, AditMonitor *monitor, GError **error);
