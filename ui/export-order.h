/* One export of a figure, a table, a model or whole runs, and carrying it out on any thread. */
#pragma once

#include "engine/project/record.h"
#include "engine/run/monitor.h"
#include "ui/figures/export.h"

#include <gdk/gdk.h>

typedef struct {
    AditFigure *figure; /* one of these four */
    AditTable *table;
    AditReport *report;
    GPtrArray *records;  /* for a report in HTML or PDF, */
    char *title;         /* with its title */
    const char *suffix;  /* and that of its format */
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
