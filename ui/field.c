/* A label and the control for one parameter. */
#include "ui/field.h"

#include "engine/base/error.h"
#include "ui/chooser.h"
#include "ui/class-editor.h"
#include "ui/widgets.h"

struct _AditField {
    GtkBox parent;
    const AditParameter *parameter;
    GtkWidget *control;
    char *value;           /* a file's path, or a real number with a decimal point */
    GtkWidget *file_label; /* of a file parameter */
    GtkWidget *clear_button;
};

G_DEFINE_FINAL_TYPE(AditField, adit_field, GTK_TYPE_BOX)

static void fill_row(GtkBox *row, const char *label, const char *help, GtkWidget *control,
                     GtkSizeGroup *labels)
{
    GtkWidget *name = adit_label_new(label, NULL);

    gtk_size_group_add_widget(labels, name);
    gtk_widget_set_hexpand(control, TRUE);
    gtk_widget_set_tooltip_text(GTK_WIDGET(row), help);
    adit_widget_describe(control, label, NULL);
    gtk_box_set_spacing(row, 10);
    gtk_box_append(row, name);
    gtk_box_append(row, control);
}

GtkWidget *adit_field_wrap(const char *label, const char *help, GtkWidget *control,
                           GtkSizeGroup *labels)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);

    fill_row(GTK_BOX(row), label, help, control, labels);
    return row;
}

static void emit_changed(AditField *self)
{
    g_signal_emit_by_name(self, "changed");
}

static GtkWidget *make_entry(AditField *self)
{
    return g_object_new(GTK_TYPE_ENTRY, "width-chars", 6, "max-width-chars", 6, "activates-default",
                        TRUE, "input-purpose",
                        self->parameter->type == ADIT_PARAMETER_TEXT ? GTK_INPUT_PURPOSE_FREE_FORM
                                                                     : GTK_INPUT_PURPOSE_NUMBER,
                        NULL);
}

static void on_file_chosen(void *self, GFile *file)
{
    adit_field_set_text(self, g_file_peek_path(file));
}

static void choose_file(AditField *self)
{
    adit_choose_file(self, GTK_FILE_CHOOSER_ACTION_OPEN, _(self->parameter->label), NULL,
                     on_file_chosen);
}

static void clear_file(AditField *self)
{
    adit_field_set_text(self, NULL);
}

static GtkWidget *make_file(AditField *self)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    GtkWidget *choose = gtk_button_new();

    self->file_label = adit_line_new(NULL, "body");
    gtk_label_set_max_width_chars(GTK_LABEL(self->file_label), 1);
    gtk_button_set_child(GTK_BUTTON(choose), self->file_label);
    gtk_widget_set_hexpand(choose, TRUE);
    adit_widget_describe(choose, _(self->parameter->label), NULL);
    self->clear_button = gtk_button_new_from_icon_name("edit-clear-symbolic");
    adit_widget_describe(self->clear_button, _("Use no file"), _("Use no file"));
    g_signal_connect_swapped(choose, "clicked", G_CALLBACK(choose_file), self);
    g_signal_connect_swapped(self->clear_button, "clicked", G_CALLBACK(clear_file), self);
    gtk_widget_add_css_class(box, "linked");
    gtk_box_append(GTK_BOX(box), choose);
    gtk_box_append(GTK_BOX(box), self->clear_button);
    return box;
}

static GtkWidget *make_control(AditField *self)
{
    GtkWidget *control = NULL;

    switch (self->parameter->type) {
    case ADIT_PARAMETER_FILE:
        return make_file(self);
    case ADIT_PARAMETER_SWITCH:
        control = g_object_new(GTK_TYPE_SWITCH, "halign", GTK_ALIGN_START, NULL);
        g_signal_connect_swapped(control, "notify::active", G_CALLBACK(emit_changed), self);
        return control;
    case ADIT_PARAMETER_CLASS_VALUES:
    case ADIT_PARAMETER_CLASS_MATRIX:
        control = GTK_WIDGET(adit_class_editor_new(self->parameter));
        break;
    default:
        control = self->parameter->choices || self->parameter->type == ADIT_PARAMETER_COLUMN
                      ? GTK_WIDGET(adit_chooser_new(self->parameter))
                      : make_entry(self);
    }
    g_signal_connect_swapped(control, "changed", G_CALLBACK(emit_changed), self);
    return control;
}

