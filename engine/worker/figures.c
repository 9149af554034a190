/* Figures as the payloads of messages. The type of a figure's body tells its kind. */
#include "engine/worker/messages.h"

#include <string.h>

#define MAP "((ttbb)ba(msidddbb)ubmsmsmsmsiai)"
#define AXIS "(sddbas)"
#define CHART "(" AXIS AXIS "bmsasa(uta(ddt)))"
#define SIDE "(assbt)"
#define MATRIX "(" SIDE SIDE "adds)"
#define EDGED_MATRIX "(" MATRIX "i)"
#define DIAGRAM "a" MATRIX
#define NUMBERED_MATRIX "(vi)"
#define GALLERY "(sasa(sms" CHART "))"

static GVariant *put_map(AditWire *wire, const AditMap *map)
{
    GVariantBuilder panels = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(msidddbb)"));

    for (guint i = 0; i < map->panels->len; i++) {
        const AditPanel *panel = &g_array_index(map->panels, AditPanel, i);
        g_variant_builder_add(&panels, "(msidddbb)", panel->title,
                              adit_wire_put_column(wire, panel->cells), panel->low, panel->high,
                              panel->bend, panel->is_cut_low, panel->is_cut_high);
    }
    return g_variant_new("((ttbb)ba(msidddbb)ubmsmsmsmsi@ai)", (guint64)map->lattice.width,
                         (guint64)map->lattice.height, map->lattice.hexagonal,
                         map->lattice.toroidal, map->has_gaps, &panels, map->palette, map->is_count,
                         map->legend, map->low_word, map->high_word, map->empty_word,
                         adit_wire_put_column(wire, map->regions),
                         adit_wire_put_table(wire, map->units));
}

static void read_panels(AditWire *wire, GVariantIter *list, AditMap *map)
{
    const size_t cells = adit_map_get_cells(&map->lattice, map->has_gaps, map->lattice.width) *
                         adit_map_get_cells(&map->lattice, map->has_gaps, map->lattice.height);
    const char *title = NULL;
    gint32 number = 0;
    AditPanel panel = {0};

    while (g_variant_iter_loop(list, "(m&sidddbb)", &title, &number, &panel.low, &panel.high,
                               &panel.bend, &panel.is_cut_low, &panel.is_cut_high)) {
        g_autoptr(AditColumn) column = adit_wire_dup_column(wire, number);

        if (!adit_wire_require(wire, column && adit_column_get_rows(column) == cells &&
                                         !adit_column_get_levels(column) ==
                                             (map->palette != ADIT_PALETTE_CATEGORIES)))
            continue;
        panel.title = g_strdup(title);
        panel.cells = g_steal_pointer(&column);
        g_array_append_val(map->panels, panel);
    }
}

static AditFigure *read_map(AditWire *wire, const char *id, const char *title, GVariant *body)
{
    AditFigure *figure = adit_figure_new_map(id, title, &(AditLattice){0}, ADIT_PALETTE_GREY);
    AditMap *map = &figure->map;
    guint64 sides[2];
    const char *words[3];
    gint32 regions = 0;
    g_autoptr(GVariantIter) panels = NULL;
    g_autoptr(GVariant) units = NULL;

    g_variant_get(body, "((ttbb)ba(msidddbb)ubmsm&sm&sm&si@ai)", &sides[0], &sides[1],
                  &map->lattice.hexagonal, &map->lattice.toroidal, &map->has_gaps, &panels,
                  &map->palette, &map->is_count, &map->legend, &words[0], &words[1], &words[2],
                  &regions, &units);
    map->lattice.width = CLAMP(sides[0], 1, G_MAXINT32);
    map->lattice.height = CLAMP(sides[1], 1, G_MAXINT32);
    map->low_word = g_intern_string(words[0]);
    map->high_word = g_intern_string(words[1]);
    map->empty_word = g_intern_string(words[2]);
    map->regions = adit_wire_dup_column(wire, regions);
    map->units = adit_wire_dup_table(wire, units);
    read_panels(wire, panels, map);

    const size_t count = adit_lattice_get_units(&map->lattice);
    adit_wire_require(wire, map->panels->len > 0 && map->palette <= ADIT_PALETTE_CATEGORIES &&
                                (!map->regions || adit_column_get_rows(map->regions) == count) &&
                                (!map->units || adit_table_get_rows(map->units) == count));
    return figure;
}

