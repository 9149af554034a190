/* A drag or a click that selects rows in a figure. */
#include "ui/lasso.h"

#include "ui/background.h"
#include "ui/figures/palette.h"

#include <math.h>

enum { LONGEST_CLICK = 5 };

#define STRAIGHT 1.15 /* the length of the path, over the distance between its ends */

GArray *adit_lasso_close(const GArray *path)
{
    const AditPoint *points = &g_array_index(path, AditPoint, 0);
    const AditPoint first = points[0];
    const AditPoint last = points[path->len - 1];
    GArray *outline = g_array_new(FALSE, FALSE, sizeof(AditPoint));
    AditPoint reached = first;
    double length = 0;

    /* In strides, so that a hand's tremor does not count. */
    for (guint i = 1; i < path->len; i++) {
        const double stride = hypot(points[i].x - reached.x, points[i].y - reached.y);
        if (stride >= LONGEST_CLICK) {
            length += stride;
            reached = points[i];
        }
    }
    if (length == 0)
        return g_array_append_val(outline, first);
    if (length > STRAIGHT * hypot(last.x - first.x, last.y - first.y))
        return g_array_append_vals(outline, points, path->len);
    return g_array_append_vals(outline,
                               (AditPoint[]){first, {last.x, first.y}, last, {first.x, last.y}}, 4);
}

void adit_lasso_draw(const GArray *path, const graphene_rect_t *bounds, GtkSnapshot *snapshot)
{
    g_autoptr(GArray) outline = adit_lasso_close(path);
    cairo_t *cairo = gtk_snapshot_append_cairo(snapshot, bounds);
    const AditColour colour = adit_colour(ADIT_SELECTED_COLOUR);

    for (guint i = 0; i < outline->len; i++)
        cairo_line_to(cairo, g_array_index(outline, AditPoint, i).x,
                      g_array_index(outline, AditPoint, i).y);
    cairo_close_path(cairo);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_set_source_rgba(cairo, colour.red, colour.green, colour.blue, 0.15);
    cairo_fill_preserve(cairo);
    cairo_set_source_rgb(cairo, colour.red, colour.green, colour.blue);
    cairo_stroke(cairo);
    cairo_destroy(cairo);
}

typedef struct {
    AditFigure *figure;
    AditSheet sheet;
    AditLink link;
    GArray *outline;
    GdkModifierType keys;
} Cast;

static void free_cast(void *data)
{
    g_autofree Cast *cast = data;

    adit_figure_unref(cast->figure);
    adit_link_clear(&cast->link);
    g_array_unref(cast->outline);
}

static void *find_rows(void *data, AditMonitor *monitor, GError **error)
{
    const Cast *cast = data;

    return adit_marks_find(cast->figure, &cast->sheet, &cast->link, cast->outline);
}

static void pick_rows(void *selector, void *cast, void *rows, const GError *error)
{
    adit_selector_pick(selector, rows, ((Cast *)cast)->keys);
}

void adit_lasso_select(AditSelector *selector, const AditFigure *figure, const AditSheet *sheet,
                       const AditLink *link, GArray *outline, GdkModifierType keys)
{
    static const AditWork work = {find_rows, pick_rows, free_cast,
                                  (GDestroyNotify)adit_row_set_unref};
    const Cast cast = {adit_figure_ref(figure), *sheet, adit_link_copy(link), outline, keys};

    adit_background_start(selector, &work, g_memdup2(&cast, sizeof cast));
}
