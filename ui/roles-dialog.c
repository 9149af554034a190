/* The dialog in which variables are dragged into Class and Inputs. */
#include "ui/roles-dialog.h"

#include "engine/base/error.h"
#include "ui/column-row.h"
#include "ui/widgets.h"

enum { PLACES = ADIT_ROLE_UNUSED + 1 };

/* Each array has an entry for the roles of an input, of the class and of an unused column. */
struct _AditRolesDialog {
    AdwWindow parent;
    AditPreparation *preparation;
    GPtrArray *columns;
    AditTable *prepared;
    AditRoles *roles;
    AditRole active; /* the list that has the selection */
    AditColumnList *lists[PLACES];
    GtkWidget *counts[PLACES];
    GtkWidget *problem;
};

G_DEFINE_FINAL_TYPE(AditRolesDialog, adit_roles_dialog, ADW_TYPE_WINDOW)

static void fill_lists(AditRolesDialog *self)
{
    size_t counts[PLACES] = {0};

    for (guint i = 0; i < self->columns->len; i++) {
        const char *name = adit_column_get_name(self->columns->pdata[i]);
        const AditRole role = adit_roles_get(self->roles, name);
        const AditRole place = role == ADIT_ROLE_AUTOMATIC
                                   ? CLAMP(adit_column_get_role(self->columns->pdata[i]),
                                           ADIT_ROLE_INPUT, ADIT_ROLE_UNUSED)
                                   : role;
        const AditColumn *prepared = adit_table_find(self->prepared, name, NULL);

        counts[place]++;
        adit_column_list_add_column(self->lists[place], self->columns->pdata[i],
                                    !prepared ? _("used up by a step")
                                    : adit_column_get_role(prepared) == ADIT_ROLE_SPLIT
                                        ? _("marks the test rows")
                                        : NULL);
    }
    for (AditRole role = ADIT_ROLE_INPUT; role <= ADIT_ROLE_UNUSED; role++) {
        adit_column_list_show(self->lists[role]);
        gtk_label_set_text(GTK_LABEL(self->counts[role]),
                           role == ADIT_ROLE_CLASS ? ""
                                                   : adit_format_count(counts[role], ADIT_TEXT));
    }
}

static AditRole find_list(AditRolesDialog *self, const AditColumnList *list)
{
    AditRole role = ADIT_ROLE_INPUT;

    while (self->lists[role] != list)
        role++;
    return role;
}

static void on_selected(AditRolesDialog *self, const AditColumnList *list)
{
    g_autoptr(GPtrArray) keys = adit_column_list_dup_selection((AditColumnList *)list);

    if (keys->len == 0)
        return;
    self->active = find_list(self, list);
    for (AditRole role = ADIT_ROLE_INPUT; role <= ADIT_ROLE_UNUSED; role++) {
        if (role != self->active)
            adit_column_list_select(self->lists[role], NULL);
    }
    gtk_label_set_text(GTK_LABEL(self->problem), "");
}

static void move_selection(AditRolesDialog *self, AditRole role)
{
    g_autoptr(GPtrArray) keys = adit_column_list_dup_selection(self->lists[self->active]);
    const char *problem = keys->len == 0 ? _("Select some variables first.")
                          : role == ADIT_ROLE_CLASS && keys->len > 1
                              ? _("The class is one variable. Select one.")
                              : "";

    gtk_label_set_text(GTK_LABEL(self->problem), problem);
    for (guint i = 0; !*problem && i < keys->len; i++)
        adit_roles_set(self->roles, keys->pdata[i], role);
    fill_lists(self);
}

static void on_dropped(AditRolesDialog *self, const AditColumnList *list)
{
    move_selection(self, find_list(self, list));
}

static void on_activated(AditRolesDialog *self, const AditColumnList *list)
{
    move_selection(self,
                   find_list(self, list) == ADIT_ROLE_UNUSED ? ADIT_ROLE_INPUT : ADIT_ROLE_UNUSED);
}

static void on_move(GtkWidget *self, const char *action, GVariant *role)
{
    move_selection(ADIT_ROLES_DIALOG(self), g_variant_get_uint32(role));
}

static void accept(AditRolesDialog *self)
{
    adit_preparation_set_roles(self->preparation, self->roles);
    gtk_window_destroy(GTK_WINDOW(self));
}

