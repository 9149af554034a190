/* The names, types and roles of a file's columns. Every choice is kept under the name in the file.
 */
#include "ui/column-editor.h"

#include "engine/base/error.h"
#include "ui/column-row.h"
#include "ui/field.h"
#include "ui/widgets.h"

enum { TYPES = ADIT_READ_TYPES - 1, ROLES = ADIT_ROLE_UNUSED };

/* In the order of AditReadType and of AditRole, after the automatic one. */
static const char *const type_labels[TYPES + 1] = {N_("Numeric"), N_("Categorical"),
                                                   N_("Identifier"), N_("Skip")};
static const char *const role_labels[ROLES + 1] = {N_("Input"), N_("Class"), N_("Unused")};

struct _AditColumnEditor {
    GtkBox parent;
    AditJob *options;
    AditRoles *roles;
    AditDataset *preview;
    AditTable *cast;     /* the preview's table, with every role settled */
    GHashTable *by_name; /* of the preview's AditFileColumn */
    gboolean is_updating;

    AditColumnList *list;
    GtkWidget *heading;
    GtkWidget *controls;
    GtkWidget *name;
    GtkWidget *types[TYPES];
    GtkWidget *role_buttons[ROLES];
    GtkWidget *role_row;
    GtkWidget *note;
};

G_DEFINE_FINAL_TYPE(AditColumnEditor, adit_column_editor, GTK_TYPE_BOX)

static AditRoles *translate(AditRoles *roles, const AditDataset *dataset, gboolean to_file_names)
{
    const GArray *columns = dataset->origin->columns;
    AditRoles *result = adit_roles_dup(roles);

    for (guint i = 0; i < columns->len; i++) {
        const AditFileColumn *column = &g_array_index(columns, AditFileColumn, i);
        if (column->type != ADIT_READ_NOT)
            g_hash_table_insert(
                result, g_strdup(to_file_names ? column->file_name : column->name),
                g_hash_table_lookup(roles, to_file_names ? column->name : column->file_name));
    }
    return result;
}

void adit_column_editor_set_roles(AditColumnEditor *self, AditRoles *roles,
                                  const AditDataset *dataset)
{
    g_hash_table_unref(self->roles);
    self->roles = translate(roles, dataset, TRUE);
}

AditRoles *adit_column_editor_dup_roles(AditColumnEditor *self, const AditDataset *dataset)
{
    return translate(self->roles, dataset, FALSE);
}

/* NULL if it is skipped. */
static const AditColumn *find_cast(AditColumnEditor *self, const AditFileColumn *column)
{
    return column->type == ADIT_READ_NOT ? NULL : adit_table_find(self->cast, column->name, NULL);
}

static AditRole get_role(AditColumnEditor *self, const AditFileColumn *column)
{
    const AditColumn *cast = find_cast(self, column);

    return cast ? MIN(adit_column_get_role(cast), ADIT_ROLE_UNUSED) : ADIT_ROLE_UNUSED;
}

/* NULL unless exactly one is selected. */
static const AditFileColumn *get_single(AditColumnEditor *self)
{
    g_autoptr(GPtrArray) keys = adit_column_list_dup_selection(self->list);

    return keys->len == 1 ? g_hash_table_lookup(self->by_name, keys->pdata[0]) : NULL;
}

/* A button is pressed if all the selected columns agree on it. */
static void show_choices(AditColumnEditor *self)
{
    g_autoptr(GPtrArray) keys = adit_column_list_dup_selection(self->list);
    const AditFileColumn *single = get_single(self);
    g_autofree char *count =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s column", "%s columns", keys->len),
                        adit_format_count(keys->len, ADIT_TEXT));
    unsigned types = 0;
    unsigned roles = 0;

    for (guint i = 0; i < keys->len; i++) {
        const AditFileColumn *column = g_hash_table_lookup(self->by_name, keys->pdata[i]);
        types |= 1U << (column->type - 1);
        roles |= 1U << (get_role(self, column) - 1);
    }
    for (size_t i = 0; i < TYPES; i++)
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->types[i]), types == 1U << i);
    for (size_t i = 0; i < ROLES; i++)
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->role_buttons[i]), roles == 1U << i);
    gtk_widget_set_sensitive(self->role_buttons[ADIT_ROLE_CLASS - 1], single != NULL);
    gtk_widget_set_sensitive(self->role_row, types != 1U << (ADIT_READ_NOT - 1));
    gtk_widget_set_sensitive(self->name, single != NULL);
    gtk_widget_set_sensitive(self->controls, keys->len > 0);
    gtk_label_set_text(GTK_LABEL(self->heading), single ? single->file_name
                                                 : keys->len > 0
                                                     ? count
                                                     : _("Select columns to change them"));

    g_autofree char *note = adit_message_without_flags(single && single->note ? single->note : "");
    gtk_label_set_text(GTK_LABEL(self->note), note);
}

