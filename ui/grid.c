/* A scrollable view of a table: its adjustments, sorting, and moving the current cell. */
#include "ui/grid.h"

#include "engine/base/error.h"
#include "engine/data/order.h"
#include "ui/background.h"
#include "ui/grid-copy.h"
#include "ui/widgets.h"

#include <math.h>

enum { HADJUSTMENT = 1, VADJUSTMENT, HSCROLL_POLICY, VSCROLL_POLICY };
enum { ACROSS, DOWN };

struct _AditGrid {
    GtkWidget parent;
    AditGridLayout *layout; /* or NULL */
    GtkAdjustment *adjustments[2];
    size_t row;
    size_t column;
    size_t anchor[2]; /* the corner of the range that faces the current cell */
    AditMonitor *sorting;
    gboolean seeks_light; /* once it knows its size */
};

static void scrollable_init(GtkScrollableInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE(AditGrid, adit_grid, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, scrollable_init))

static gboolean get_border(GtkScrollable *scrollable, GtkBorder *border)
{
    const AditGridLayout *layout = ADIT_GRID(scrollable)->layout;

    if (layout)
        *border = (GtkBorder){.left = (gint16)layout->gutter, .top = (gint16)layout->row_height};
    return layout != NULL;
}

static void scrollable_init(GtkScrollableInterface *interface)
{
    interface->get_border = get_border;
}

static void configure(GtkAdjustment *adjustment, double extent, double page, double step)
{
    page = MAX(page, 1);
    gtk_adjustment_configure(adjustment, gtk_adjustment_get_value(adjustment), 0, MAX(extent, page),
                             step, page * 0.9, page);
}

static void scroll_to_light(const AditGridLayout *layout, GtkAdjustment *down)
{
    const size_t rows = adit_table_get_rows(layout->table);
    const size_t top = (size_t)(gtk_adjustment_get_value(down) / layout->row_height);
    size_t ahead = 0;

    while (ahead < rows && !adit_grid_layout_is_lit(layout, (top + ahead) % rows))
        ahead++;
    if (ahead < rows &&
        (double)(ahead + 1) * layout->row_height > gtk_adjustment_get_page_size(down))
        gtk_adjustment_set_value(down, ((double)((top + ahead) % rows) - 1) * layout->row_height);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    AditGrid *self = ADIT_GRID(widget);
    const AditGridLayout *layout = self->layout;

    if (!layout) {
        configure(self->adjustments[ACROSS], 0, 0, 0);
        configure(self->adjustments[DOWN], 0, 0, 0);
        return;
    }
    configure(self->adjustments[ACROSS], layout->edges[adit_table_get_column_count(layout->table)],
              width - layout->gutter, 3 * layout->row_height);
    configure(self->adjustments[DOWN],
              (double)adit_table_get_rows(layout->table) * layout->row_height,
              height - layout->row_height, layout->row_height);
    if (self->seeks_light)
        scroll_to_light(layout, self->adjustments[DOWN]);
    self->seeks_light = FALSE;
}

static AditGridRange get_range(AditGrid *self)
{
    return (AditGridRange){MIN(self->row, self->anchor[DOWN]), MAX(self->row, self->anchor[DOWN]),
                           MIN(self->column, self->anchor[ACROSS]),
                           MAX(self->column, self->anchor[ACROSS])};
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    AditGrid *self = ADIT_GRID(widget);
    GtkStyleContext *style = gtk_widget_get_style_context(widget);
    AditGridView view = {
        .left = gtk_adjustment_get_value(self->adjustments[ACROSS]),
        .top = gtk_adjustment_get_value(self->adjustments[DOWN]),
        .width = gtk_widget_get_width(widget),
        .height = gtk_widget_get_height(widget),
        .row = self->row,
        .column = self->column,
        .range = get_range(self),
        .has_focus = gtk_widget_has_focus(widget),
    };

    gtk_style_context_get_color(style, &view.ink);
    gtk_style_context_lookup_color(style, "accent_color", &view.accent);
    if (self->layout)
        adit_grid_layout_draw(self->layout, &view, snapshot);
}

