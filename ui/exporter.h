/* A window's exports: asks how and where, and does the work on another thread. It remembers the
 * last choices, emits "exported" (const char *message) after each success, and "busy-changed". */
#pragma once

#include "ui/export-order.h"
#include "ui/grid.h"

#include <adwaita.h>

#define ADIT_TYPE_EXPORTER adit_exporter_get_type()
G_DECLARE_FINAL_TYPE(AditExporter, adit_exporter, ADIT, EXPORTER, AdwWindow)

AditExporter *adit_exporter_new(GtkWindow *parent);
gboolean adit_exporter_is_busy(AditExporter *self);

/* The open table's file, which no export may replace; or NULL. */
void adit_exporter_protect(AditExporter *self, GFile *file);

/* Asks nothing. Takes what `order` holds. */
void adit_exporter_start(AditExporter *self, AditExportOrder *order);

void adit_exporter_save_figure(AditExporter *self, const AditFigure *figure);
void adit_exporter_copy_figure(AditExporter *self, const AditFigure *figure);

/* In the order that the grid has. `id` suggests the file's name. */
void adit_exporter_save_table(AditExporter *self, const AditTable *table, AditGrid *grid,
                              const char *id);
void adit_exporter_copy_table(AditExporter *self, AditGrid *grid);

void adit_exporter_save_model(AditExporter *self, const AditReport *report);
void adit_exporter_save_report(AditExporter *self, const AditReport *report);

/* Takes `records`. `suffix` is static. */
void adit_exporter_save_dossier(AditExporter *self, GPtrArray *records, const char *title,
                                const char *suffix);