/* From the options, for the preview lacks a name that has made it fail. */
static const char *find_name(AditColumnEditor *self, const AditFileColumn *column)
{
    JsonArray *items = adit_job_get_names(self->options, "rename");
    g_autofree char *prefix = g_strconcat(column->file_name, "=", NULL);

    for (guint i = 0; items && i < json_array_get_length(items); i++) {
        if (g_str_has_prefix(json_array_get_string_element(items, i), prefix))
            return json_array_get_string_element(items, i) + strlen(prefix);
    }
    return column->file_name;
}

static void on_selected(AditColumnEditor *self)
{
    self->is_updating = TRUE;
    gtk_editable_set_text(GTK_EDITABLE(self->name),
                          get_single(self) ? find_name(self, get_single(self)) : "");
    self->is_updating = FALSE;
    show_choices(self);
    g_signal_emit_by_name(self, "selected");
}

static void list_columns(AditColumnEditor *self)
{
    const GArray *columns = self->preview->origin->columns;
    g_autoptr(AditRoles) roles = adit_column_editor_dup_roles(self, self->preview);
    g_autoptr(AditTable) cast = adit_roles_apply(roles, self->preview->table);

    g_clear_pointer(&self->cast, adit_table_unref);
    self->cast = adit_roles_settle(cast);
    g_hash_table_remove_all(self->by_name);
    for (guint i = 0; i < columns->len; i++) {
        AditFileColumn *column = &g_array_index(columns, AditFileColumn, i);
        const AditRole role = get_role(self, column);
        const gboolean shows_role =
            gtk_widget_get_visible(self->role_row) && role != ADIT_ROLE_UNUSED;

        g_hash_table_insert(self->by_name, column->file_name, column);
        adit_column_list_add(self->list,
                             (AditColumnLine){column->file_name, column->name, column->type,
                                              shows_role ? _(role_labels[role - 1]) : NULL,
                                              column->note});
    }
    adit_column_list_show(self->list);
    show_choices(self);
}

void adit_column_editor_show(AditColumnEditor *self, const AditDataset *preview)
{
    G_GNUC_UNUSED g_autoptr(AditDataset) earlier =
        self->preview; /* outlasts the lines that point into it */

    self->preview = adit_dataset_ref(preview);
    list_columns(self);
    if (!gtk_widget_has_focus(GTK_WIDGET(gtk_editable_get_delegate(GTK_EDITABLE(self->name)))))
        on_selected(self);
}

/* A list of the options, without the items that `is_dropped` picks. */
static GString *filter_list(AditColumnEditor *self, const char *key, GEqualFunc is_dropped,
                            const void *data)
{
    JsonArray *items = adit_job_get_names(self->options, key);
    GString *list = g_string_new(NULL);

    for (guint i = 0; items && i < json_array_get_length(items); i++) {
        if (!is_dropped(json_array_get_string_element(items, i), data))
            adit_list_append(list, json_array_get_string_element(items, i));
    }
    return list;
}

static gboolean is_in_set(const void *item, const void *set)
{
    return g_hash_table_contains((GHashTable *)set, item);
}

static void on_renamed(AditColumnEditor *self)
{
    if (self->is_updating || !get_single(self))
        return;

    const char *file_name = get_single(self)->file_name;
    g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->name))));
    g_autofree char *prefix = g_strconcat(file_name, "=", NULL);
    g_autofree char *item = g_strconcat(prefix, name, NULL);
    g_autoptr(GString) list = filter_list(self, "rename", (GEqualFunc)g_str_has_prefix, prefix);

    if (*name && !g_str_equal(name, file_name))
        adit_list_append(list, item);
    adit_job_set(self->options, "rename", list->len > 0 ? list->str : NULL, NULL);
    g_signal_emit_by_name(self, "changed");
}

static unsigned find_button(GtkWidget *const *buttons, const GtkWidget *button)
{
    unsigned place = 0;

    while (buttons[place] != button)
        place++;
    return place + 1;
}

/* The role of a column is guessed again once its type has changed, unless it is the class. */
static void on_type_clicked(AditColumnEditor *self, GtkWidget *button)
{
    const AditReadType chosen = find_button(self->types, button);
    g_autoptr(GPtrArray) keys = adit_column_list_dup_selection(self->list);
    g_autoptr(GHashTable) selected = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < keys->len; i++) {
        g_hash_table_add(selected, keys->pdata[i]);
        if (chosen >= ADIT_READ_IDENTIFIER ||
            adit_roles_get(self->roles, keys->pdata[i]) != ADIT_ROLE_CLASS)
            g_hash_table_remove(self->roles, keys->pdata[i]);
    }
    for (AditReadType type = ADIT_READ_NUMERIC; type < ADIT_READ_TYPES; type++) {
        g_autoptr(GString) list =
            filter_list(self, adit_import_type_keys[type], is_in_set, selected);
        for (guint i = 0; type == chosen && i < keys->len; i++)
            adit_list_append(list, keys->pdata[i]);
        adit_job_set(self->options, adit_import_type_keys[type], list->len > 0 ? list->str : NULL,
                     NULL);
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->types[type - 1]), type == chosen);
    }
    g_signal_emit_by_name(self, "changed");
}

