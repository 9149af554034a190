/* A list of columns, each marked with its type, in which any number can be selected. */
#include "ui/column-list.h"

#include "engine/base/error.h"
#include "ui/column-row.h"
#include "ui/widgets.h"

typedef struct {
    GArray *lines;
    GStringChunk *texts;
} Lines;

struct _AditColumnList {
    AdwBin parent;
    Lines all;
    Lines next;
    GPtrArray *found;  /* the lines that match the search */
    GPtrArray *hidden; /* selected keys that are not among those; NULL if such are forgotten */
    GtkEditable *search;
    GtkListView *view;
    GtkSelectionModel *selection;
    GPtrArray *bound; /* the items that have a row */
    gboolean can_drag;
    gboolean is_updating;
};

G_DEFINE_FINAL_TYPE(AditColumnList, adit_column_list, ADW_TYPE_BIN)

static Lines make_lines(void)
{
    return (Lines){g_array_new(FALSE, FALSE, sizeof(AditColumnLine)), g_string_chunk_new(4096)};
}

static void clear_lines(Lines *lines)
{
    g_array_unref(lines->lines);
    g_string_chunk_free(lines->texts);
}

static const AditColumnLine *get_line(AditColumnList *self, guint position)
{
    return self->found->pdata[position];
}

void adit_column_list_add(AditColumnList *self, AditColumnLine line)
{
    const char **texts[] = {&line.key, &line.name, &line.detail, &line.note};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = *texts[i] ? g_string_chunk_insert(self->next.texts, *texts[i]) : NULL;
    g_array_append_val(self->next.lines, line);
}

void adit_column_list_add_column(AditColumnList *self, const AditColumn *column, const char *detail)
{
    const char *name = adit_column_get_name(column);
    const AditReadType type = !adit_column_get_levels(column) ? ADIT_READ_NUMERIC
                              : adit_column_get_role(column) == ADIT_ROLE_IDENTIFIER
                                  ? ADIT_READ_IDENTIFIER
                                  : ADIT_READ_CATEGORICAL;

    adit_column_list_add(self, (AditColumnLine){name, name, type, detail});
}

GPtrArray *adit_column_list_dup_selection(AditColumnList *self)
{
    g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(self->selection);
    GPtrArray *keys = g_ptr_array_new();

    for (guint i = 0; i < self->found->len; i++) {
        if (gtk_bitset_contains(selected, i))
            g_ptr_array_add(keys, (char *)get_line(self, i)->key);
    }
    if (self->hidden)
        g_ptr_array_extend(keys, self->hidden, NULL, NULL);
    return keys;
}

/* Returns the first position, or G_MAXUINT. */
static guint set_selection(AditColumnList *self, const GPtrArray *keys)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GtkBitset) selected = gtk_bitset_new_empty();
    g_autoptr(GtkBitset) all = gtk_bitset_new_range(0, self->found->len);

    for (guint i = 0; keys && i < keys->len; i++)
        g_hash_table_add(wanted, keys->pdata[i]);
    for (guint i = 0; keys && i < self->found->len; i++) {
        if (g_hash_table_remove(wanted, get_line(self, i)->key))
            gtk_bitset_add(selected, i);
    }
    if (self->hidden)
        g_ptr_array_set_size(self->hidden, 0);
    for (guint i = 0; self->hidden && keys && i < keys->len; i++) {
        if (g_hash_table_remove(wanted, keys->pdata[i]))
            g_ptr_array_add(self->hidden,
                            g_string_chunk_insert_const(self->all.texts, keys->pdata[i]));
    }
    self->is_updating = TRUE;
    gtk_selection_model_set_selection(self->selection, selected, all);
    self->is_updating = FALSE;
    return gtk_bitset_get_minimum(selected);
}

void adit_column_list_select(AditColumnList *self, const GPtrArray *keys)
{
    const guint first = set_selection(self, keys);

    if (first < self->found->len)
        gtk_widget_activate_action(GTK_WIDGET(self->view), "list.scroll-to-item", "u", first);
}

void adit_column_list_keep_hidden(AditColumnList *self)
{
    self->hidden = g_ptr_array_new();
}

GtkWidget *adit_column_list_make_select_all(AditColumnList *self)
{
    GtkWidget *button =
        adit_button_new(GTK_TYPE_BUTTON, _("Select All"), NULL,
                        _("Select every column that is listed (Ctrl+A in the list)"));

    g_signal_connect_object(button, "clicked", G_CALLBACK(gtk_selection_model_select_all),
                            self->selection, G_CONNECT_SWAPPED);
    return button;
}

static void on_selection_changed(AditColumnList *self)
{
    if (!self->is_updating)
        g_signal_emit_by_name(self, "selected");
}

