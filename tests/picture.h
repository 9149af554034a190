/* Reads PNG images back, for tests that look at them. */
#pragma once

#include "tests/support.h"
#include "ui/figures/export.h"

typedef cairo_surface_t Picture;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, cairo_surface_destroy)

Picture *picture_read(const char *path);
Picture *picture_of_figure(const AditFigure *figure, const AditExport *export);

/* From 0 for black to 1 for white. */
double picture_get_level(Picture *picture, double x, double y);

typedef struct {
    double mean;
    double dark; /* shares of the pixels: nearly black, nearly white, and not grey */
    double light;
    double coloured;
} Tones;

/* Within a box, or with NULL everywhere. */
Tones picture_measure(Picture *picture, const AditBox *box);

void assert_same_picture(Picture *actual, Picture *expected);
