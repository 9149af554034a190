/* The controls for a table's class and inputs. */
#include "ui/variables.h"

#include "engine/base/error.h"
#include "engine/data/roles.h"
#include "ui/field.h"
#include "ui/widgets.h"

struct _AditVariables {
    GtkBox parent;
    AditTable *table;
    GHashTable *ignored; /* columns */
    gboolean takes_categories;
    GtkWidget *target;
    GtkWidget *inputs;
    GtkLabel *count;
    GtkEditable *search;
    GtkListView *list;
};

G_DEFINE_FINAL_TYPE(AditVariables, adit_variables, GTK_TYPE_BOX)

const AditColumn *adit_variables_get_target(AditVariables *self)
{
    guint position = gtk_drop_down_get_selected(GTK_DROP_DOWN(self->target));

    if (!self->table || position == 0 || position > adit_table_get_column_count(self->table))
        return NULL;
    return adit_table_get_column(self->table, position - 1);
}

/* The columns that could be inputs, or only those whose names match the search. */
static GPtrArray *list_candidates(AditVariables *self, gboolean only_found)
{
    g_autofree char *wanted = g_utf8_casefold(gtk_editable_get_text(self->search), -1);
    const AditColumn *target = adit_variables_get_target(self);
    GPtrArray *columns = g_ptr_array_new();

    for (size_t i = 0; i < adit_table_get_column_count(self->table); i++) {
        const AditColumn *column = adit_table_get_column(self->table, i);
        g_autofree char *name =
            only_found ? g_utf8_casefold(adit_column_get_name(column), -1) : NULL;
        if ((self->takes_categories || adit_column_get_type(column) == ADIT_COLUMN_NUMERIC) &&
            column != target && (!name || strstr(name, wanted)))
            g_ptr_array_add(columns, (gpointer)column);
    }
    return columns;
}

static GPtrArray *list_used(AditVariables *self, const GPtrArray *candidates)
{
    GPtrArray *used = g_ptr_array_new();

    for (guint i = 0; i < candidates->len; i++) {
        if (!g_hash_table_contains(self->ignored, candidates->pdata[i]))
            g_ptr_array_add(used, candidates->pdata[i]);
    }
    return used;
}

static void show_count(AditVariables *self)
{
    g_autoptr(GPtrArray) candidates = list_candidates(self, FALSE);
    g_autoptr(GPtrArray) used = list_used(self, candidates);
    g_autofree char *text = g_strdup_printf(_("%s of %s"), adit_format_count(used->len, ADIT_TEXT),
                                            adit_format_count(candidates->len, ADIT_TEXT));

    gtk_label_set_text(self->count, text);
}

static void refill_list(AditVariables *self)
{
    g_autoptr(GPtrArray) found = list_candidates(self, TRUE);
    GtkStringList *names = gtk_string_list_new(NULL);

    for (guint i = 0; i < found->len; i++)
        gtk_string_list_append(names, adit_column_get_name(found->pdata[i]));

    g_autoptr(GtkNoSelection) model = gtk_no_selection_new(G_LIST_MODEL(names));
    gtk_list_view_set_model(self->list, GTK_SELECTION_MODEL(model));
    show_count(self);
}

static void set_used(AditVariables *self, const AditColumn *column, gboolean is_used)
{
    if (is_used)
        g_hash_table_remove(self->ignored, column);
    else
        g_hash_table_add(self->ignored, (gpointer)column);
}

static void set_found_used(AditVariables *self, gboolean is_used)
{
    g_autoptr(GPtrArray) found = list_candidates(self, TRUE);

    for (guint i = 0; i < found->len; i++)
        set_used(self, found->pdata[i], is_used);
    refill_list(self);
}

static void use_all(AditVariables *self)
{
    set_found_used(self, TRUE);
}

static void use_none(AditVariables *self)
{
    set_found_used(self, FALSE);
}

static void on_toggled(GtkCheckButton *check, AditVariables *self)
{
    const char *name = gtk_label_get_text(GTK_LABEL(gtk_check_button_get_child(check)));

    set_used(self, adit_table_find(self->table, name, NULL), gtk_check_button_get_active(check));
    show_count(self);
}

static void set_up_item(AditVariables *self, GtkListItem *item)
{
    GtkWidget *check = gtk_check_button_new();

    gtk_check_button_set_child(GTK_CHECK_BUTTON(check), adit_line_new(NULL, "beside-check"));
    g_signal_connect(check, "toggled", G_CALLBACK(on_toggled), self);
    gtk_list_item_set_activatable(item, FALSE);
    gtk_list_item_set_child(item, check);
}

