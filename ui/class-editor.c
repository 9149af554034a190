/* A button that opens a form with a number for each class, or for each pair of classes. */
#include "ui/class-editor.h"

#include "engine/base/error.h"
#include "engine/data/order.h"
#include "ui/widgets.h"

enum { MOST_LISTED_CLASSES = 200, MOST_PAIRED_CLASSES = 26, LONGEST_NAME = 14 };

struct _AditClassEditor {
    AdwBin parent;
    const AditParameter *parameter;
    AditColumn *target;
    GPtrArray *classes;       /* those in the form, or NULL */
    const AditChoice *choice; /* NULL while the numbers count */
    char *typed;
    GtkWidget *face;
    GtkPopover *popover;
    GtkCheckButton *by_hand; /* or NULL */
    GPtrArray *entries;      /* each has the data "name" and, in a matrix, "usual" */
};

G_DEFINE_FINAL_TYPE(AditClassEditor, adit_class_editor, ADW_TYPE_BIN)

static gboolean is_matrix(AditClassEditor *self)
{
    return self->parameter->type == ADIT_PARAMETER_CLASS_MATRIX;
}

static gboolean has_shares(AditClassEditor *self)
{
    return self->parameter->maximum == 1;
}

const char *adit_class_editor_get_text(AditClassEditor *self)
{
    return self->choice ? self->choice->key : self->typed;
}

static void refresh(AditClassEditor *self)
{
    gtk_label_set_text(GTK_LABEL(self->face), self->choice  ? _(self->choice->label)
                                              : self->typed ? _("Typed in")
                                                            : _("All equal"));
    g_signal_emit_by_name(self, "changed");
}

static void read_entries(AditClassEditor *self)
{
    g_autoptr(GString) list = g_string_new(NULL);

    for (guint i = 0; i < self->entries->len; i++) {
        GObject *entry = self->entries->pdata[i];
        g_autofree char *number =
            adit_delocalize_number(g_strdup(gtk_editable_get_text(GTK_EDITABLE(entry))));
        g_autofree char *item = g_strconcat(g_object_get_data(entry, "name"), "=", number, NULL);
        if (g_strcmp0(number, g_object_get_data(entry, "usual")) != 0)
            adit_list_append(list, item);
    }
    g_free(self->typed);
    self->typed = list->len > 0 ? g_strdup(list->str) : NULL;
    refresh(self);
}

static void on_chosen(GtkCheckButton *button, AditClassEditor *self)
{
    if (!gtk_check_button_get_active(button))
        return;
    self->choice = g_object_get_data(G_OBJECT(button), "choice");
    read_entries(self);
}

static void on_edited(AditClassEditor *self)
{
    if (self->by_hand)
        gtk_check_button_set_active(self->by_hand, TRUE);
    read_entries(self);
}

/* What has been set for a name; or else `usual`. */
static char *find_typed(AditClassEditor *self, const char *name, const char *usual)
{
    g_autoptr(GArray) listed = self->typed ? adit_list_parse(self->typed, TRUE, NULL) : NULL;

    for (guint i = 0; listed && i < listed->len; i++) {
        const AditListed *item = &g_array_index(listed, AditListed, i);
        if (g_str_equal(item->name, name))
            return adit_localize_number(
                g_strdup(adit_format_number(item->number, ADIT_DIGITS_EXACT, ADIT_TEXT)));
    }
    return g_strdup(usual);
}

/* Takes `name`. */
static GtkWidget *add_entry(AditClassEditor *self, char *name, const char *number)
{
    g_autofree char *text = find_typed(self, name, number);
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", text, "xalign", 1.0, "width-chars",
                                    is_matrix(self) ? 4 : 8, "max-width-chars", 4, "input-purpose",
                                    GTK_INPUT_PURPOSE_NUMBER, NULL);

    adit_widget_describe(entry, name, NULL);
    g_object_set_data_full(G_OBJECT(entry), "name", name, g_free);
    g_object_set_data(G_OBJECT(entry), "usual", is_matrix(self) ? (char *)number : NULL);
    g_signal_connect_swapped(entry, "changed", G_CALLBACK(on_edited), self);
    g_signal_connect_swapped(entry, "activate", G_CALLBACK(gtk_popover_popdown), self->popover);
    g_ptr_array_add(self->entries, entry);
    return entry;
}

