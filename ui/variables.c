/* The controls for the open table's class and inputs. */
#include "ui/variables.h"

#include "engine/base/error.h"
#include "ui/field.h"
#include "ui/roles-dialog.h"
#include "ui/widgets.h"

struct _AditVariables {
    GtkBox parent;
    AditPreparation *preparation;
    AditTable *table;
    GPtrArray *names; /* in the list for the class */
    gboolean takes_categories;
    gboolean is_updating;
    GtkDropDown *target;
    GtkWidget *count;
};

G_DEFINE_FINAL_TYPE(AditVariables, adit_variables, GTK_TYPE_BOX)

const AditTable *adit_variables_get_table(AditVariables *self)
{
    return self->table;
}

const AditColumn *adit_variables_get_target(AditVariables *self)
{
    return self->table ? adit_table_find_role(self->table, ADIT_ROLE_CLASS) : NULL;
}

/* The columns that the method could take as inputs, or those of them that it does. */
static GPtrArray *list_inputs(AditVariables *self, gboolean only_used)
{
    GPtrArray *columns = g_ptr_array_new();

    for (size_t i = 0; self->table && i < adit_table_get_column_count(self->table); i++) {
        const AditColumn *column = adit_table_get_column(self->table, i);
        const AditRole role = adit_column_get_role(column);

        if ((self->takes_categories || !adit_column_get_levels(column)) &&
            (role == ADIT_ROLE_INPUT || (!only_used && role == ADIT_ROLE_UNUSED)))
            g_ptr_array_add(columns, (void *)column);
    }
    return columns;
}

static void show_count(AditVariables *self)
{
    g_autoptr(GPtrArray) candidates = list_inputs(self, FALSE);
    g_autoptr(GPtrArray) used = list_inputs(self, TRUE);
    g_autofree char *text = g_strdup_printf(_("%s of %s"), adit_format_count(used->len, ADIT_TEXT),
                                            adit_format_count(candidates->len, ADIT_TEXT));

    gtk_label_set_text(GTK_LABEL(self->count), text);
}

/* The list stays as it is if it can, for it may be the one that has made the change. */
static void show_target(AditVariables *self)
{
    g_autoptr(GPtrArray) columns = adit_preparation_list_columns(self->preparation);
    g_autoptr(GPtrArray) earlier = self->names;
    const AditColumn *target = adit_variables_get_target(self);
    guint selected = 0;

    self->names = g_ptr_array_new_null_terminated(columns->len + 1, g_free, TRUE);
    g_ptr_array_add(self->names, g_strdup(C_("class", "None")));
    for (guint i = 0; i < columns->len; i++) {
        g_ptr_array_add(self->names, g_strdup(adit_column_get_name(columns->pdata[i])));
        if (target && g_str_equal(self->names->pdata[i + 1], adit_column_get_name(target)))
            selected = i + 1;
    }
    self->is_updating = TRUE;
    if (earlier && g_strv_equal((const char **)earlier->pdata, (const char **)self->names->pdata))
        gtk_drop_down_set_selected(self->target, selected);
    else
        adit_drop_down_set_choices(self->target, (const char **)self->names->pdata, selected);
    self->is_updating = FALSE;
}

gboolean adit_variables_are_settled(AditVariables *self)
{
    return !self->preparation || !adit_preparation_get_monitor(self->preparation);
}

static void on_preparation_changed(AditVariables *self)
{
    const AditTable *table = adit_preparation_get_dataset(self->preparation)->table;

    if (table == self->table && adit_preparation_get_monitor(self->preparation))
        return;
    g_clear_pointer(&self->table, adit_table_unref);
    self->table = adit_table_ref(table);
    show_target(self);
    show_count(self);
    g_signal_emit_by_name(self, "changed");
}

/* A numeric column that is the class no longer goes back among the inputs. */
static void on_target_chosen(AditVariables *self)
{
    const guint position = gtk_drop_down_get_selected(self->target);
    const AditColumn *earlier = adit_variables_get_target(self);

    if (self->is_updating || position >= self->names->len)
        return;

    g_autoptr(AditRoles) roles = adit_preparation_dup_roles(self->preparation);
    if (earlier)
        adit_roles_set(roles, adit_column_get_name(earlier),
                       adit_column_get_levels(earlier) ? ADIT_ROLE_UNUSED : ADIT_ROLE_INPUT);
    if (position > 0)
        adit_roles_set(roles, self->names->pdata[position], ADIT_ROLE_CLASS);
    adit_preparation_set_roles(self->preparation, roles);
}

static void choose_inputs(AditVariables *self)
{
    adit_roles_dialog_present(self, self->preparation);
}

void adit_variables_follow(AditVariables *self, AditPreparation *preparation)
{
    self->preparation = g_object_ref(preparation);
    g_signal_connect_object(preparation, "changed", G_CALLBACK(on_preparation_changed), self,
                            G_CONNECT_SWAPPED);
}

void adit_variables_apply(AditVariables *self, AditJob *job)
{
    g_autoptr(GPtrArray) used = list_inputs(self, TRUE);
    const AditColumn *target = adit_variables_get_target(self);

    adit_job_set(job, "target", target ? adit_column_get_name(target) : NULL, NULL);
    adit_job_set_names(job, "inputs", used);
}

void adit_variables_take_categories(AditVariables *self, gboolean takes_categories)
{
    if (self->takes_categories == takes_categories)
        return;
    self->takes_categories = takes_categories;
    show_count(self);
}

AditVariables *adit_variables_new(GtkSizeGroup *labels)
{
    AditVariables *self = g_object_new(ADIT_TYPE_VARIABLES, "orientation", GTK_ORIENTATION_VERTICAL,
                                       "spacing", 6, NULL);
    const AditParameter *target = adit_parameters_find(adit_role_parameters, "target");

    self->target = GTK_DROP_DOWN(adit_drop_down_new());
    self->count = adit_line_new(NULL, NULL);
    g_object_set(self->count, "max-width-chars", 1, "hexpand", TRUE, NULL);

    GtkWidget *inputs = g_object_new(
        GTK_TYPE_BUTTON, "child",
        adit_row_new(0, self->count, gtk_image_new_from_icon_name("document-edit-symbolic")), NULL);
    g_signal_connect_swapped(self->target, "notify::selected", G_CALLBACK(on_target_chosen), self);
    g_signal_connect_swapped(inputs, "clicked", G_CALLBACK(choose_inputs), self);
    gtk_box_append(GTK_BOX(self), adit_field_wrap(_(target->label), _(target->help),
                                                  GTK_WIDGET(self->target), labels));
    gtk_box_append(
        GTK_BOX(self),
        adit_field_wrap(
            _("Inputs"),
            _("Choose the class and the inputs. Only a classifier takes discrete inputs."),
            adit_styled(inputs, "field"), labels));
    return self;
}

static void dispose(GObject *object)
{
    AditVariables *self = ADIT_VARIABLES(object);

    self->is_updating = TRUE;
    g_clear_object(&self->preparation);
    g_clear_pointer(&self->table, adit_table_unref);
    g_clear_pointer(&self->names, g_ptr_array_unref);
    G_OBJECT_CLASS(adit_variables_parent_class)->dispose(object);
}

static void adit_variables_class_init(AditVariablesClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    adit_signal_add(class, "changed");
}

static void adit_variables_init(AditVariables *self)
{
}