static void move_to(AditGrid *self, double row, double column, gboolean extends)
{
    const AditGridLayout *layout = self->layout;

    self->row = (size_t)CLAMP(row, 0, (double)adit_table_get_rows(layout->table) - 1);
    self->column = (size_t)CLAMP(column, 0, (double)adit_table_get_column_count(layout->table) - 1);
    if (!extends) {
        self->anchor[DOWN] = self->row;
        self->anchor[ACROSS] = self->column;
    }
    gtk_adjustment_clamp_page(self->adjustments[ACROSS],
                              layout->edges[self->column] - layout->pinned,
                              layout->edges[self->column + 1]);
    gtk_adjustment_clamp_page(self->adjustments[DOWN], (double)self->row * layout->row_height,
                              (double)(self->row + 1) * layout->row_height);
    gtk_widget_queue_draw(GTK_WIDGET(self));
    g_signal_emit_by_name(self, "moved");
}

typedef struct {
    AditColumn *column;
    size_t index;
    gboolean is_falling;
} Sorting;

static void *sort_rows(void *data, AditMonitor *monitor, GError **error)
{
    const Sorting *sorting = data;

    return adit_column_sort_rows(sorting->column, sorting->is_falling, error);
}

static void adopt_order(void *owner, void *data, void *order, const GError *error)
{
    AditGrid *self = owner;
    const Sorting *sorting = data;

    g_clear_pointer(&self->layout->order, g_bytes_unref);
    self->layout->order = order ? g_bytes_ref(order) : NULL;
    self->layout->sorted_column = sorting->index;
    self->layout->is_falling = sorting->is_falling;
    gtk_widget_set_cursor(owner, NULL);
    move_to(self, 0, (double)sorting->index, FALSE);
}

static void free_sorting(void *sorting)
{
    adit_column_unref(((Sorting *)sorting)->column);
    g_free(sorting);
}

/* Rising, then falling, then as the table has it. */
static void sort_by(AditGrid *self, size_t index)
{
    static const AditWork work = {sort_rows, adopt_order, free_sorting,
                                  (GDestroyNotify)g_bytes_unref};
    const AditGridLayout *layout = self->layout;
    Sorting sorting = {NULL, index, layout->order && layout->sorted_column == index};

    if (sorting.is_falling && layout->is_falling) {
        adit_background_drop(&self->sorting);
        adopt_order(self, &sorting, NULL, NULL);
        return;
    }
    sorting.column = adit_column_ref(adit_table_get_column(layout->table, index));
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "progress");
    adit_background_replace(self, &self->sorting, &work, g_memdup2(&sorting, sizeof sorting));
}

static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean by_key, GtkTooltip *tooltip)
{
    const AditGridLayout *layout = ADIT_GRID(widget)->layout;

    gtk_tooltip_set_text(tooltip, _("Click a heading to sort by its column (S)"));
    return layout && y < layout->row_height;
}

static size_t find_column(AditGrid *self, double x)
{
    const AditGridLayout *layout = self->layout;

    if (layout->pinned > 0 && x < layout->gutter + layout->pinned)
        return 0;
    return adit_grid_layout_find_column(
        layout, x - layout->gutter + gtk_adjustment_get_value(self->adjustments[ACROSS]));
}

static void move_to_point(AditGrid *self, double x, double y, gboolean extends)
{
    move_to(self,
            (y + gtk_adjustment_get_value(self->adjustments[DOWN])) / self->layout->row_height - 1,
            (double)find_column(self, x), extends);
}

static void on_pressed(GtkEventController *drag, double x, double y, AditGrid *self)
{
    if (!self->layout)
        return;
    gtk_widget_grab_focus(GTK_WIDGET(self));
    if (y >= self->layout->row_height)
        move_to_point(self, MAX(x, self->layout->gutter), y,
                      (gtk_event_controller_get_current_event_state(drag) & GDK_SHIFT_MASK) != 0 &&
                          !self->layout->style.is_report && x >= self->layout->gutter);
    else if (x >= self->layout->gutter)
        sort_by(self, find_column(self, x));
}

static void on_dragged(GtkGestureDrag *drag, double across, double down, AditGrid *self)
{
    double x = 0;
    double y = 0;

    if (self->layout && gtk_gesture_drag_get_start_point(drag, &x, &y) &&
        y >= self->layout->row_height)
        move_to_point(self, MAX(x, self->layout->gutter) + across, y + down, TRUE);
}

static void on_released(GtkEventController *drag, double across, double down, AditGrid *self)
{
    double x = 0;
    double y = 0;

    if (self->layout && gtk_gesture_drag_get_start_point(GTK_GESTURE_DRAG(drag), &x, &y) &&
        y >= self->layout->row_height &&
        (self->layout->style.is_report || x < self->layout->gutter))
        g_signal_emit_by_name(self, "picked", gtk_event_controller_get_current_event_state(drag));
}

