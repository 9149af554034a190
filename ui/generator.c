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
    const gboolean is_valid = adit_fields_check(generator->fields, generator->job, &error);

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
    Generator *generator = g_new(Generator, 1);

    *generator =
        (Generator){ADW_MESSAGE_DIALOG(dialog), generate, adit_job_new(&adit_generate_method),
                    g_ptr_array_new(), adit_paragraph_new(NULL, "error")};
    g_object_set_data_full(G_OBJECT(dialog), "generator", generator, free_generator);

    GtkWidget *form =
        adit_form_new(&adit_generate_method, generator->fields, G_CALLBACK(refresh), generator);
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
    adit_window_confirm_on_enter(dialog);
    refresh(generator);
    gtk_window_present(GTK_WINDOW(dialog));
}