AditField *adit_field_new(const AditParameter *parameter, GtkSizeGroup *labels)
{
    AditField *self = g_object_new(ADIT_TYPE_FIELD, NULL);

    self->parameter = parameter;
    self->control = make_control(self);
    fill_row(GTK_BOX(self), _(parameter->label), _(parameter->help), self->control, labels);
    adit_field_set_text(self, NULL);
    adit_field_suggest(self, NULL);
    return self;
}

const AditParameter *adit_field_get_parameter(AditField *self)
{
    return self->parameter;
}

const char *adit_field_get_text(AditField *self)
{
    if (self->parameter->type == ADIT_PARAMETER_FILE)
        return self->value;
    if (ADIT_IS_CLASS_EDITOR(self->control))
        return adit_class_editor_get_text(ADIT_CLASS_EDITOR(self->control));
    if (GTK_IS_SWITCH(self->control))
        return gtk_switch_get_active(GTK_SWITCH(self->control)) ? ADIT_YES : ADIT_NO;
    if (ADIT_IS_CHOOSER(self->control))
        return adit_chooser_get_text(ADIT_CHOOSER(self->control));

    const char *text = gtk_editable_get_text(GTK_EDITABLE(self->control));
    if (*text && self->parameter->type == ADIT_PARAMETER_REAL) {
        g_free(self->value);
        return self->value = adit_delocalize_number(g_strdup(text));
    }
    return *text ? text : self->parameter->fallback;
}

static char *localize(AditField *self, char *text)
{
    return text && self->parameter->type == ADIT_PARAMETER_REAL ? adit_localize_number(text) : text;
}

void adit_field_set_text(AditField *self, const char *text)
{
    text = text ? text : self->parameter->fallback;
    if (self->parameter->type == ADIT_PARAMETER_FILE) {
        g_autofree char *name = text ? g_filename_display_basename(text) : g_strdup(_("Choose…"));
        g_free(self->value);
        self->value = g_strdup(text);
        gtk_label_set_text(GTK_LABEL(self->file_label), name);
        gtk_widget_set_visible(self->clear_button, text != NULL);
        emit_changed(self);
    } else if (GTK_IS_SWITCH(self->control)) {
        gtk_switch_set_active(GTK_SWITCH(self->control), g_str_equal(text, ADIT_YES));
    } else if (ADIT_IS_CHOOSER(self->control)) {
        adit_chooser_set_text(ADIT_CHOOSER(self->control), text);
    } else if (GTK_IS_ENTRY(self->control)) {
        g_autofree char *shown = g_strdup(!text || g_str_equal(text, ADIT_AUTOMATIC) ? "" : text);
        gtk_editable_set_text(GTK_EDITABLE(self->control), localize(self, shown));
    } else {
        adit_class_editor_set_text(ADIT_CLASS_EDITOR(self->control), text);
    }
}

static gboolean go_on_typing(void *entry)
{
    gtk_entry_grab_focus_without_selecting(entry);
    gtk_editable_set_position(entry, -1);
    return G_SOURCE_REMOVE;
}

/* The click that has led here takes the focus afterwards. */
void adit_field_append_word(AditField *self, const char *word)
{
    const char *typed = gtk_editable_get_text(GTK_EDITABLE(self->control));
    g_autofree char *text =
        g_strconcat(typed, *typed && !g_str_has_suffix(typed, " ") ? " " : "", word, " ", NULL);

    gtk_editable_set_text(GTK_EDITABLE(self->control), text);
    g_idle_add_full(G_PRIORITY_DEFAULT, go_on_typing, g_object_ref(self->control), g_object_unref);
}

JsonNode *adit_field_read(AditField *self, GError **error)
{
    JsonNode *value = adit_parameter_parse(self->parameter, adit_field_get_text(self), error);

    if (value) {
        gtk_widget_remove_css_class(self->control, "error");
    } else {
        gtk_widget_add_css_class(self->control, "error");
        g_prefix_error(error, _("%s: "), _(self->parameter->label));
    }
    return value;
}