static GtkWidget *make_name(const char *name, float across)
{
    GtkWidget *label = adit_line_new(name, NULL);

    gtk_label_set_width_chars(GTK_LABEL(label), (int)MIN(g_utf8_strlen(name, -1), LONGEST_NAME));
    gtk_label_set_max_width_chars(GTK_LABEL(label), LONGEST_NAME);
    gtk_label_set_xalign(GTK_LABEL(label), across);
    gtk_widget_set_tooltip_text(label, name);
    return label;
}

static GtkWidget *make_numbers(AditClassEditor *self, const GPtrArray *classes)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 8,
                                 "column-homogeneous", is_matrix(self), NULL);

    for (int row = 0; row < (int)classes->len; row++) {
        const char *name = classes->pdata[row];

        gtk_grid_attach(grid, make_name(name, 0), 0, row + 1, 1, 1);
        if (!is_matrix(self)) {
            const char *share =
                adit_format_number(has_shares(self) ? 1.0 / classes->len : 1, 4, ADIT_TEXT);
            gtk_grid_attach(grid, add_entry(self, g_strdup(name), share), 1, row + 1, 1, 1);
            continue;
        }
        gtk_grid_attach(grid, make_name(name, 1), row + 1, 0, 1, 1);
        for (int column = 0; column < (int)classes->len; column++) {
            char *pair = g_strconcat(name, ":", classes->pdata[column], NULL);
            gtk_grid_attach(grid, add_entry(self, pair, row == column ? "0" : "1"), column + 1,
                            row + 1, 1, 1);
        }
    }
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", grid, "propagate-natural-width", TRUE,
                        "propagate-natural-height", TRUE, "max-content-width", 640,
                        "max-content-height", 320, NULL);
}

static GtkCheckButton *add_choice(AditClassEditor *self, GtkBox *form, const AditChoice *choice)
{
    GtkWidget *button = g_object_new(GTK_TYPE_CHECK_BUTTON, "label",
                                     choice             ? _(choice->label)
                                     : has_shares(self) ? _("Typed in, adding up to 1")
                                                        : _("Typed in"),
                                     "group", gtk_widget_get_first_child(GTK_WIDGET(form)),
                                     "active", choice == self->choice, NULL);

    g_object_set_data(G_OBJECT(button), "choice", (gpointer)choice);
    g_signal_connect(button, "toggled", G_CALLBACK(on_chosen), self);
    gtk_box_append(form, button);
    return GTK_CHECK_BUTTON(button);
}

static const char *explain(AditClassEditor *self)
{
    if (!self->target)
        return _("Choose the class first, to type in numbers.");
    if (!self->classes)
        return is_matrix(self) ? _("There are too many classes to type in. Use a file.")
                               : _("There are too many classes to type in.");
    return is_matrix(self) ? _("Actual classes go down, and predicted classes across.") : NULL;
}

/* NULL without a class, or with too many. */
static GPtrArray *list_classes(AditClassEditor *self)
{
    g_autoptr(AditColumn) classes =
        self->target ? adit_column_to_ordered(self->target, is_matrix(self) ? MOST_PAIRED_CLASSES
                                                                            : MOST_LISTED_CLASSES)
                     : NULL;

    return classes ? g_ptr_array_ref(adit_column_get_levels(classes)) : NULL;
}

static void reset_costs(AditClassEditor *self)
{
    for (guint i = 0; i < self->entries->len; i++)
        gtk_editable_set_text(self->entries->pdata[i],
                              g_object_get_data(self->entries->pdata[i], "usual"));
}

