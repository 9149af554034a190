/* Text that flows down A4 pages. Lengths are in points. */
#pragma once

#include "ui/figures/canvas.h"

#define ADIT_PAGE_WIDTH 595.276
#define ADIT_PAGE_HEIGHT 841.89

/* The area within the margins. */
enum { ADIT_PAGE_LEFT = 50, ADIT_PAGE_ROOM = 495, ADIT_PAGE_TOP = 48, ADIT_PAGE_BOTTOM = 782 };

typedef struct {
    AditCanvas canvas; /* without cairo, the pages are only counted */
    const char *title; /* at the foot of each */
    int page;          /* from 1 */
    int total;
    double y; /* where the next thing goes */
} AditPages;

typedef struct {
    double size;
    gboolean is_bold;
    gboolean is_soft;
    gboolean is_on_right;
    int most_lines; /* 0 for as many as half a page holds */
} AditType;

void adit_pages_init(AditPages *pages, cairo_t *cairo, const char *title, int total);
void adit_pages_clear(AditPages *pages);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditPages, adit_pages_clear)

/* Ends the page, with its foot. */
void adit_pages_turn(AditPages *pages);

/* Leaves a gap, or turns the page if `height` would not fit below that. Says if it has turned. */
gboolean adit_pages_reserve(AditPages *pages, double gap, double height);

/* The width of text on one line, and that of its longest word. */
double adit_pages_measure_line(AditPages *pages, const char *text, AditType type);
double adit_pages_measure_word(AditPages *pages, const char *text, AditType type);

double adit_pages_measure_height(AditPages *pages, const char *text, AditType type, double width);

/* Wraps text within the width of a box, from its top. Its x counts from the margin. */
void adit_pages_write(AditPages *pages, const char *text, AditType type, AditBox box);

/* Writes across the page, and moves below that. */
void adit_pages_flow(AditPages *pages, const char *text, AditType type);

/* Its x counts from the margin. */
void adit_pages_fill(AditPages *pages, AditBox box, AditColour colour);