static void fill_item(AditColumnList *self, GtkListItem *item)
{
    if (gtk_list_item_get_position(item) < self->found->len)
        adit_column_row_show(gtk_list_item_get_child(item),
                             get_line(self, gtk_list_item_get_position(item)));
}

static GPtrArray *find_lines(AditColumnList *self)
{
    g_autofree char *wanted =
        g_utf8_casefold(self->search ? gtk_editable_get_text(self->search) : "", -1);
    GPtrArray *found = g_ptr_array_new();

    for (guint i = 0; i < self->all.lines->len; i++) {
        AditColumnLine *line = &g_array_index(self->all.lines, AditColumnLine, i);
        g_autofree char *name = *wanted ? g_utf8_casefold(line->name, -1) : NULL;
        if (!name || strstr(name, wanted))
            g_ptr_array_add(found, line);
    }
    return found;
}

/* The model only counts the lines. Changing no more than its end keeps the place and the focus. */
static void refill(AditColumnList *self)
{
    GtkStringList *model =
        GTK_STRING_LIST(gtk_multi_selection_get_model(GTK_MULTI_SELECTION(self->selection)));
    g_autoptr(GPtrArray) selected = adit_column_list_dup_selection(self);
    const guint before = self->found->len;

    set_selection(self, NULL);
    g_ptr_array_unref(self->found);
    self->found = find_lines(self);

    const guint kept = MIN(before, self->found->len);
    g_autofree const char **added = g_new0(const char *, self->found->len - kept + 1);
    for (guint i = kept; i < self->found->len; i++)
        added[i - kept] = "";
    gtk_string_list_splice(model, kept, before - kept, added);
    set_selection(self, selected);
    for (guint i = 0; i < self->bound->len; i++)
        fill_item(self, self->bound->pdata[i]);
}

void adit_column_list_show(AditColumnList *self)
{
    Lines earlier = self->all;

    self->all = self->next;
    self->next = make_lines();
    refill(self);
    clear_lines(&earlier);
}

static void on_search(AditColumnList *self)
{
    refill(self);
    gtk_adjustment_set_value(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view)), 0);
    on_selection_changed(self);
}

static GdkContentProvider *prepare_drag(GtkDragSource *source, double x, double y,
                                        GtkListItem *item)
{
    GtkWidget *row = gtk_list_item_get_child(item);
    AditColumnList *self = ADIT_COLUMN_LIST(gtk_widget_get_ancestor(row, ADIT_TYPE_COLUMN_LIST));

    if (!gtk_list_item_get_selected(item))
        gtk_selection_model_select_item(self->selection, gtk_list_item_get_position(item), TRUE);
    return gdk_content_provider_new_typed(ADIT_TYPE_COLUMN_LIST, self);
}

static void begin_drag(AditColumnList *self, GdkDrag *drag)
{
    g_autoptr(GPtrArray) keys = adit_column_list_dup_selection(self);
    g_autofree char *count =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s column", "%s columns", keys->len),
                        adit_format_count(keys->len, ADIT_TEXT));

    gtk_drag_icon_set_child(GTK_DRAG_ICON(gtk_drag_icon_get_for_drag(drag)),
                            adit_label_new(keys->len == 1 ? keys->pdata[0] : count, "fact-card"));
}

static gboolean on_drop(AditColumnList *self)
{
    g_signal_emit_by_name(self, "dropped");
    return TRUE;
}

static void set_up_item(AditColumnList *self, GtkListItem *item)
{
    gtk_list_item_set_child(item, adit_column_row_new());
    if (!self->can_drag)
        return;

    GtkDragSource *source = gtk_drag_source_new();
    g_signal_connect(source, "prepare", G_CALLBACK(prepare_drag), item);
    g_signal_connect_swapped(source, "drag-begin", G_CALLBACK(begin_drag), self);
    gtk_widget_add_controller(gtk_list_item_get_child(item), GTK_EVENT_CONTROLLER(source));
}

static void bind_item(AditColumnList *self, GtkListItem *item)
{
    g_ptr_array_add(self->bound, item);
    fill_item(self, item);
}

static void emit_activated(AditColumnList *self)
{
    g_signal_emit_by_name(self, "activated");
}

static gboolean enter_from_search(AditColumnList *self, guint key)
{
    if ((key != GDK_KEY_Down && key != GDK_KEY_Return && key != GDK_KEY_KP_Enter) ||
        self->found->len == 0)
        return FALSE;
    for (guint i = 0; i < self->bound->len; i++) {
        if (gtk_list_item_get_position(self->bound->pdata[i]) == 0)
            gtk_widget_grab_focus(
                gtk_widget_get_parent(gtk_list_item_get_child(self->bound->pdata[i])));
    }
    gtk_selection_model_select_item(self->selection, 0, TRUE);
    return TRUE;
}

