/* The list of the steps that lead from the file to the table. */
#include "ui/steps.h"

#include "engine/base/error.h"
#include "ui/step-dialog.h"
#include "ui/widgets.h"

struct _AditSteps {
    GtkBox parent;
    AditPreparation *preparation;
    GtkWidget *source_name;
    GtkWidget *source_size;
    GtkWidget *list;
    GtkWidget *hint;
};

G_DEFINE_FINAL_TYPE(AditSteps, adit_steps, GTK_TYPE_BOX)

static void add_step(GtkWidget *widget, const char *action, GVariant *id)
{
    AditPreparation *preparation = ADIT_STEPS(widget)->preparation;
    g_autoptr(AditJob) step =
        adit_job_new(&adit_step_kinds_find(g_variant_get_string(id, NULL))->form);

    adit_step_dialog_present(widget, preparation, adit_preparation_get_steps(preparation)->len,
                             step);
}

static void change_step(GtkWidget *widget, const char *action, GVariant *target)
{
    AditPreparation *preparation = ADIT_STEPS(widget)->preparation;
    const GPtrArray *steps = adit_preparation_get_steps(preparation);
    const guint place = g_variant_get_uint32(target);

    if (g_str_equal(action, "steps.edit") && place < steps->len)
        adit_step_dialog_present(widget, preparation, place, steps->pdata[place]);
    else if (g_str_equal(action, "steps.swap") && place + 1 < steps->len)
        adit_preparation_swap_steps(preparation, place);
    else if (g_str_equal(action, "steps.remove") && place < steps->len)
        adit_preparation_set_step(preparation, place, NULL);
}

static GtkWidget *aim(GtkWidget *button, const char *action, guint place)
{
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", place);
    return adit_styled(adit_with_action(button, action), "flat");
}

static GtkWidget *make_tool(const char *name, const char *icon, const char *action, guint place,
                            gboolean is_possible)
{
    GtkWidget *button = aim(adit_button_new(GTK_TYPE_BUTTON, name, icon, name), action, place);

    gtk_widget_set_visible(button, is_possible);
    return adit_styled(button, "tool");
}

static GtkWidget *make_outcome(AditSteps *self, guint place)
{
    const GArray *outcomes = adit_preparation_get_dataset(self->preparation)->outcomes;

    if (adit_preparation_get_monitor(self->preparation))
        return adit_paragraph_new(_("Under way…"), "detail");
    if (place > outcomes->len)
        return adit_paragraph_new(_("Waits for an earlier step to be mended."), "detail");
    if (place == outcomes->len) {
        g_autofree char *failure =
            adit_message_without_flags(adit_preparation_get_failure(self->preparation));
        return adit_paragraph_new(failure, "error");
    }

    g_autofree char *text = adit_outcome_describe(&g_array_index(outcomes, AditOutcome, place));
    return adit_paragraph_new(text, "detail");
}

static GtkWidget *make_card(AditSteps *self, const GPtrArray *steps, guint place)
{
    g_autofree char *title =
        g_strdup_printf(_("%u. %s"), place + 1, _(adit_job_get_method(steps->pdata[place])->label));
    g_autofree char *settings = adit_step_describe(steps->pdata[place]);
    GtkWidget *heading = adit_paragraph_new(title, "heading");
    GtkWidget *values = adit_paragraph_new(settings, NULL);

    gtk_widget_set_hexpand(heading, TRUE);
    gtk_widget_set_visible(values, *settings != '\0');
    return adit_styled(
        adit_styled(adit_stack_new(
                        2,
                        adit_row_new(
                            0, heading,
                            make_tool(_("Move step up"), "go-up-symbolic", "steps.swap", place - 1,
                                      place > 0),
                            make_tool(_("Move step down"), "go-down-symbolic", "steps.swap", place,
                                      place + 1 < steps->len),
                            make_tool(_("Edit step"), "document-edit-symbolic", "steps.edit", place,
                                      !adit_step_get_kind(steps->pdata[place])->is_by_number),
                            make_tool(_("Remove step"), "window-close-symbolic", "steps.remove",
                                      place, TRUE)),
                        values, make_outcome(self, place)),
                    "card"),
        "step");
}