static GVariant *put_axis(const AditChartAxis *axis)
{
    return g_variant_new("(sddb@as)", axis->label, axis->low, axis->high, axis->is_whole,
                         adit_wire_put_texts(axis->names));
}

static void read_axis(AditWire *wire, GVariant *body, size_t place, AditChartAxis *axis)
{
    GVariant *names = NULL;

    g_variant_get_child(body, place, "(sddb@as)", &axis->label, &axis->low, &axis->high,
                        &axis->is_whole, &names);
    axis->names = adit_wire_take_texts(names);
    adit_wire_require(wire, axis->low < axis->high || axis->low > axis->high);
}

static GVariant *put_chart(const AditChart *chart)
{
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(uta(ddt))"));

    for (guint s = 0; s < chart->series->len; s++) {
        const AditSeries *series = &g_array_index(chart->series, AditSeries, s);
        GVariantBuilder points = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ddt)"));

        for (guint i = 0; i < series->points->len; i++) {
            const AditPoint *point = &g_array_index(series->points, AditPoint, i);
            g_variant_builder_add(&points, "(ddt)", point->x, point->y, (guint64)point->row);
        }
        g_variant_builder_add(&list, "(uta(ddt))", series->style, (guint64)series->group, &points);
    }
    return g_variant_new("(@" AXIS "@" AXIS "bms@asa(uta(ddt)))", put_axis(&chart->x),
                         put_axis(&chart->y), chart->is_square, chart->legend,
                         adit_wire_put_texts(chart->groups), &list);
}

static AditFigure *read_chart(AditWire *wire, const char *id, const char *title, GVariant *body)
{
    AditFigure *figure = adit_figure_new_chart(id, title, NULL, NULL);
    AditChart *chart = &figure->chart;
    g_autoptr(GVariantIter) list = NULL;
    GVariantIter *points = NULL;
    GVariant *groups = NULL;
    guint32 style = 0;
    guint64 group = 0;
    guint64 row = 0;
    AditPoint point = {0};

    g_variant_get(body, "(@" AXIS "@" AXIS "bms@asa(uta(ddt)))", NULL, NULL, &chart->is_square,
                  &chart->legend, &groups, &list);
    read_axis(wire, body, 0, &chart->x);
    read_axis(wire, body, 1, &chart->y);
    chart->groups = adit_wire_take_texts(groups);
    while (g_variant_iter_loop(list, "(uta(ddt))", &style, &group, &points)) {
        GArray *series = adit_chart_add_series(chart, style, (size_t)group);
        const size_t fewest = style == ADIT_SERIES_BARS ? 2 : style == ADIT_SERIES_CENTRE;

        while (g_variant_iter_next(points, "(ddt)", &point.x, &point.y, &row))
            adit_points_add(series, point.x, point.y, (size_t)row);
        adit_wire_require(wire, style < ADIT_SERIES_STYLES && series->len >= fewest &&
                                    (!chart->groups || group < chart->groups->len) &&
                                    (!chart->y.names || series->len <= chart->y.names->len));
    }
    adit_wire_require(wire, chart->series->len > 0 && (!chart->groups || chart->legend));
    return figure;
}

static GVariant *put_side(const AditMatrixSide *side)
{
    return g_variant_new("(@assbt)", adit_wire_put_texts(side->names), side->label,
                         side->shows_label, (guint64)side->left_out);
}

static AditMatrixSide read_side(GVariant *body, size_t place)
{
    AditMatrixSide side = {0};
    GVariant *names = NULL;
    guint64 left_out = 0;

    g_variant_get_child(body, place, "(@as&sbt)", &names, &side.label, &side.shows_label,
                        &left_out);
    return (AditMatrixSide){adit_wire_take_texts(names), g_intern_string(side.label),
                            side.shows_label, (size_t)left_out};
}

