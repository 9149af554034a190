/* The drop-down list of a parameter's choices, or of a table's columns. */
#include "ui/chooser.h"

#include "engine/base/error.h"
#include "ui/widgets.h"

struct _AditChooser {
    GtkBox parent;
    const AditParameter *parameter;
    GPtrArray *keys; /* for each position; NULL stands for no column, or for the entry */
    char *guess;
    gboolean is_updating;
    GtkDropDown *list;
    GtkWidget *other; /* or NULL */
};

G_DEFINE_FINAL_TYPE(AditChooser, adit_chooser, GTK_TYPE_BOX)

static const char *get_key(AditChooser *self)
{
    const guint position = gtk_drop_down_get_selected(self->list);

    return position < self->keys->len ? self->keys->pdata[position] : NULL;
}

const char *adit_chooser_get_text(AditChooser *self)
{
    if (get_key(self) || !self->other)
        return get_key(self);

    const char *typed = gtk_editable_get_text(GTK_EDITABLE(self->other));
    return *typed ? typed : self->parameter->fallback;
}

static gboolean are_equal(const void *one, const void *other)
{
    return g_strcmp0(one, other) == 0;
}

static guint find(AditChooser *self, const char *key)
{
    guint position = 0;

    if (!g_ptr_array_find_with_equal_func(self->keys, key, are_equal, &position))
        g_ptr_array_find(self->keys, NULL, &position);
    return position;
}

void adit_chooser_set_text(AditChooser *self, const char *text)
{
    const guint position = find(self, text);

    if (self->other)
        gtk_editable_set_text(GTK_EDITABLE(self->other),
                              self->keys->pdata[position] || !text ? "" : text);
    gtk_drop_down_set_selected(self->list, position);
}

static void on_changed(AditChooser *self)
{
    if (self->is_updating)
        return;
    if (self->other && gtk_widget_get_visible(self->other) != !get_key(self)) {
        gtk_widget_set_visible(self->other, !get_key(self));
        if (!get_key(self) && gtk_widget_get_mapped(self->other))
            gtk_widget_grab_focus(self->other);
    }
    g_signal_emit_by_name(self, "changed");
}

static void show_labels(AditChooser *self, const GPtrArray *labels, guint selected)
{
    self->is_updating = TRUE;
    adit_drop_down_set_choices(self->list, (const char **)labels->pdata, selected);
    self->is_updating = FALSE;
}

void adit_chooser_set_table(AditChooser *self, const AditTable *table)
{
    g_autofree char *chosen = g_strdup(get_key(self));
    g_autoptr(GPtrArray) labels = g_ptr_array_new_null_terminated(0, NULL, TRUE);

    g_ptr_array_set_size(self->keys, 0);
    g_ptr_array_add(self->keys, NULL);
    g_ptr_array_add(labels, (char *)C_("column", "None"));
    for (size_t i = 0; table && i < adit_table_get_column_count(table); i++) {
        char *name = g_strdup(adit_column_get_name(adit_table_get_column(table, i)));
        g_ptr_array_add(self->keys, name);
        g_ptr_array_add(labels, name);
    }
    show_labels(self, labels, find(self, chosen));
}

static void list_choices(AditChooser *self)
{
    const AditChoice *choices = self->parameter->choices;
    const int guessed = self->guess && !g_str_equal(self->guess, ADIT_AUTOMATIC)
                            ? adit_parameter_find_choice(self->parameter, self->guess)
                            : -1;
    const guint selected = gtk_drop_down_get_selected(self->list);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_null_terminated(0, g_free, TRUE);

    for (const AditChoice *choice = choices; choice->key; choice++)
        g_ptr_array_add(labels,
                        guessed >= 0 && g_str_equal(choice->key, ADIT_AUTOMATIC)
                            ? g_strdup_printf(_("%s (automatic)"), _(choices[guessed].label))
                            : g_strdup(_(choice->label)));
    if (self->other)
        g_ptr_array_add(labels, g_strdup(_("Other")));
    show_labels(self, labels, selected < labels->len ? selected : 0);
}

void adit_chooser_suggest(AditChooser *self, const char *key)
{
    if (!self->parameter->choices || are_equal(key, self->guess))
        return;
    g_free(self->guess);
    self->guess = g_strdup(key);
    list_choices(self);
}

AditChooser *adit_chooser_new(const AditParameter *parameter)
{
    AditChooser *self = g_object_new(ADIT_TYPE_CHOOSER, "spacing", 4, NULL);

    self->parameter = parameter;
    self->list = GTK_DROP_DOWN(adit_drop_down_new());
    gtk_widget_set_hexpand(GTK_WIDGET(self->list), TRUE);
    adit_widget_describe(self->list, _(parameter->label), NULL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->list));
    g_signal_connect_swapped(self->list, "notify::selected", G_CALLBACK(on_changed), self);
    for (const AditChoice *choice = parameter->choices; choice && choice->key; choice++)
        g_ptr_array_add(self->keys, g_strdup(choice->key));
    if (parameter->type == ADIT_PARAMETER_TEXT) {
        self->other = g_object_new(GTK_TYPE_ENTRY, "width-chars", 7, "max-width-chars", 7,
                                   "hexpand", TRUE, "visible", FALSE, NULL);
        adit_widget_describe(self->other, _(parameter->label), NULL);
        gtk_box_append(GTK_BOX(self), self->other);
        g_signal_connect_swapped(self->other, "changed", G_CALLBACK(on_changed), self);
        g_ptr_array_add(self->keys, NULL);
    }
    if (parameter->choices)
        list_choices(self);
    else
        adit_chooser_set_table(self, NULL);
    return self;
}

static void dispose(GObject *object)
{
    ADIT_CHOOSER(object)->is_updating = TRUE;
    G_OBJECT_CLASS(adit_chooser_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(ADIT_CHOOSER(object)->keys);
    g_free(ADIT_CHOOSER(object)->guess);
    G_OBJECT_CLASS(adit_chooser_parent_class)->finalize(object);
}

static void adit_chooser_class_init(AditChooserClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    adit_signal_add(class, "changed");
}

static void adit_chooser_init(AditChooser *self)
{
    self->keys = g_ptr_array_new_with_free_func(g_free);
}
