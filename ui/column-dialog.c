/* The dialog that makes a new column of a selection, or of a run's groups. */
#include "ui/column-dialog.h"

#include "engine/base/error.h"
#include "engine/prepare/numbered.h"
#include "ui/background.h"
#include "ui/field.h"
#include "ui/widgets.h"

enum { NOTE_CHARACTERS = 44 };

#define ADIT_TYPE_COLUMN_DIALOG adit_column_dialog_get_type()
G_DECLARE_FINAL_TYPE(AditColumnDialog, adit_column_dialog, ADIT, COLUMN_DIALOG, AdwWindow)

struct _AditColumnDialog {
    AdwWindow parent;
    AditPreparation *preparation;
    AditSelector *selector;
    AditLink link;
    GPtrArray *parts;
    AditMonitor *making;

    GtkSizeGroup *labels;
    GtkWidget *form;
    GtkWidget *name;
    GPtrArray *values; /* an entry for each part */
    GtkWidget *others; /* or NULL */
    GtkWidget *is_class;
    GtkWidget *note;
    GtkWidget *accept;
};

G_DEFINE_FINAL_TYPE(AditColumnDialog, adit_column_dialog, ADW_TYPE_WINDOW)

static char *dup_typed(GtkWidget *entry)
{
    return g_strstrip(g_strdup(entry ? gtk_editable_get_text(GTK_EDITABLE(entry)) : ""));
}

/* The place of the step that makes a column of this name, or with NULL of the last that makes any;
 * past the last step if there is none. */
static guint find_step(AditColumnDialog *self, const char *name)
{
    const GPtrArray *steps = adit_preparation_get_steps(self->preparation);

    for (guint i = steps->len; i-- > 0;) {
        const char *made = adit_step_get_new_column(steps->pdata[i]);
        if (made && (!name || g_str_equal(made, name)))
            return i;
    }
    return steps->len;
}

static const AditJob *get_step(AditColumnDialog *self, const char *name)
{
    const GPtrArray *steps = adit_preparation_get_steps(self->preparation);

    return find_step(self, name) < steps->len ? steps->pdata[find_step(self, name)] : NULL;
}

static void check(AditColumnDialog *self)
{
    g_autofree char *name = dup_typed(self->name);
    const AditTable *table = adit_preparation_get_dataset(self->preparation)->table;
    const char *problem = *name ? NULL : _("The column needs a name.");

    if (!get_step(self, name) && adit_table_find(table, name, NULL))
        problem = _("The table already has a column of this name.");
    for (guint i = 0; i < self->values->len; i++) {
        g_autofree char *value = dup_typed(self->values->pdata[i]);
        problem = *value ? problem : _("The selected rows need a value.");
    }
    gtk_widget_set_sensitive(self->accept, !problem);
    gtk_label_set_text(GTK_LABEL(self->note),
                       problem                 ? problem
                       : !get_step(self, name) ? _("The file is not changed.")
                       : self->link.report     ? _("This replaces the column of that name.")
                                               : _("This adds to the column of that name."));
}

typedef struct {
    AditDataset *source;
    AditLink link;
    GPtrArray *parts;
    char *name;
    GPtrArray *values;
    char *others;
    AditJob *earlier;
} Order;

static void free_order(void *data)
{
    g_autofree Order *order = data;

    adit_dataset_unref(order->source);
    adit_link_clear(&order->link);
    g_ptr_array_unref(order->parts);
    g_free(order->name);
    g_ptr_array_unref(order->values);
    g_free(order->others);
    g_clear_pointer(&order->earlier, adit_job_free);
}

static void *make_step(void *data, AditMonitor *monitor, GError **error)
{
    const Order *order = data;
    g_autoptr(AditColumn) values =
        order->link.report
            ? adit_link_dup_grouping(&order->link, order->name)
            : adit_column_from_parts(order->name, order->parts, (const char **)order->values->pdata,
                                     order->earlier, error);

    return values ? adit_new_column_step_new(order->source, values,
                                             *order->others ? order->others : NULL)
                  : NULL;
}

static void on_made(void *owner, void *data, void *step, const GError *error)
{
    AditColumnDialog *self = owner;
    const Order *order = data;
    g_autoptr(AditRoles) roles = adit_preparation_dup_roles(self->preparation);

    if (error) {
        gtk_label_set_text(GTK_LABEL(self->note), error->message);
        return;
    }
    if (gtk_check_button_get_active(GTK_CHECK_BUTTON(self->is_class)))
        adit_roles_set(roles, order->name, ADIT_ROLE_CLASS);
    adit_preparation_set_step_and_roles(self->preparation, find_step(self, order->name), step,
                                        roles);
    if (!self->link.report)
        adit_selector_pick(self->selector, NULL, 0);
    gtk_window_close(GTK_WINDOW(self));
}