gboolean adit_fields_read(const GPtrArray *fields, AditJob *job, GError **error)
{
    gboolean are_valid = TRUE;

    for (guint i = 0; i < fields->len; i++)
        adit_job_set(job, adit_field_get_parameter(fields->pdata[i])->key,
                     adit_field_get_text(fields->pdata[i]), NULL);
    for (guint i = 0; i < fields->len; i++) {
        AditField *field = fields->pdata[i];
        const gboolean matters = !adit_job_explain_unused(job, field->parameter->key);
        g_autoptr(JsonNode) value = adit_field_read(field, matters && are_valid ? error : NULL);
        are_valid &= value || !matters;
    }
    return are_valid;
}

void adit_field_set_target(AditField *self, const AditColumn *target)
{
    if (ADIT_IS_CLASS_EDITOR(self->control))
        adit_class_editor_set_target(ADIT_CLASS_EDITOR(self->control), target);
}

void adit_field_set_table(AditField *self, const AditTable *table)
{
    if (self->parameter->type == ADIT_PARAMETER_COLUMN)
        adit_chooser_set_table(ADIT_CHOOSER(self->control), table);
}

void adit_field_suggest(AditField *self, const char *value)
{
    const char *fallback = self->parameter->fallback;

    if (ADIT_IS_CHOOSER(self->control))
        adit_chooser_suggest(ADIT_CHOOSER(self->control), value);
    if (!GTK_IS_ENTRY(self->control))
        return;

    g_autofree char *hint = NULL;
    if (!adit_parameter_allows_automatic(self->parameter))
        hint = g_strdup(fallback ? fallback : value);
    else if (!value || g_str_equal(value, ADIT_AUTOMATIC))
        hint = g_strdup(_("automatic"));
    else
        hint = g_strdup_printf(_("%s (automatic)"), value);
    gtk_entry_set_placeholder_text(GTK_ENTRY(self->control), localize(self, hint));
}

void adit_fields_show(const GPtrArray *fields, const AditJob *job)
{
    for (guint i = 0; i < fields->len; i++) {
        g_autofree char *text =
            adit_job_print(job, adit_field_get_parameter(fields->pdata[i])->key);
        adit_field_set_text(fields->pdata[i], text);
    }
}

AditField *adit_fields_find(const GPtrArray *fields, const char *key)
{
    for (guint i = 0; i < fields->len; i++) {
        if (g_str_equal(adit_field_get_parameter(fields->pdata[i])->key, key))
            return fields->pdata[i];
    }
    return NULL;
}

gboolean adit_fields_check(const GPtrArray *fields, AditJob *job, GError **error)
{
    const gboolean is_valid = adit_fields_read(fields, job, error) && adit_job_check(job, error);

    for (guint i = 0; i < fields->len; i++)
        adit_field_set_unused(
            fields->pdata[i],
            adit_job_explain_unused(job, adit_field_get_parameter(fields->pdata[i])->key));
    return is_valid;
}

GtkWidget *adit_form_new(const AditMethod *method, GPtrArray *fields, GCallback on_changed,
                         void *data)
{
    g_autoptr(GtkSizeGroup) labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    GtkWidget *form = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);

    for (const AditParameter *parameter = method->parameters; parameter->key; parameter++) {
        if (parameter->type == ADIT_PARAMETER_COLUMNS)
            continue;

        AditField *field = adit_field_new(parameter, labels);
        g_signal_connect_swapped(field, "changed", on_changed, data);
        g_ptr_array_add(fields, field);
        gtk_box_append(GTK_BOX(form), GTK_WIDGET(field));
    }
    return form;
}

void adit_field_set_unused(AditField *self, const char *reason)
{
    gtk_widget_set_visible(GTK_WIDGET(self), !reason || !self->parameter->under);
    gtk_widget_set_sensitive(self->control, reason == NULL);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self), reason ? reason : _(self->parameter->help));
}

static void finalize(GObject *object)
{
    g_free(ADIT_FIELD(object)->value);
    G_OBJECT_CLASS(adit_field_parent_class)->finalize(object);
}

static void adit_field_class_init(AditFieldClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    adit_signal_add(class, "changed");
}

static void adit_field_init(AditField *self)
{
}