static GtkWidget *make_list(AditRolesDialog *self, AditRole role, const char *title,
                            GtkWidget *search)
{
    AditColumnList *list = self->lists[role] = adit_column_list_new(title, search, TRUE);
    GtkWidget *heading = adit_row_new(8, adit_label_new(title, "heading"),
                                      self->counts[role] = adit_label_new(NULL, "detail"));

    g_object_set(self->counts[role], "hexpand", TRUE, "height-request", 30, NULL);
    if (search)
        gtk_box_append(GTK_BOX(heading),
                       adit_styled(adit_column_list_make_select_all(list), "flat"));
    else
        g_object_set(list, "vexpand", FALSE, "height-request", 34, NULL);
    g_signal_connect_swapped(list, "selected", G_CALLBACK(on_selected), self);
    g_signal_connect_swapped(list, "dropped", G_CALLBACK(on_dropped), self);
    g_signal_connect_swapped(list, "activated", G_CALLBACK(on_activated), self);
    return adit_stack_new(4, heading, list);
}

static GtkWidget *make_mover(AditRole role, const char *label, const char *tooltip)
{
    GtkWidget *button = adit_button_new(GTK_TYPE_BUTTON, label, NULL, tooltip);

    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", role);
    return adit_with_action(button, "roles.move");
}

static GtkWidget *make_body(AditRolesDialog *self)
{
    GtkWidget *search = adit_column_search_new();
    GtkWidget *available = make_list(self, ADIT_ROLE_UNUSED, _("Available"), search);
    GtkWidget *movers = adit_stack_new(
        8, make_mover(ADIT_ROLE_CLASS, _("Class →"), _("Make the selected variable the class (C)")),
        make_mover(ADIT_ROLE_INPUT, _("Inputs →"), _("Make the selected variables inputs (I)")),
        make_mover(ADIT_ROLE_UNUSED, _("← Remove"),
                   _("Leave the selected variables out (Delete)")));
    GtkWidget *chosen = adit_stack_new(8, make_list(self, ADIT_ROLE_CLASS, _("Class"), NULL),
                                       make_list(self, ADIT_ROLE_INPUT, _("Inputs"), search));

    self->problem = adit_line_new(NULL, "error");
    g_object_set(self->problem, "hexpand", TRUE, "xalign", 1.0, NULL);
    gtk_widget_set_valign(movers, GTK_ALIGN_CENTER);
    gtk_widget_set_size_request(available, 260, -1);
    gtk_widget_set_size_request(chosen, 260, -1);
    return adit_styled(
        adit_stack_new(
            10, search, adit_row_new(12, available, movers, chosen),
            adit_paragraph_new(_("Drag variables between the lists, or select them and press C for "
                                 "the class, I for the inputs or Delete to leave them out."),
                               "detail"),
            adit_row_new(12, adit_column_legend_new(), self->problem)),
        "padded");
}

void adit_roles_dialog_present(void *parent, AditPreparation *preparation)
{
    AditRolesDialog *self =
        g_object_new(ADIT_TYPE_ROLES_DIALOG, "default-width", 780, "default-height", 600, NULL);
    g_autoptr(GPtrArray) columns = adit_preparation_list_columns(preparation);

    self->preparation = g_object_ref(preparation);
    self->prepared = adit_table_ref(adit_preparation_get_dataset(preparation)->table);
    self->roles = adit_preparation_dup_roles(preparation);
    for (guint i = 0; i < columns->len; i++)
        g_ptr_array_add(self->columns, adit_column_ref(columns->pdata[i]));
    g_signal_connect_swapped(
        adit_dialog_frame(self, parent, _("Class and Inputs"), _("_OK"), make_body(self)),
        "clicked", G_CALLBACK(accept), self);
    fill_lists(self);
    gtk_window_present(GTK_WINDOW(self));
    gtk_widget_child_focus(gtk_widget_get_last_child(adw_window_get_content(ADW_WINDOW(self))),
                           GTK_DIR_TAB_FORWARD);
}

static void finalize(GObject *object)
{
    AditRolesDialog *self = ADIT_ROLES_DIALOG(object);

    g_object_unref(self->preparation);
    adit_table_unref(self->prepared);
    g_hash_table_unref(self->roles);
    g_ptr_array_unref(self->columns);
    G_OBJECT_CLASS(adit_roles_dialog_parent_class)->finalize(object);
}

/* The search entry takes these keys first. */
static void adit_roles_dialog_class_init(AditRolesDialogClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_install_action(widget, "roles.move", "u", on_move);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_c, 0, "roles.move", "u", ADIT_ROLE_CLASS);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_i, 0, "roles.move", "u", ADIT_ROLE_INPUT);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_Delete, 0, "roles.move", "u",
                                        ADIT_ROLE_UNUSED);
}

static void adit_roles_dialog_init(AditRolesDialog *self)
{
    self->columns = adit_columns_new();
    self->active = ADIT_ROLE_UNUSED;
}
