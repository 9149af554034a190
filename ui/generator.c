/* The dialog that asks what table to generate. */
#include "ui/generator.h"

#include "engine/base/error.h"
#include "engine/generate/generate.h"
#include "ui/field.h"
#include "ui/widgets.h"

typedef struct {
    AdwMessageDialog *dialog;
    AditGenerateFunc generate;
    AditJob *job;
    GPtrArray *fields;
    GtkWidget *problem;
} Generator;

static void free_generator(void *data)
{
    g_autofree Generator *generator = data;

    adit_job_free(generator->job);
    g_ptr_array_unref(generator->fields);
}

static void refresh(Generator *generator)
{
    g_autoptr(GError) error = NULL;
    const gboolean is_valid = adit_fields_read(generator->fields, generator->job, &error) &&
                              adit_job_check(generator->job, &error);

    for (guint i = 0; i < generator->fields->len; i++) {
        AditField *field = generator->fields->pdata[i];
        adit_field_set_unused(
            field, adit_job_explain_unused(generator->job, adit_field_get_parameter(field)->key));
    }
    gtk_label_set_text(GTK_LABEL(generator->problem), is_valid ? "" : error->message);
    gtk_widget_set_visible(generator->problem, !is_valid);
    adw_message_dialog_set_response_enabled(generator->dialog, "generate", is_valid);
}

static void on_generate(Generator *generator)
{
    generator->generate(gtk_window_get_transient_for(GTK_WINDOW(generator->dialog)),
                        generator->job);
}

void adit_generator_present(GtkWindow *parent, AditGenerateFunc generate)
{
    GtkWidget *dialog =
        adw_message_dialog_new(parent, _(adit_generate_method.label), _(adit_generate_method.help));
    GtkWidget *form = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    g_autoptr(GtkSizeGroup) labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    Generator *generator = g_new(Generator, 1);

    *generator =
        (Generator){ADW_MESSAGE_DIALOG(dialog), generate, adit_job_new(&adit_generate_method),
                    g_ptr_array_new(), adit_label_new(NULL, "error")};
    g_object_set_data_full(G_OBJECT(dialog), "generator", generator, free_generator);
    for (const AditParameter *parameter = adit_generate_method.parameters; parameter->key;
         parameter++) {
        AditField *field = adit_field_new(parameter, labels);
        g_signal_connect_swapped(field, "changed", G_CALLBACK(refresh), generator);
        g_ptr_array_add(generator->fields, field);
        gtk_box_append(GTK_BOX(form), GTK_WIDGET(field));
    }
    g_object_set(generator->problem, "wrap", TRUE, "max-width-chars", 1, NULL);
    gtk_box_append(GTK_BOX(form), generator->problem);
    gtk_widget_add_css_class(form, "job-form");
    gtk_widget_set_size_request(form, 310, -1);

    gtk_window_set_title(GTK_WINDOW(dialog), _(adit_generate_method.label));
    adw_message_dialog_set_extra_child(generator->dialog, form);
    adw_message_dialog_add_responses(generator->dialog, "close", _("_Cancel"), "generate",
                                     _("_Generate"), NULL);
    adw_message_dialog_set_response_appearance(generator->dialog, "generate",
                                               ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(generator->dialog, "generate");
    g_signal_connect_swapped(dialog, "response::generate", G_CALLBACK(on_generate), generator);
    refresh(generator);
    gtk_window_present(GTK_WINDOW(dialog));
}
