/* Shows a figure, drawn on another thread, with zooming, panning, selecting and the facts under
 * the pointer.
 *
 * The last picture stays on screen, moved and stretched to the current view, until the next one
 * is ready. At most one is being drawn at a time, and always of the latest state. */
#include "ui/figure-view.h"

#include "ui/background.h"
#include "ui/fact-card.h"
#include "ui/lasso.h"
#include "ui/widgets.h"

#include <math.h>

#define MOST_ZOOM 64.0
#define ZOOM_PER_NOTCH 1.25

enum { CARD_OFFSET = 18, SMALLEST_SIDE = 160 };

/* A point of the sheet is shown at point · zoom + (x, y). */
typedef struct {
    double zoom;
    double x;
    double y;
} Viewport;

typedef struct {
    AditFigure *figure;
    AditSheet sheet;
    Viewport viewport;
    int scale; /* device pixels for each of the widget's */
    AditLink link;
    AditRowSet *selected; /* or NULL */
} Picture;

struct _AditFigureView {
    GtkWidget parent;
    Picture wanted;
    Picture drawn; /* without a figure, a link or rows */
    GdkTexture *texture;
    gboolean is_drawing;
    gboolean is_stale;

    Viewport gesture_start;
    AditSelector *selector; /* or NULL */
    GArray *path;           /* of a lasso under way; or NULL */
    gboolean has_pointer;
    double pointer_x;
    double pointer_y;
    AditBox picked; /* on the sheet */
    AditFactCard *card;
};

G_DEFINE_FINAL_TYPE(AditFigureView, adit_figure_view, GTK_TYPE_WIDGET)

static void *draw_picture(void *data, AditMonitor *monitor, GError **error)
{
    const Picture *picture = data;
    const int width = (int)picture->sheet.width * picture->scale;
    const int height = (int)picture->sheet.height * picture->scale;
    const int stride = cairo_format_stride_for_width(CAIRO_FORMAT_ARGB32, width);
    const size_t size = (size_t)stride * (size_t)height;
    guchar *pixels = g_malloc0(size);
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_ARGB32, width, height, stride);
    cairo_t *cairo = cairo_create(surface);

    cairo_scale(cairo, picture->scale, picture->scale);
    cairo_translate(cairo, picture->viewport.x, picture->viewport.y);
    cairo_scale(cairo, picture->viewport.zoom, picture->viewport.zoom);
    adit_figure_draw(picture->figure, &picture->sheet, cairo);
    adit_marks_draw(picture->figure, &picture->sheet, &picture->link, picture->selected, cairo);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);

    g_autoptr(GBytes) bytes = g_bytes_new_take(pixels, size);
    return gdk_memory_texture_new(width, height, GDK_MEMORY_DEFAULT, bytes, (gsize)stride);
}

static void free_picture(void *data)
{
    g_autofree Picture *picture = data;

    adit_figure_unref(picture->figure);
    adit_link_clear(&picture->link);
    g_clear_pointer(&picture->selected, adit_row_set_unref);
}

static void redraw(AditFigureView *self);

static void adopt_texture(void *owner, void *data, void *texture, const GError *error)
{
    AditFigureView *self = owner;

    self->is_drawing = FALSE;
    self->drawn =
        (Picture){.sheet = ((Picture *)data)->sheet, .viewport = ((Picture *)data)->viewport};
    g_set_object(&self->texture, self->wanted.figure ? texture : NULL);
    gtk_widget_queue_draw(GTK_WIDGET(self));
    if (self->is_stale)
        redraw(self);
}

static void redraw(AditFigureView *self)
{
    static const AditWork work = {draw_picture, adopt_texture, free_picture, g_object_unref};
    Picture *wanted = &self->wanted;

    self->is_stale = TRUE;
    gtk_widget_queue_draw(GTK_WIDGET(self));
    if (self->is_drawing || !wanted->figure || wanted->sheet.width < 1 || wanted->sheet.height < 1)
        return;

    wanted->scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
    wanted->sheet.is_dark = adw_style_manager_get_dark(adw_style_manager_get_default());
    self->is_stale = FALSE;
    self->is_drawing = TRUE;
    const AditRowSet *selected = self->selector ? adit_selector_get_rows(self->selector) : NULL;
    const Picture picture = {adit_figure_ref(wanted->figure),
                             wanted->sheet,
                             wanted->viewport,
                             wanted->scale,
                             adit_link_copy(&wanted->link),
                             selected ? adit_row_set_ref(selected) : NULL};
    adit_background_start(self, &work, g_memdup2(&picture, sizeof picture));
}