static void make(AditColumnDialog *self)
{
    static const AditWork work = {make_step, on_made, free_order, (GDestroyNotify)adit_job_free};
    Order order = {adit_dataset_ref(adit_preparation_get_source(self->preparation)),
                   adit_link_copy(&self->link),
                   g_ptr_array_ref(self->parts),
                   dup_typed(self->name),
                   g_ptr_array_new_with_free_func(g_free),
                   dup_typed(self->others)};

    for (guint i = 0; i < self->values->len; i++)
        g_ptr_array_add(order.values, dup_typed(self->values->pdata[i]));
    order.earlier = get_step(self, order.name) ? adit_job_dup(get_step(self, order.name)) : NULL;
    adit_background_replace(self, &self->making, &work, g_memdup2(&order, sizeof order));
}

static GtkWidget *add_entry(AditColumnDialog *self, const char *label, const char *help,
                            const char *text)
{
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", text, "activates-default", TRUE, NULL);

    gtk_box_append(GTK_BOX(self->form), adit_field_wrap(label, help, entry, self->labels));
    g_signal_connect_swapped(entry, "changed", G_CALLBACK(check), self);
    return entry;
}

/* A single part goes on in the last column that was made, with the next letter. */
static void add_selection_fields(AditColumnDialog *self, const char *free_name)
{
    const AditJob *last = self->parts->len == 1 ? get_step(self, NULL) : NULL;
    const char *listed = last ? adit_job_get_text(last, "values") : NULL;
    const gboolean goes_on = listed && g_str_has_prefix(listed, "A=");
    g_auto(GStrv) taken = adit_list_split(goes_on ? listed : NULL);

    self->name = add_entry(self, _("Column"), _("The name of the new column."),
                           goes_on ? adit_step_get_new_column(last) : free_name);
    for (guint i = 0; i < self->parts->len; i++) {
        const size_t count = ((const AditRowSet *)self->parts->pdata[i])->count;
        const char letter[] = {(char)('A' + (i + g_strv_length(taken)) % 26), '\0'};
        g_autofree char *label = g_strdup_printf(
            g_dngettext(GETTEXT_PACKAGE, "Part %u, %s row", "Part %u, %s rows", count), i + 1,
            adit_format_count(count, ADIT_TEXT));

        g_ptr_array_add(
            self->values,
            add_entry(self, label,
                      _("The value of this part of the selection. Parts may share one."), letter));
    }
    self->others = add_entry(self, _("Other rows"),
                             _("Their value. Without one, a classifier leaves them out."),
                             self->parts->len == 1 && !goes_on ? _("Other") : "");
    gtk_entry_set_placeholder_text(GTK_ENTRY(self->others), _("no value"));
}

void adit_column_dialog_present(void *parent, AditPreparation *preparation, AditSelector *selector,
                                const AditLink *link)
{
    AditColumnDialog *self = g_object_new(ADIT_TYPE_COLUMN_DIALOG, "default-width", 420, NULL);
    const char *grouping = link->report ? adit_report_name_grouping(link->report) : NULL;
    g_autoptr(GPtrArray) columns = adit_preparation_list_columns(preparation);
    g_autofree char *name = adit_columns_find_free_name(columns, grouping ? grouping : _("Group"));
    const GPtrArray *parts = adit_selector_get_parts(selector);

    self->preparation = g_object_ref(preparation);
    self->selector = g_object_ref(selector);
    self->link = adit_link_copy(link);
    adit_row_sets_extend(self->parts, parts);
    if (grouping)
        self->name = add_entry(self, _("Column"), _("The name of the new column."), name);
    else
        add_selection_fields(self, name);
    self->is_class = adit_button_new(GTK_TYPE_CHECK_BUTTON, _("_Use it as the class"), NULL, NULL);
    self->note = adit_paragraph_new(NULL, "detail");
    gtk_label_set_width_chars(GTK_LABEL(self->note), NOTE_CHARACTERS);
    gtk_check_button_set_active(GTK_CHECK_BUTTON(self->is_class), !grouping);
    gtk_box_append(GTK_BOX(self->form), self->is_class);
    gtk_box_append(GTK_BOX(self->form), self->note);
    self->accept = adit_dialog_frame(self, parent, _("New Column"), _("_Add"),
                                     adit_scrolled_new(adit_styled(self->form, "padded")));
    g_signal_connect_swapped(self->accept, "clicked", G_CALLBACK(make), self);
    check(self);
    gtk_window_set_focus(GTK_WINDOW(self), self->name);
    gtk_window_present(GTK_WINDOW(self));
}

static void finalize(GObject *object)
{
    AditColumnDialog *self = ADIT_COLUMN_DIALOG(object);

    adit_background_drop(&self->making);
    g_object_unref(self->preparation);
    g_object_unref(self->selector);
    adit_link_clear(&self->link);
    g_ptr_array_unref(self->parts);
    g_ptr_array_unref(self->values);
    g_object_unref(self->labels);
    G_OBJECT_CLASS(adit_column_dialog_parent_class)->finalize(object);
}

static void adit_column_dialog_class_init(AditColumnDialogClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void adit_column_dialog_init(AditColumnDialog *self)
{
    self->parts = adit_row_sets_new();
    self->values = g_ptr_array_new();
    self->labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    self->form = gtk_box_new(GTK_ORIENTATION_VERTICAL, 8);
}
