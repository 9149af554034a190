/* Hands each figure to the painter of its kind. */
#include "ui/figures/drawing.h"

#include "ui/figures/cells.h"
#include "ui/figures/painter.h"

static const AditPainter *const painters[] = {
    [ADIT_FIGURE_MAP] = &adit_map_painter,         [ADIT_FIGURE_CHART] = &adit_chart_painter,
    [ADIT_FIGURE_MATRIX] = &adit_matrix_painter,   [ADIT_FIGURE_DIAGRAM] = &adit_diagram_painter,
    [ADIT_FIGURE_GALLERY] = &adit_gallery_painter,
};

void adit_figure_draw(const AditFigure *figure, const AditSheet *sheet, cairo_t *cairo)
{
    g_auto(AditCanvas) canvas = {0};

    adit_canvas_init(&canvas, sheet, cairo);
    cairo_save(cairo);
    painters[figure->kind]->draw(figure, &canvas);
    cairo_restore(cairo);
}

gboolean adit_figure_pick(const AditFigure *figure, const AditSheet *sheet, double x, double y,
                          AditPick *pick)
{
    g_auto(AditCanvas) canvas = {0};

    adit_canvas_init(&canvas, sheet, NULL);
    return painters[figure->kind]->pick &&
           painters[figure->kind]->pick(figure, &canvas, x, y, pick);
}

AditBox adit_figure_locate(const AditFigure *figure, const AditSheet *sheet, AditPick pick)
{
    g_auto(AditCanvas) canvas = {0};

    adit_canvas_init(&canvas, sheet, NULL);
    return painters[figure->kind]->locate(figure, &canvas, pick);
}

GArray *adit_figure_list_frames(const AditFigure *figure, const AditSheet *sheet)
{
    g_auto(AditCanvas) canvas = {0};
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(AditBox));

    adit_canvas_init(&canvas, sheet, NULL);
    painters[figure->kind]->list_frames(figure, &canvas, frames);
    return frames;
}

void adit_facts_add(GPtrArray *facts, const char *name, const char *value)
{
    g_ptr_array_add(facts, g_strdup(name));
    g_ptr_array_add(facts, g_strdup(value));
}

void adit_facts_add_cell(GPtrArray *facts, const AditMatrix *matrix, size_t cell)
{
    const size_t across = matrix->columns.names->len;

    adit_facts_add(facts, matrix->rows.label, matrix->rows.names->pdata[cell / across]);
    adit_facts_add(facts, matrix->columns.label, matrix->columns.names->pdata[cell % across]);
    adit_facts_add(facts, matrix->legend,
                   adit_format_number(matrix->values[cell], ADIT_DIGITS_SHOWN, ADIT_TEXT));
}

GPtrArray *adit_figure_list_facts(const AditFigure *figure, AditPick pick)
{
    GPtrArray *facts = g_ptr_array_new_with_free_func(g_free);

    painters[figure->kind]->list_facts(figure, pick, facts);
    return facts;
}

double adit_figure_get_bare_aspect(const AditFigure *figure)
{
    if (figure->kind != ADIT_FIGURE_MAP || figure->map.panels->len != 1)
        return 0;

    AditBox extent = adit_cells_get_extent(&figure->map);
    return extent.width / extent.height;
}