static GVariant *put_matrix(const AditMatrix *matrix)
{
    const size_t count = (size_t)matrix->rows.names->len * matrix->columns.names->len;

    return g_variant_new(
        "(@" SIDE "@" SIDE "@adds)", put_side(&matrix->rows), put_side(&matrix->columns),
        g_variant_new_fixed_array(G_VARIANT_TYPE_DOUBLE, matrix->values, count, sizeof(double)),
        matrix->limit, matrix->legend);
}

static AditMatrix read_matrix(AditWire *wire, GVariant *body)
{
    AditMatrix matrix = {read_side(body, 0), read_side(body, 1)};
    g_autoptr(GVariant) values = NULL;

    g_variant_get(body, "(@" SIDE "@" SIDE "@add&s)", NULL, NULL, &values, &matrix.limit,
                  &matrix.legend);
    matrix.legend = g_intern_string(matrix.legend);
    matrix.values = g_memdup2(g_variant_get_data(values), g_variant_get_size(values));
    adit_wire_require(wire, matrix.rows.names && matrix.columns.names && matrix.limit > 0 &&
                                g_variant_n_children(values) ==
                                    (size_t)matrix.rows.names->len * matrix.columns.names->len);
    return matrix;
}

static GVariant *put_heat_map(AditWire *wire, const AditMatrix *matrix)
{
    return matrix->row_classes ? g_variant_new("(@" MATRIX "i)", put_matrix(matrix),
                                               adit_wire_put_column(wire, matrix->row_classes))
                               : put_matrix(matrix);
}

static AditMatrix read_edged(AditWire *wire, GVariant *body)
{
    g_autoptr(GVariant) plain = NULL;
    gint32 classes = -1;

    g_variant_get(body, "(@" MATRIX "i)", &plain, &classes);

    AditMatrix matrix = read_matrix(wire, plain);
    matrix.row_classes = adit_wire_dup_column(wire, classes);
    adit_wire_require(wire, matrix.row_classes && matrix.rows.names &&
                                adit_column_get_levels(matrix.row_classes) &&
                                adit_column_get_rows(matrix.row_classes) == matrix.rows.names->len);
    return matrix;
}

static GVariant *put_diagram(const GArray *links)
{
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(DIAGRAM));

    for (guint i = 0; i < links->len; i++)
        g_variant_builder_add_value(&list, put_matrix(&g_array_index(links, AditMatrix, i)));
    return g_variant_builder_end(&list);
}

static AditFigure *read_diagram(AditWire *wire, const char *id, const char *title, GVariant *body)
{
    AditFigure *figure = adit_figure_new_diagram(id, title);
    const GPtrArray *nodes = NULL;

    for (size_t i = 0; i < g_variant_n_children(body) && !adit_wire_get_failure(wire); i++) {
        g_autoptr(GVariant) child = g_variant_get_child_value(body, i);
        const AditMatrix matrix = read_matrix(wire, child);

        g_array_append_val(figure->links, matrix);
        adit_wire_require(
            wire, !nodes || (matrix.columns.names && matrix.columns.names->len == nodes->len));
        nodes = matrix.rows.names;
    }
    adit_wire_require(wire, nodes != NULL);
    return figure;
}

static GVariant *put_gallery(const AditFigure *figure)
{
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(sms" CHART ")"));

    for (guint i = 0; i < figure->parts->len; i++) {
        const AditFigure *part = figure->parts->pdata[i];
        g_variant_builder_add(&list, "(sms@" CHART ")", part->title, part->subtitle,
                              put_chart(&part->chart));
    }
    return g_variant_new("(s@asa(sms" CHART "))", figure->chart.legend,
                         adit_wire_put_texts(figure->chart.groups), &list);
}