/* The guesses on show become choices, so that one change does not move the others. */
static void on_role_clicked(AditColumnEditor *self, GtkWidget *button)
{
    const GArray *columns = self->preview->origin->columns;
    g_autoptr(GPtrArray) keys = adit_column_list_dup_selection(self->list);

    for (guint i = 0; i < columns->len; i++) {
        const AditFileColumn *column = &g_array_index(columns, AditFileColumn, i);
        if (find_cast(self, column))
            adit_roles_keep(self->roles, column->file_name, find_cast(self, column));
    }
    for (guint i = 0; i < keys->len; i++)
        adit_roles_set(self->roles, keys->pdata[i], find_button(self->role_buttons, button));
    list_columns(self);
}

void adit_column_editor_reset(AditColumnEditor *self)
{
    g_hash_table_remove_all(self->roles);
    adit_job_set(self->options, "rename", NULL, NULL);
    for (AditReadType type = ADIT_READ_NUMERIC; type < ADIT_READ_TYPES; type++)
        adit_job_set(self->options, adit_import_type_keys[type], NULL, NULL);
}

size_t adit_column_editor_get_selected(AditColumnEditor *self)
{
    const AditColumn *column = get_single(self) ? find_cast(self, get_single(self)) : NULL;

    for (size_t i = 0; column && i < adit_table_get_column_count(self->cast); i++) {
        if (adit_table_get_column(self->cast, i) == column)
            return i;
    }
    return SIZE_MAX;
}

void adit_column_editor_select(AditColumnEditor *self, size_t index)
{
    const GArray *columns = self->preview->origin->columns;
    g_autoptr(GPtrArray) keys = g_ptr_array_new();

    for (guint i = 0; i < columns->len; i++) {
        const AditFileColumn *column = &g_array_index(columns, AditFileColumn, i);
        if (find_cast(self, column) == adit_table_get_column(self->cast, index))
            g_ptr_array_add(keys, column->file_name);
    }
    adit_column_list_select(self->list, keys);
    on_selected(self);
}

static GtkWidget *make_controls(AditColumnEditor *self)
{
    g_autoptr(GtkSizeGroup) labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);

    self->name = g_object_new(GTK_TYPE_ENTRY, NULL);
    g_signal_connect_swapped(self->name, "changed", G_CALLBACK(on_renamed), self);
    self->role_row = adit_field_wrap(
        _("Role"), _("What the methods do with the selected columns"),
        adit_toggles_new(role_labels, self->role_buttons, G_CALLBACK(on_role_clicked), self),
        labels);
    return adit_stack_new(
        6,
        adit_field_wrap(_("Name"), _("What the selected column is called in Adit"), self->name,
                        labels),
        adit_field_wrap(
            _("Type"),
            _("How the selected columns are read. In a numeric column, a cell that is no number is "
              "missing."),
            adit_toggles_new(type_labels, self->types, G_CALLBACK(on_type_clicked), self), labels),
        self->role_row);
}

AditColumnEditor *adit_column_editor_new(AditJob *options, gboolean has_roles)
{
    AditColumnEditor *self =
        g_object_new(ADIT_TYPE_COLUMN_EDITOR, "spacing", 14, "vexpand", FALSE, NULL);
    GtkWidget *search = adit_column_search_new();

    self->options = options;
    self->list = adit_column_list_new(_("Columns"), search, FALSE);
    self->heading = adit_line_new(NULL, "heading");
    self->controls = make_controls(self);
    self->note = adit_paragraph_new(NULL, "warning");
    g_object_set(self->note, "lines", 4, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    g_object_set(self->heading, "max-width-chars", 1, "height-request", 30, NULL);
    gtk_widget_set_visible(self->role_row, has_roles);
    g_signal_connect_swapped(self->list, "selected", G_CALLBACK(on_selected), self);

    GtkWidget *left =
        adit_stack_new(6, adit_row_new(6, search, adit_column_list_make_select_all(self->list)),
                       self->list, adit_column_legend_new());
    GtkWidget *right = adit_stack_new(6, self->heading, self->controls, self->note);
    g_object_set(left, "hexpand", TRUE, "height-request", 230, NULL);
    g_object_set(right, "hexpand", FALSE, NULL);
    gtk_box_append(GTK_BOX(self), left);
    gtk_box_append(GTK_BOX(self), right);
    on_selected(self);
    return self;
}

static void dispose(GObject *object)
{
    ADIT_COLUMN_EDITOR(object)->is_updating = TRUE;
    G_OBJECT_CLASS(adit_column_editor_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    AditColumnEditor *self = ADIT_COLUMN_EDITOR(object);

    g_hash_table_unref(self->roles);
    g_hash_table_unref(self->by_name);
    g_clear_pointer(&self->preview, adit_dataset_unref);
    g_clear_pointer(&self->cast, adit_table_unref);
    G_OBJECT_CLASS(adit_column_editor_parent_class)->finalize(object);
}

static void adit_column_editor_class_init(AditColumnEditorClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    adit_signal_add(class, "changed");
    adit_signal_add(class, "selected");
}

static void adit_column_editor_init(AditColumnEditor *self)
{
    self->roles = adit_roles_new();
    self->by_name = g_hash_table_new(g_str_hash, g_str_equal);
}