/* Tab would otherwise stop at every line. */
static gboolean leave_by_tab(GtkWidget *self, guint key, guint code, GdkModifierType state)
{
    if (key != GDK_KEY_Tab && key != GDK_KEY_ISO_Left_Tab)
        return FALSE;
    gtk_widget_set_can_focus(self, FALSE);
    g_signal_emit_by_name(gtk_widget_get_root(self), "move-focus",
                          state & GDK_SHIFT_MASK ? GTK_DIR_TAB_BACKWARD : GTK_DIR_TAB_FORWARD);
    gtk_widget_set_can_focus(self, TRUE);
    return TRUE;
}

static GtkEventController *catch_keys(void *widget)
{
    GtkEventController *keys = gtk_event_controller_key_new();

    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    gtk_widget_add_controller(widget, keys);
    return keys;
}

/* The entry takes Escape for itself. */
static void close_dialog(GtkWidget *search)
{
    gtk_widget_activate_action(search, "window.close", NULL);
}

GtkWidget *adit_column_search_new(void)
{
    GtkWidget *search = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _("Find columns"),
                                     "hexpand", TRUE, NULL);

    adit_widget_describe(search, _("Find columns"),
                         _("List only the columns with this in their names"));
    g_signal_connect(search, "stop-search", G_CALLBACK(close_dialog), NULL);
    g_object_set_data(G_OBJECT(search), "keys", catch_keys(search));
    return search;
}

AditColumnList *adit_column_list_new(const char *name, GtkWidget *search, gboolean can_drag)
{
    AditColumnList *self =
        g_object_new(ADIT_TYPE_COLUMN_LIST, "vexpand", TRUE, "hexpand", TRUE, NULL);

    self->search = search ? GTK_EDITABLE(search) : NULL;
    self->can_drag = can_drag;
    adit_widget_describe(self->view, name, NULL);
    g_signal_connect_swapped(catch_keys(self), "key-pressed", G_CALLBACK(leave_by_tab), self);
    if (search) {
        g_signal_connect_object(search, "changed", G_CALLBACK(on_search), self, G_CONNECT_SWAPPED);
        g_signal_connect_object(g_object_get_data(G_OBJECT(search), "keys"), "key-pressed",
                                G_CALLBACK(enter_from_search), self, G_CONNECT_SWAPPED);
    }
    if (can_drag) {
        GtkDropTarget *target = gtk_drop_target_new(ADIT_TYPE_COLUMN_LIST, GDK_ACTION_COPY);
        g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
        gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
    }
    return self;
}

static void dispose(GObject *object)
{
    ADIT_COLUMN_LIST(object)->is_updating = TRUE;
    G_OBJECT_CLASS(adit_column_list_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    AditColumnList *self = ADIT_COLUMN_LIST(object);

    clear_lines(&self->all);
    clear_lines(&self->next);
    g_ptr_array_unref(self->found);
    g_ptr_array_unref(self->bound);
    g_clear_pointer(&self->hidden, g_ptr_array_unref);
    G_OBJECT_CLASS(adit_column_list_parent_class)->finalize(object);
}

static void adit_column_list_class_init(AditColumnListClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    adit_signal_add(class, "selected");
    adit_signal_add(class, "activated");
    adit_signal_add(class, "dropped");
}

static void adit_column_list_init(AditColumnList *self)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();

    self->all = make_lines();
    self->next = make_lines();
    self->found = g_ptr_array_new();
    self->bound = g_ptr_array_new();
    self->selection =
        GTK_SELECTION_MODEL(gtk_multi_selection_new(G_LIST_MODEL(gtk_string_list_new(NULL))));
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_item), self);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_item), self);
    g_signal_connect_data(factory, "unbind", G_CALLBACK(g_ptr_array_remove_fast),
                          g_ptr_array_ref(self->bound),
                          (GClosureNotify)(GCallback)g_ptr_array_unref, G_CONNECT_SWAPPED);
    g_signal_connect_swapped(self->selection, "selection-changed", G_CALLBACK(on_selection_changed),
                             self);
    self->view = GTK_LIST_VIEW(gtk_list_view_new(self->selection, factory));
    g_signal_connect_swapped(self->view, "activate", G_CALLBACK(emit_activated), self);
    gtk_widget_add_css_class(GTK_WIDGET(self), "column-list");
    adw_bin_set_child(ADW_BIN(self),
                      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "has-frame", TRUE,
                                   "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
}