static void bind_item(AditVariables *self, GtkListItem *item)
{
    GtkCheckButton *check = GTK_CHECK_BUTTON(gtk_list_item_get_child(item));
    const char *name = gtk_string_object_get_string(gtk_list_item_get_item(item));

    gtk_label_set_text(GTK_LABEL(gtk_check_button_get_child(check)), name);
    adit_widget_describe(check, name, name);
    g_signal_handlers_block_by_func(check, on_toggled, self);
    gtk_check_button_set_active(
        check, !g_hash_table_contains(self->ignored, adit_table_find(self->table, name, NULL)));
    g_signal_handlers_unblock_by_func(check, on_toggled, self);
}

static void on_target_changed(AditVariables *self)
{
    show_count(self);
    g_signal_emit_by_name(self, "target-changed");
}

void adit_variables_set_table(AditVariables *self, const AditTable *table)
{
    g_autoptr(AditTable) settled = adit_roles_settle(table);
    const AditColumn *class = adit_table_find_role(settled, ADIT_ROLE_CLASS);
    const AditColumn *guess =
        class ? adit_table_find(table, adit_column_get_name(class), NULL) : NULL;
    g_autofree const char **names = g_new0(const char *, adit_table_get_column_count(table) + 2);
    g_autoptr(GPtrArray) usual = g_ptr_array_new();
    guint selected = 0;

    gtk_list_view_set_model(self->list, NULL);
    g_clear_pointer(&self->table, adit_table_unref);
    self->table = adit_table_ref(table);
    g_hash_table_remove_all(self->ignored);

    names[0] = C_("class", "None");
    for (guint i = 0; i < adit_table_get_column_count(table); i++) {
        const AditColumn *column = adit_table_get_column(table, i);
        names[i + 1] = adit_column_get_name(column);
        selected = column == guess ? i + 1 : selected;
        set_used(self, column,
                 column == guess && adit_column_get_type(column) == ADIT_COLUMN_NUMERIC);
    }
    adit_guess_inputs(table, guess, TRUE, usual);
    for (guint i = 0; i < usual->len; i++)
        set_used(self, usual->pdata[i],
                 adit_column_get_missing(usual->pdata[i]) < adit_table_get_rows(table));
    gtk_editable_set_text(self->search, "");
    adit_drop_down_set_choices(GTK_DROP_DOWN(self->target), names, selected);
    on_target_changed(self);
}

void adit_variables_apply(AditVariables *self, AditJob *job)
{
    g_autoptr(GPtrArray) candidates = list_candidates(self, FALSE);
    g_autoptr(GPtrArray) used = list_used(self, candidates);
    const AditColumn *target = adit_variables_get_target(self);

    adit_job_set(job, "target", target ? adit_column_get_name(target) : NULL, NULL);
    adit_job_set_names(job, "inputs", used);
}

void adit_variables_take_categories(AditVariables *self, gboolean takes_categories)
{
    if (self->takes_categories == takes_categories)
        return;
    self->takes_categories = takes_categories;
    if (self->table)
        show_count(self);
}

static void add_row(AditVariables *self, const char *key, GtkWidget *control, GtkSizeGroup *labels)
{
    const AditParameter *parameter = adit_parameters_find(adit_role_parameters, key);

    gtk_box_append(GTK_BOX(self),
                   adit_field_wrap(_(parameter->label), _(parameter->help), control, labels));
}

AditVariables *adit_variables_new(GtkSizeGroup *labels)
{
    AditVariables *self = g_object_new(ADIT_TYPE_VARIABLES, NULL);

    self->target = adit_drop_down_new();
    g_signal_connect_swapped(self->target, "notify::selected", G_CALLBACK(on_target_changed), self);
    add_row(self, "target", self->target, labels);
    add_row(self, "inputs", self->inputs, labels);
    return self;
}

static void finalize(GObject *object)
{
    AditVariables *self = ADIT_VARIABLES(object);

    g_clear_pointer(&self->table, adit_table_unref);
    g_hash_table_unref(self->ignored);
    G_OBJECT_CLASS(adit_variables_parent_class)->finalize(object);
}

static void adit_variables_class_init(AditVariablesClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("target-changed", ADIT_TYPE_VARIABLES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget, ADIT_RESOURCE("ui/variables.ui"));
    gtk_widget_class_bind_template_child(widget, AditVariables, inputs);
    gtk_widget_class_bind_template_child(widget, AditVariables, search);
    gtk_widget_class_bind_template_child(widget, AditVariables, list);
    gtk_widget_class_bind_template_callback(widget, refill_list);
    gtk_widget_class_bind_template_callback(widget, gtk_menu_button_popdown);
    gtk_widget_class_bind_template_callback(widget, use_all);
    gtk_widget_class_bind_template_callback(widget, use_none);
    gtk_widget_class_bind_template_callback(widget, set_up_item);
    gtk_widget_class_bind_template_callback(widget, bind_item);
}

static void adit_variables_init(AditVariables *self)
{
    self->ignored = g_hash_table_new(NULL, NULL);
    gtk_widget_init_template(GTK_WIDGET(self));
    self->count = GTK_LABEL(adit_menu_button_add_face(GTK_MENU_BUTTON(self->inputs)));
}