static AditFigure *read_gallery(AditWire *wire, const char *id, const char *title, GVariant *body)
{
    AditFigure *figure = adit_figure_new_gallery(id, title);
    g_autoptr(GVariantIter) list = NULL;
    GVariant *groups = NULL;
    GVariant *chart = NULL;
    const char *texts[2];

    g_variant_get(body, "(s@asa(sms" CHART "))", &figure->chart.legend, &groups, &list);
    figure->chart.groups = adit_wire_take_texts(groups);
    while (g_variant_iter_loop(list, "(&sm&s@" CHART ")", &texts[0], &texts[1], &chart)) {
        AditFigure *part = read_chart(wire, id, texts[0], chart);
        part->subtitle = g_strdup(texts[1]);
        g_ptr_array_add(figure->parts, part);
    }
    adit_wire_require(wire, figure->chart.groups && figure->parts->len > 0);
    return figure;
}

GVariant *adit_wire_put_figure(AditWire *wire, const AditFigure *figure)
{
    GVariant *body = figure->kind == ADIT_FIGURE_MAP       ? put_map(wire, &figure->map)
                     : figure->kind == ADIT_FIGURE_CHART   ? put_chart(&figure->chart)
                     : figure->kind == ADIT_FIGURE_MATRIX  ? put_heat_map(wire, &figure->matrix)
                     : figure->kind == ADIT_FIGURE_GALLERY ? put_gallery(figure)
                                                           : put_diagram(figure->links);

    if (figure->matrix.row_numbers)
        body = g_variant_new(NUMBERED_MATRIX, body,
                             adit_wire_put_column(wire, figure->matrix.row_numbers));
    return g_variant_new(ADIT_WIRE_FIGURE, figure->id, figure->title, figure->subtitle, body);
}

static AditFigure *read_body(AditWire *wire, const char *id, const char *title, GVariant *body)
{
    const char *type = g_variant_get_type_string(body);

    return g_str_equal(type, MAP)      ? read_map(wire, id, title, body)
           : g_str_equal(type, CHART)  ? read_chart(wire, id, title, body)
           : g_str_equal(type, MATRIX) ? adit_figure_new_matrix(id, title, read_matrix(wire, body))
           : g_str_equal(type, EDGED_MATRIX)
               ? adit_figure_new_matrix(id, title, read_edged(wire, body))
           : g_str_equal(type, DIAGRAM) ? read_diagram(wire, id, title, body)
           : g_str_equal(type, GALLERY) ? read_gallery(wire, id, title, body)
                                        : NULL;
}

static AditFigure *read_numbered(AditWire *wire, const char *id, const char *title, GVariant *body)
{
    g_autoptr(GVariant) plain = NULL;
    gint32 number = -1;

    g_variant_get(body, NUMBERED_MATRIX, &plain, &number);

    AditFigure *figure = read_body(wire, id, title, plain);
    if (!figure)
        return NULL;

    AditMatrix *matrix = &figure->matrix;
    matrix->row_numbers = adit_wire_dup_column(wire, number);
    adit_wire_require(wire,
                      matrix->row_numbers && matrix->rows.names &&
                          !adit_column_get_levels(matrix->row_numbers) &&
                          adit_column_get_rows(matrix->row_numbers) == matrix->rows.names->len);
    return figure;
}

AditFigure *adit_wire_dup_figure(AditWire *wire, GVariant *payload)
{
    const char *id = NULL;
    const char *title = NULL;
    const char *subtitle = NULL;
    g_autoptr(GVariant) body = NULL;

    g_variant_get(payload, "(&s&sm&sv)", &id, &title, &subtitle, &body);

    g_autoptr(AditFigure) figure = (g_variant_is_of_type(body, G_VARIANT_TYPE(NUMBERED_MATRIX))
                                        ? read_numbered
                                        : read_body)(wire, id, title, body);
    /* An id names a file. */
    if (!figure || strchr(id, G_DIR_SEPARATOR))
        adit_wire_require(wire, FALSE);
    if (!figure || adit_wire_get_failure(wire))
        return NULL;
    figure->subtitle = g_strdup(subtitle);
    return g_steal_pointer(&figure);
}