static gboolean on_key(AditGrid *self, guint key, guint code, GdkModifierType state)
{
    if (!self->layout)
        return FALSE;

    const gboolean with_control = (state & GDK_CONTROL_MASK) != 0;
    const double step = with_control ? G_MAXINT32 : 1;
    const double page =
        floor(gtk_adjustment_get_page_size(self->adjustments[DOWN]) / self->layout->row_height);
    const double corner = with_control ? G_MAXINT32 : 0;
    const struct {
        guint key;
        double down;
        double across;
    } moves[] = {
        {GDK_KEY_Up, -step, 0},
        {GDK_KEY_Down, step, 0},
        {GDK_KEY_Left, 0, -step},
        {GDK_KEY_Right, 0, step},
        {GDK_KEY_Page_Up, -page, 0},
        {GDK_KEY_Page_Down, page, 0},
        {GDK_KEY_Home, -corner, -G_MAXINT32},
        {GDK_KEY_End, corner, G_MAXINT32},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
        if (moves[i].key == key) {
            move_to(self, (double)self->row + moves[i].down, (double)self->column + moves[i].across,
                    (state & GDK_SHIFT_MASK) != 0);
            return TRUE;
        }
    }
    if (key == GDK_KEY_space) {
        g_signal_emit_by_name(self, "picked", state);
        return TRUE;
    }
    if (key == GDK_KEY_s && !(state & (GDK_CONTROL_MASK | GDK_ALT_MASK))) {
        sort_by(self, self->column);
        return TRUE;
    }
    if (with_control && key == GDK_KEY_a) {
        move_to(self, G_MAXINT32, G_MAXINT32, FALSE);
        move_to(self, 0, 0, TRUE);
    } else if (with_control && key == GDK_KEY_c) {
        adit_grid_copy(GTK_WIDGET(self), self->layout, get_range(self));
    }
    return with_control && (key == GDK_KEY_a || key == GDK_KEY_c);
}

size_t adit_grid_get_row(AditGrid *self)
{
    return adit_grid_layout_get_row(self->layout, self->row);
}

size_t adit_grid_get_column(AditGrid *self)
{
    return self->column;
}

GArray *adit_grid_dup_range(AditGrid *self, size_t *left, size_t *right)
{
    const AditGridRange range = get_range(self);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));

    g_array_set_size(rows, (guint)(range.bottom - range.top + 1));
    for (guint i = 0; i < rows->len; i++)
        g_array_index(rows, uint32_t, i) =
            (uint32_t)adit_grid_layout_get_row(self->layout, range.top + i);
    *left = range.left;
    *right = range.right;
    return rows;
}

