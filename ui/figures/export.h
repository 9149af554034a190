/* Figures as PNG, SVG and PDF, on a white background. Safe on any thread. */
#pragma once

#include "engine/report/report.h"
#include "engine/run/parameter.h"
#include "ui/figures/drawing.h"

/* In the order of the choices of "figure-format", whose keys are the files' suffixes. */
typedef enum { ADIT_FORMAT_PNG, ADIT_FORMAT_SVG, ADIT_FORMAT_PDF } AditFormat;

enum { ADIT_EXPORT_FORMAT, ADIT_EXPORT_WIDTH, ADIT_EXPORT_HEIGHT };
extern const AditParameter adit_export_parameters[];

typedef struct {
    AditFormat format;
    int width; /* in pixels; a vector file has the same layout on a page of its own size */
    int height;
    gboolean is_bare; /* where the figure has a bare image, which then fits within that size */
} AditExport;

AditExport adit_export_get_defaults(void);

/* Takes over the checked value of one of adit_export_parameters. */
void adit_export_set(AditExport *export, const AditParameter *parameter, JsonNode *value);

const char *adit_export_get_suffix(const AditExport *export);

/* Switches to the format that a file's name ends in, and says whether it ends in one. */
gboolean adit_export_follow_suffix(AditExport *export, const char *path);

GBytes *adit_export_render(const AditFigure *figure, const AditExport *export, GError **error);
gboolean adit_export_save(const AditFigure *figure, const AditExport *export, const char *path,
                          GError **error);

/* Saves the report's tables, rows and model in a folder, and each figure under its id. */
gboolean adit_export_save_report(const AditReport *report, const AditExport *export,
                                 const char *folder, GError **error);