static void update_pick(AditFigureView *self)
{
    const Picture *wanted = &self->wanted;
    const Viewport *viewport = &wanted->viewport;
    AditPick pick;
    gboolean is_picked = self->has_pointer && !self->path && wanted->figure &&
                         adit_figure_pick(wanted->figure, &wanted->sheet,
                                          (self->pointer_x - viewport->x) / viewport->zoom,
                                          (self->pointer_y - viewport->y) / viewport->zoom, &pick);

    if (is_picked) {
        g_autoptr(GPtrArray) facts = adit_figure_list_facts(wanted->figure, pick);
        adit_fact_card_show(self->card, facts);
        self->picked = adit_figure_locate(wanted->figure, &wanted->sheet, pick);
    }
    gtk_widget_set_visible(GTK_WIDGET(self->card), is_picked);
    gtk_widget_queue_allocate(GTK_WIDGET(self));
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

gboolean adit_figure_view_can_select(AditFigureView *self)
{
    return self->selector && self->wanted.figure &&
           adit_figure_has_rows(self->wanted.figure, &self->wanted.link);
}

static void set_viewport(AditFigureView *self, Viewport viewport)
{
    const AditSheet *sheet = &self->wanted.sheet;

    self->wanted.viewport =
        (Viewport){viewport.zoom, CLAMP(viewport.x, sheet->width * (1 - viewport.zoom), 0),
                   CLAMP(viewport.y, sheet->height * (1 - viewport.zoom), 0)};
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), adit_figure_view_can_select(self)
                                                          ? "crosshair"
                                                      : viewport.zoom > 1 ? "grab"
                                                                          : NULL);
    redraw(self);
}

static void zoom_about(AditFigureView *self, double factor, double x, double y)
{
    const Viewport from = self->wanted.viewport;
    const double zoom = CLAMP(from.zoom * factor, 1, MOST_ZOOM);

    set_viewport(self, (Viewport){zoom, x - (x - from.x) * zoom / from.zoom,
                                  y - (y - from.y) * zoom / from.zoom});
    update_pick(self);
}

void adit_figure_view_zoom(AditFigureView *self, double factor)
{
    zoom_about(self, factor, self->wanted.sheet.width / 2, self->wanted.sheet.height / 2);
}

static gboolean have_same_shape(const AditFigure *one, const AditFigure *other)
{
    return one && other && one->kind == ADIT_FIGURE_MAP && other->kind == ADIT_FIGURE_MAP &&
           one->map.panels->len == other->map.panels->len &&
           one->map.lattice.width == other->map.lattice.width &&
           one->map.lattice.height == other->map.lattice.height;
}

void adit_figure_view_follow(AditFigureView *self, AditSelector *selector)
{
    self->selector = g_object_ref(selector);
    g_signal_connect_object(selector, "changed", G_CALLBACK(redraw), self, G_CONNECT_SWAPPED);
}

void adit_figure_view_show(AditFigureView *self, const AditFigure *figure, const AditLink *link)
{
    g_autoptr(AditFigure) previous = self->wanted.figure;

    adit_link_clear(&self->wanted.link);
    self->wanted.link = link ? adit_link_copy(link) : (AditLink){0};

    self->wanted.figure = figure ? adit_figure_ref(figure) : NULL;
    if (figure)
        adit_widget_describe(self, figure->title, NULL);
    else
        g_clear_object(&self->texture);
    adit_figure_view_zoom(self, previous == figure || have_same_shape(previous, figure) ? 1 : 0);
}

static void on_motion(AditFigureView *self, double x, double y)
{
    if (self->has_pointer && x == self->pointer_x && y == self->pointer_y)
        return;
    self->has_pointer = TRUE;
    self->pointer_x = x;
    self->pointer_y = y;
    update_pick(self);
}