void adit_grid_light(AditGrid *self, const AditRowSet *set, const AditColumn *numbers)
{
    AditGridLayout *layout = self->layout;

    if (!layout)
        return;
    g_clear_pointer(&layout->lit, adit_row_set_unref);
    g_clear_pointer(&layout->lit_numbers, adit_column_unref);
    layout->lit = set ? adit_row_set_ref(set) : NULL;
    layout->lit_numbers = numbers ? adit_column_ref(numbers) : NULL;
    self->seeks_light = set && !gtk_widget_has_focus(GTK_WIDGET(self));
    if (self->seeks_light)
        gtk_widget_queue_resize(GTK_WIDGET(self));
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void adit_grid_show_column(AditGrid *self, size_t column)
{
    if (self->layout && column != self->column)
        move_to(self, (double)self->row, (double)column, FALSE);
}

char *adit_grid_describe_cell(AditGrid *self)
{
    if (!self->layout)
        return g_strdup("");

    const AditGridRange range = get_range(self);
    const AditColumn *column = adit_table_get_column(self->layout->table, self->column);
    if (range.top < range.bottom || range.left < range.right)
        return g_strdup_printf(_("%s × %s cells are selected. Ctrl+C copies them."),
                               adit_format_count(range.bottom - range.top + 1, ADIT_TEXT),
                               adit_format_count(range.right - range.left + 1, ADIT_TEXT));
    return g_strdup_printf(
        self->layout->style.is_report                         ? _("Row %s, %s: %s")
        : adit_column_get_type(column) == ADIT_COLUMN_NUMERIC ? _("Row %s, %s (numeric): %s")
                                                              : _("Row %s, %s (categorical): %s"),
        adit_format_count(adit_grid_layout_number_row(self->layout, self->row), ADIT_TEXT),
        adit_column_get_name(column),
        adit_column_format_whole(column, adit_grid_get_row(self), ADIT_TEXT));
}

const AditTable *adit_grid_get_table(AditGrid *self)
{
    return self->layout ? self->layout->table : NULL;
}

GBytes *adit_grid_get_order(AditGrid *self)
{
    return self->layout ? self->layout->order : NULL;
}

void adit_grid_set_table(AditGrid *self, const AditTable *table, AditGridStyle style)
{
    const AditTable *earlier = adit_grid_get_table(self);
    const gboolean stays =
        table && earlier && adit_table_get_rows(table) == adit_table_get_rows(earlier) &&
        adit_table_get_column_count(table) == adit_table_get_column_count(earlier);

    adit_background_drop(&self->sorting);
    gtk_widget_set_cursor(GTK_WIDGET(self), NULL);
    g_clear_pointer(&self->layout, adit_grid_layout_free);
    if (table) {
        self->layout = adit_grid_layout_new(table, style, GTK_WIDGET(self));
        move_to(self, stays ? (double)self->row : 0, stays ? (double)self->column : 0, FALSE);
    }
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

static void set_adjustment(AditGrid *self, size_t axis, GtkAdjustment *adjustment)
{
    if (self->adjustments[axis])
        g_signal_handlers_disconnect_by_data(self->adjustments[axis], self);
    g_clear_object(&self->adjustments[axis]);
    self->adjustments[axis] =
        g_object_ref_sink(adjustment ? adjustment : gtk_adjustment_new(0, 0, 0, 0, 0, 0));
    g_signal_connect_object(self->adjustments[axis], "value-changed",
                            G_CALLBACK(gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    if (id == HADJUSTMENT || id == VADJUSTMENT)
        set_adjustment(ADIT_GRID(object), id - HADJUSTMENT, g_value_get_object(value));
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    if (id == HADJUSTMENT || id == VADJUSTMENT)
        g_value_set_object(value, ADIT_GRID(object)->adjustments[id - HADJUSTMENT]);
    else
        g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void finalize(GObject *object)
{
    AditGrid *self = ADIT_GRID(object);

    g_clear_pointer(&self->layout, adit_grid_layout_free);
    adit_background_drop(&self->sorting);
    g_clear_object(&self->adjustments[ACROSS]);
    g_clear_object(&self->adjustments[DOWN]);
    G_OBJECT_CLASS(adit_grid_parent_class)->finalize(object);
}

static void adit_grid_class_init(AditGridClass *class)
{
    GObjectClass *object = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

    object->set_property = set_property;
    object->get_property = get_property;
    object->finalize = finalize;
    widget->size_allocate = size_allocate;
    widget->snapshot = snapshot;
    widget->query_tooltip = query_tooltip;
    g_object_class_override_property(object, HADJUSTMENT, "hadjustment");
    g_object_class_override_property(object, VADJUSTMENT, "vadjustment");
    g_object_class_override_property(object, HSCROLL_POLICY, "hscroll-policy");
    g_object_class_override_property(object, VSCROLL_POLICY, "vscroll-policy");
    adit_signal_add(class, "moved");
    g_signal_new("picked", ADIT_TYPE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 GDK_TYPE_MODIFIER_TYPE);
    gtk_widget_class_set_accessible_role(widget, GTK_ACCESSIBLE_ROLE_GRID);
}

static void adit_grid_init(AditGrid *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    GtkGesture *drag = gtk_gesture_drag_new();
    GtkEventController *keys = gtk_event_controller_key_new();

    g_signal_connect(drag, "drag-begin", G_CALLBACK(on_pressed), self);
    g_signal_connect(drag, "drag-update", G_CALLBACK(on_dragged), self);
    g_signal_connect(drag, "drag-end", G_CALLBACK(on_released), self);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
    g_signal_connect(self, "notify::has-focus", G_CALLBACK(gtk_widget_queue_draw), NULL);
    /* Its scroll bars ask for a resize as they appear. When a stack turns to its page, GTK 4.8 lays
     * out that stack alone, and would then draw nothing around it. */
    g_signal_connect(self, "map", G_CALLBACK(gtk_widget_queue_resize), NULL);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(drag));
    gtk_widget_add_controller(widget, keys);
    gtk_widget_set_focusable(widget, TRUE);
    gtk_widget_set_has_tooltip(widget, TRUE);
    gtk_widget_set_overflow(widget, GTK_OVERFLOW_HIDDEN);
    gtk_widget_add_css_class(widget, "view");
    gtk_widget_add_css_class(widget, "numeric");
}