static void refill(AditSteps *self)
{
    const AditDataset *source = adit_preparation_get_source(self->preparation);
    const GPtrArray *steps = adit_preparation_get_steps(self->preparation);
    g_autofree char *size = adit_table_describe_size(source->table);

    gtk_label_set_text(GTK_LABEL(self->source_name), source->name);
    gtk_label_set_text(GTK_LABEL(self->source_size), size);
    gtk_widget_set_visible(self->hint, steps->len == 0);
    gtk_widget_set_visible(self->list, steps->len > 0);
    adit_box_clear(GTK_BOX(self->list));
    for (guint i = 0; i < steps->len; i++)
        gtk_box_append(GTK_BOX(self->list), make_card(self, steps, i));
}

void adit_steps_follow(AditSteps *self, AditPreparation *preparation)
{
    self->preparation = g_object_ref(preparation);
    g_signal_connect_object(preparation, "changed", G_CALLBACK(refill), self, G_CONNECT_SWAPPED);
}

static GtkWidget *make_add_button(void)
{
    GtkWidget *button = adit_button_new(GTK_TYPE_MENU_BUTTON, _("Add _Step"), NULL, NULL);
    g_autoptr(GMenu) menu = g_menu_new();

    for (size_t i = 0; adit_step_kinds_get(i); i++) {
        const AditMethod *form = &adit_step_kinds_get(i)->form;
        g_autofree char *label = g_strdup_printf(_("%s…"), _(form->label));
        g_autofree char *action = g_strconcat("steps.add::", form->id, NULL);

        if (!adit_step_kinds_get(i)->is_by_number)
            g_menu_append(menu, label, action);
    }
    gtk_menu_button_set_menu_model(GTK_MENU_BUTTON(button), G_MENU_MODEL(menu));
    return button;
}

static GtkWidget *make_window_tool(const char *name, const char *icon, const char *tooltip,
                                   const char *action)
{
    return adit_styled(
        adit_styled(adit_with_action(adit_button_new(GTK_TYPE_BUTTON, name, icon, tooltip), action),
                    "flat"),
        "tool");
}

static GtkWidget *make_source_card(AditSteps *self)
{
    self->source_name = adit_line_new(NULL, "heading");
    self->source_size = adit_paragraph_new(NULL, "detail");
    g_object_set(self->source_name, "hexpand", TRUE, "max-width-chars", 1, NULL);
    return adit_styled(
        adit_styled(
            adit_stack_new(
                2,
                adit_row_new(
                    0, self->source_name,
                    make_window_tool(
                        _("Reload"), "view-refresh-symbolic",
                        _("Read the file again, with the same choices and steps (Shift+Ctrl+R)"),
                        "win.reload"),
                    make_window_tool(_("Import options"), "document-edit-symbolic",
                                     _("Change how the table is read (Ctrl+I)"),
                                     "win.import-options")),
                self->source_size),
            "card"),
        "step");
}

static void dispose(GObject *object)
{
    g_clear_object(&ADIT_STEPS(object)->preparation);
    G_OBJECT_CLASS(adit_steps_parent_class)->dispose(object);
}

static void adit_steps_class_init(AditStepsClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_install_action(widget, "steps.add", "s", add_step);
    gtk_widget_class_install_action(widget, "steps.edit", "u", change_step);
    gtk_widget_class_install_action(widget, "steps.swap", "u", change_step);
    gtk_widget_class_install_action(widget, "steps.remove", "u", change_step);
}

static void adit_steps_init(AditSteps *self)
{
    GtkWidget *heading = adit_label_new(_("Preparation"), "heading");

    self->list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 8);
    self->hint = adit_paragraph_new(
        _("Steps select rows and clean columns. They never change the file."), "detail");
    gtk_widget_set_hexpand(heading, TRUE);

    GtkWidget *content = adit_stack_new(
        8,
        adit_row_new(0, heading,
                     make_window_tool(
                         _("Undo"), "edit-undo-symbolic",
                         _("Undo the last change of steps or roles, or deletion of a run (Ctrl+Z)"),
                         "win.undo"),
                     make_window_tool(_("Redo"), "edit-redo-symbolic", _("Redo (Shift+Ctrl+Z)"),
                                      "win.redo")),
        make_source_card(self), self->list, make_add_button(), self->hint);
    gtk_box_append(GTK_BOX(self),
                   g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", adit_styled(content, "padded"),
                                "hscrollbar-policy", GTK_POLICY_NEVER, "width-request", 276,
                                "hexpand", FALSE, NULL));
    gtk_widget_set_hexpand(GTK_WIDGET(self), FALSE);
}
