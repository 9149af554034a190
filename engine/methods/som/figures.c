/* The descriptions of a map's figures. */
#include "engine/base/error.h"
#include "engine/data/order.h"
#include "engine/methods/som/som.h"

#include <math.h>

enum { MOST_PLANES_PER_FIGURE = 16, MOST_PLANES = 384 };

static AditFigure *describe_distances(const AditSom *som, const char *id, const char *title,
                                      const AditColumn *cells, AditPalette palette)
{
    AditFigure *figure = adit_figure_new_map(id, title, &som->lattice, palette);

    figure->map.has_gaps = adit_column_get_rows(cells) != som->units;
    figure->map.legend = g_strdup(_("Distance between neighbouring units"));
    figure->map.low_word = C_("distance", "near");
    figure->map.high_word = C_("distance", "far");
    adit_map_add_panel(&figure->map, NULL, cells, ADIT_SPAN_SKEWED);
    return figure;
}

void adit_som_publish(const AditSom *som, size_t epochs_done, AditTeam *team)
{
    AditMonitor *monitor = adit_team_get_monitor(team);

    if (!adit_monitor_wants_figure(monitor))
        return;

    g_autoptr(AditColumn) heights = adit_som_measure_heights(som, team);
    g_autoptr(AditColumn) umatrix = adit_som_measure_umatrix(som, heights, team);
    if (adit_team_is_stopped(team))
        return;

    AditFigure *figure =
        describe_distances(som, "umatrix", _("U-Matrix"), umatrix, ADIT_PALETTE_GREY);
    figure->subtitle =
        g_strdup_printf(_("Training: %s of %s epochs"), adit_format_count(epochs_done, ADIT_TEXT),
                        adit_format_count(som->epochs, ADIT_TEXT));
    adit_monitor_publish(monitor, figure);
}

static AditFigure *describe_units(const AditSom *som, const char *id, const char *title,
                                  const char *legend, const AditColumn *cells)
{
    gboolean is_numeric = adit_column_get_type(cells) == ADIT_COLUMN_NUMERIC;
    AditFigure *figure = adit_figure_new_map(
        id, title, &som->lattice, is_numeric ? ADIT_PALETTE_COLOUR : ADIT_PALETTE_CATEGORIES);

    figure->map.legend = g_strdup(legend);
    adit_map_add_panel(&figure->map, NULL, cells, ADIT_SPAN_ALL);
    return figure;
}

static AditFigure *describe_hits(const AditSom *som)
{
    double *hits = g_new(double, som->units);

    for (size_t unit = 0; unit < som->units; unit++)
        hits[unit] = som->hits[unit] > 0 ? som->hits[unit] : NAN;

    g_autoptr(AditColumn) cells = adit_column_new_numeric("hits", hits, som->units);
    AditFigure *figure = describe_units(som, "hits", _("Hits"), _("Rows in the unit"), cells);
    figure->map.is_count = TRUE;
    figure->map.empty_word = _("no rows");
    return figure;
}

static void add_planes(const AditSom *som, const AditTable *codebook, AditReport *report)
{
    const size_t inputs = som->space->columns;
    const size_t shown = MIN(inputs, MOST_PLANES);
    const size_t each = adit_divide_up(shown, adit_divide_up(shown, MOST_PLANES_PER_FIGURE));
    const size_t offset = adit_table_get_column_count(codebook) - inputs;

    for (size_t first = 0; first < shown; first += each) {
        size_t end = MIN(first + each, shown);
        g_autofree char *id =
            first == 0 ? g_strdup("planes") : g_strdup_printf("planes_%zu", first / each + 1);
        g_autofree char *title =
            inputs <= each ? g_strdup(_("Component planes"))
                           : g_strdup_printf(_("Component planes %zu–%zu"), first + 1, end);
        AditFigure *figure = adit_figure_new_map(id, title, &som->lattice, ADIT_PALETTE_COLOUR);

        for (size_t input = first; input < end; input++) {
            const AditColumn *column = adit_table_get_column(codebook, offset + input);
            adit_map_add_panel(&figure->map, adit_column_get_name(column), column, ADIT_SPAN_BULK);
        }
        g_ptr_array_add(report->figures, figure);
    }
    if (shown < inputs)
        adit_report_warn(report,
                         _("Component planes are drawn for the first %zu inputs. The codebook "
                           "holds them all."),
                         shown);
}

void adit_som_add_figures(const AditSom *som, const AditSomViews *views, AditReport *report)
{
    GPtrArray *figures = report->figures;
    g_autoptr(AditColumn) clusters = adit_column_to_ordered(views->clusters, som->units);

    g_ptr_array_add(figures, describe_distances(som, "umatrix", _("U-Matrix"), views->umatrix,
                                                ADIT_PALETTE_GREY));
    g_ptr_array_add(figures, describe_distances(som, "umatrix_colour", _("U-Matrix in colour"),
                                                views->umatrix, ADIT_PALETTE_COLOUR));
    g_ptr_array_add(figures, describe_distances(som, "umatrix_units", _("U-Matrix by unit"),
                                                views->heights, ADIT_PALETTE_GREY));

    AditFigure *bordered = describe_distances(som, "umatrix_clusters", _("U-Matrix with clusters"),
                                              views->umatrix, ADIT_PALETTE_GREY);
    bordered->map.regions = adit_column_ref(clusters);
    g_ptr_array_add(figures, bordered);

    AditFigure *coloured = describe_units(som, "clusters", _("Clusters"), _("Cluster"), clusters);
    coloured->map.regions = adit_column_ref(clusters);
    if (adit_column_get_level_count(clusters) == 1 && !adit_job_is_set(report->job, "clusters"))
        coloured->subtitle =
            g_strdup(_("No ridge is clear. Try a larger map, or set the number of clusters."));
    g_ptr_array_add(figures, coloured);

    g_ptr_array_add(figures, describe_hits(som));
    if (som->majority) {
        AditFigure *classes = describe_units(som, "classes", _("Majority class"),
                                             adit_column_get_name(som->majority), som->majority);
        classes->map.empty_word = views->lacks_classes ? _("no rows with a class") : _("no rows");
        g_ptr_array_add(figures, classes);
    }
    add_planes(som, views->codebook, report);
    g_ptr_array_add(figures,
                    adit_figure_new_line("errors", _("Error by epoch"),
                                         adit_table_find(views->errors, "epoch", NULL), _("Epoch"),
                                         adit_table_find(views->errors, "quantization_error", NULL),
                                         _("Quantization error")));

    for (guint i = 0; i < figures->len; i++) {
        AditFigure *figure = figures->pdata[i];
        if (!figure->subtitle)
            figure->subtitle =
                g_strdup_printf(som->lattice.toroidal ? _("%s · %zu × %zu units on a torus")
                                                      : _("%s · %zu × %zu units"),
                                report->data_name, som->lattice.width, som->lattice.height);
        if (figure->kind == ADIT_FIGURE_MAP)
            figure->map.units = adit_table_ref(views->codebook);
    }
}