/* The form is made when it is first opened, since listing the classes reads every row. */
static void fill_popover(GtkMenuButton *button, void *data)
{
    AditClassEditor *self = data;

    if (gtk_popover_get_child(self->popover))
        return;

    GtkBox *form = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 6));
    self->classes = self->classes ? self->classes : list_classes(self);
    for (const AditChoice *choice = self->parameter->choices; choice && choice->key; choice++)
        add_choice(self, form, choice);
    if (self->classes && self->parameter->choices)
        self->by_hand = add_choice(self, form, NULL);
    if (explain(self))
        gtk_box_append(form, adit_label_new(explain(self), "detail"));
    if (self->classes)
        gtk_box_append(form, make_numbers(self, self->classes));
    if (self->classes && is_matrix(self)) {
        GtkWidget *reset = gtk_button_new_with_label(_("Make All Equal"));
        gtk_widget_set_halign(reset, GTK_ALIGN_END);
        gtk_widget_set_tooltip_text(reset, _("Let every error cost 1 again"));
        g_signal_connect_swapped(reset, "clicked", G_CALLBACK(reset_costs), self);
        gtk_box_append(form, reset);
    }
    gtk_popover_set_child(self->popover, GTK_WIDGET(form));
}

static gboolean has_same_classes(AditClassEditor *self)
{
    g_autoptr(GPtrArray) classes = self->classes ? list_classes(self) : NULL;
    gboolean are_same = classes && classes->len == self->classes->len;

    for (guint i = 0; are_same && i < classes->len; i++)
        are_same = g_str_equal(classes->pdata[i], self->classes->pdata[i]);
    return are_same;
}

void adit_class_editor_set_text(AditClassEditor *self, const char *text)
{
    const int choice =
        text && self->parameter->choices ? adit_parameter_find_choice(self->parameter, text) : -1;

    gtk_popover_popdown(self->popover);
    self->by_hand = NULL;
    g_ptr_array_set_size(self->entries, 0);
    gtk_popover_set_child(self->popover, NULL);
    self->choice = choice >= 0 ? &self->parameter->choices[choice]
                   : text      ? NULL
                               : self->parameter->choices;
    g_free(self->typed);
    self->typed = choice >= 0 ? NULL : g_strdup(text);
    g_clear_pointer(&self->classes, g_ptr_array_unref);
    self->classes = self->typed ? list_classes(self) : NULL;
    refresh(self);
}

void adit_class_editor_set_target(AditClassEditor *self, const AditColumn *target)
{
    if (target == self->target)
        return;
    g_clear_pointer(&self->target, adit_column_unref);
    self->target = target ? adit_column_ref(target) : NULL;
    if (!has_same_classes(self))
        adit_class_editor_set_text(self, self->choice ? self->choice->key : NULL);
}

AditClassEditor *adit_class_editor_new(const AditParameter *parameter)
{
    AditClassEditor *self = g_object_new(ADIT_TYPE_CLASS_EDITOR, NULL);
    GtkMenuButton *button = GTK_MENU_BUTTON(gtk_menu_button_new());

    self->parameter = parameter;
    self->entries = g_ptr_array_new();
    self->popover = GTK_POPOVER(gtk_popover_new());
    self->face = adit_menu_button_add_face(button);
    adit_widget_describe(button, _(parameter->label), NULL);
    gtk_menu_button_set_popover(button, GTK_WIDGET(self->popover));
    gtk_menu_button_set_create_popup_func(button, fill_popover, self, NULL);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(button));
    self->choice = parameter->choices;
    refresh(self);
    return self;
}

static void finalize(GObject *object)
{
    AditClassEditor *self = ADIT_CLASS_EDITOR(object);

    g_clear_pointer(&self->target, adit_column_unref);
    g_clear_pointer(&self->classes, g_ptr_array_unref);
    g_ptr_array_unref(self->entries);
    g_free(self->typed);
    G_OBJECT_CLASS(adit_class_editor_parent_class)->finalize(object);
}

static void adit_class_editor_class_init(AditClassEditorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    adit_signal_add(class, "changed");
}

static void adit_class_editor_init(AditClassEditor *self)
{
}