static void on_leave(AditFigureView *self)
{
    self->has_pointer = FALSE;
    update_pick(self);
}

static gboolean on_scroll(AditFigureView *self, double across, double down,
                          GtkEventControllerScroll *controller)
{
    const double pixels_per_notch = 30;
    gboolean is_wheel = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;

    zoom_about(self, pow(ZOOM_PER_NOTCH, -down / (is_wheel ? 1 : pixels_per_notch)),
               self->pointer_x, self->pointer_y);
    return TRUE;
}

static void on_gesture_begin(AditFigureView *self)
{
    self->gesture_start = self->wanted.viewport;
}

static void on_drag_begin(AditFigureView *self, double x, double y, GtkGestureSingle *drag)
{
    on_gesture_begin(self);
    g_clear_pointer(&self->path, g_array_unref);
    if (gtk_gesture_single_get_current_button(drag) != GDK_BUTTON_PRIMARY ||
        !adit_figure_view_can_select(self))
        return;
    self->path = g_array_new(FALSE, FALSE, sizeof(AditPoint));
    adit_points_add(self->path, x, y, 0);
    update_pick(self);
}

static void on_drag(AditFigureView *self, double across, double down)
{
    const Viewport start = self->gesture_start;

    if (!self->path) {
        set_viewport(self,
                     (Viewport){self->wanted.viewport.zoom, start.x + across, start.y + down});
        return;
    }

    const AditPoint first = g_array_index(self->path, AditPoint, 0);
    adit_points_add(self->path, first.x + across, first.y + down, 0);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_drag_end(AditFigureView *self, double across, double down, GtkEventController *drag)
{
    const Picture *wanted = &self->wanted;
    g_autoptr(GArray) path = g_steal_pointer(&self->path);

    update_pick(self);
    if (!path || !adit_figure_view_can_select(self))
        return;

    GArray *outline = adit_lasso_close(path);
    for (guint i = 0; i < outline->len; i++) {
        AditPoint *point = &g_array_index(outline, AditPoint, i);
        point->x = (point->x - wanted->viewport.x) / wanted->viewport.zoom;
        point->y = (point->y - wanted->viewport.y) / wanted->viewport.zoom;
    }
    adit_lasso_select(self->selector, wanted->figure, &wanted->sheet, &wanted->link, outline,
                      gtk_event_controller_get_current_event_state(drag));
}

static void on_pinch(AditFigureView *self, double scale)
{
    g_clear_pointer(&self->path, g_array_unref);
    zoom_about(self, self->gesture_start.zoom * scale / self->wanted.viewport.zoom, self->pointer_x,
               self->pointer_y);
}

/* Beside the pointer, on whichever side has room. */
static int place_card(double pointer, int size, int room)
{
    int after = (int)pointer + CARD_OFFSET;

    return MAX(after + size <= room ? after : (int)pointer - CARD_OFFSET - size, 0);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    AditFigureView *self = ADIT_FIGURE_VIEW(widget);
    AditSheet *sheet = &self->wanted.sheet;
    GtkRequisition card;

    if (sheet->width != width || sheet->height != height) {
        sheet->width = width;
        sheet->height = height;
        set_viewport(self, self->wanted.viewport);
    }
    gtk_widget_get_preferred_size(GTK_WIDGET(self->card), NULL, &card);
    gtk_widget_size_allocate(
        GTK_WIDGET(self->card),
        &(GtkAllocation){place_card(self->pointer_x, card.width, width),
                         MAX(MIN((int)self->pointer_y + CARD_OFFSET, height - card.height), 0),
                         card.width, card.height},
        -1);
}

static graphene_rect_t show_box(const Viewport *viewport, AditBox box)
{
    return GRAPHENE_RECT_INIT((float)(box.x * viewport->zoom + viewport->x),
                              (float)(box.y * viewport->zoom + viewport->y),
                              (float)(box.width * viewport->zoom),
                              (float)(box.height * viewport->zoom));
}

/* A white ring inside a black one shows on every colour. */
static void mark_pick(AditFigureView *self, GtkSnapshot *snapshot)
{
    graphene_rect_t rect = show_box(&self->wanted.viewport, self->picked);

    for (int ring = 0; ring < 2; ring++) {
        const GdkRGBA colour = {1.0f - (float)ring, 1.0f - (float)ring, 1.0f - (float)ring, 1};
        GskRoundedRect outline;
        graphene_rect_inset(&rect, -1.5f, -1.5f);
        gsk_rounded_rect_init_from_rect(&outline, &rect,
                                        self->wanted.figure->map.lattice.hexagonal ||
                                                self->wanted.figure->kind != ADIT_FIGURE_MAP
                                            ? rect.size.width / 2
                                            : 0);
        gtk_snapshot_append_border(snapshot, &outline, (float[]){1.5f, 1.5f, 1.5f, 1.5f},
                                   (GdkRGBA[]){colour, colour, colour, colour});
    }
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    AditFigureView *self = ADIT_FIGURE_VIEW(widget);
    const Viewport *drawn = &self->drawn.viewport;

    if (self->texture) {
        graphene_rect_t rect = show_box(&self->wanted.viewport,
                                        (AditBox){-drawn->x / drawn->zoom, -drawn->y / drawn->zoom,
                                                  self->drawn.sheet.width / drawn->zoom,
                                                  self->drawn.sheet.height / drawn->zoom});
        gtk_snapshot_append_texture(snapshot, self->texture, &rect);
    }
    if (self->path)
        adit_lasso_draw(self->path,
                        &GRAPHENE_RECT_INIT(0, 0, (float)self->wanted.sheet.width,
                                            (float)self->wanted.sheet.height),
                        snapshot);
    if (gtk_widget_get_visible(GTK_WIDGET(self->card))) {
        mark_pick(self, snapshot);
        gtk_widget_snapshot_child(widget, GTK_WIDGET(self->card), snapshot);
    }
}

static void dispose(GObject *object)
{
    AditFigureView *self = ADIT_FIGURE_VIEW(object);

    if (self->card)
        gtk_widget_unparent(GTK_WIDGET(g_steal_pointer(&self->card)));
    g_clear_pointer(&self->wanted.figure, adit_figure_unref);
    adit_link_clear(&self->wanted.link);
    g_clear_pointer(&self->path, g_array_unref);
    g_clear_object(&self->selector);
    g_clear_object(&self->texture);
    G_OBJECT_CLASS(adit_figure_view_parent_class)->dispose(object);
}

static void adit_figure_view_class_init(AditFigureViewClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
    GTK_WIDGET_CLASS(class)->snapshot = snapshot;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void listen(AditFigureView *self, void *controller, const char *first_signal,
                   GCallback first, const char *second_signal, GCallback second)
{
    g_signal_connect_swapped(controller, first_signal, first, self);
    if (second)
        g_signal_connect_swapped(controller, second_signal, second, self);
    gtk_widget_add_controller(GTK_WIDGET(self), controller);
}

static void adit_figure_view_init(AditFigureView *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    GtkGesture *drag = g_object_new(GTK_TYPE_GESTURE_DRAG, "button", 0, NULL);

    self->wanted.viewport.zoom = 1;
    self->card = g_object_new(ADIT_TYPE_FACT_CARD, NULL);
    gtk_widget_set_parent(GTK_WIDGET(self->card), widget);
    gtk_widget_set_overflow(widget, GTK_OVERFLOW_HIDDEN);
    gtk_widget_set_size_request(widget, SMALLEST_SIDE, SMALLEST_SIDE);

    listen(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion), "leave",
           G_CALLBACK(on_leave));
    listen(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL), "scroll",
           G_CALLBACK(on_scroll), NULL, NULL);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    listen(self, drag, "drag-begin", G_CALLBACK(on_drag_begin), "drag-update", G_CALLBACK(on_drag));
    listen(self, gtk_gesture_zoom_new(), "begin", G_CALLBACK(on_gesture_begin), "scale-changed",
           G_CALLBACK(on_pinch));
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(redraw), NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(redraw),
                            self, G_CONNECT_SWAPPED);
}
