/* The form for a scaling study, and the studies that have run. */
#include "ui/timing-page.h"

#include "engine/base/error.h"
#include "engine/timing/study.h"
#include "ui/field.h"
#include "ui/widgets.h"

enum { CHOICE_WIDTH = 200 };

struct _AditTimingPage {
    GtkBox parent;
    GPtrArray *fields;
    AditResults *studies;
    GtkWidget *verdict;
    GtkWidget *advice_button;
};

G_DEFINE_FINAL_TYPE(AditTimingPage, adit_timing_page, GTK_TYPE_BOX)

AditJob *adit_timing_page_make_study(AditTimingPage *self, GError **error)
{
    g_autoptr(AditJob) study = adit_job_new(&adit_study_method);

    return adit_fields_read(self->fields, study, error) && adit_job_check(study, error)
               ? g_steal_pointer(&study)
               : NULL;
}

AditResults *adit_timing_page_get_studies(AditTimingPage *self)
{
    return self->studies;
}

/* There is room for only the fields that count. */
static void on_edited(AditTimingPage *self)
{
    g_autoptr(AditJob) study = adit_job_new(&adit_study_method);

    adit_fields_read(self->fields, study, NULL);
    for (guint i = 0; i < self->fields->len; i++)
        gtk_widget_set_visible(
            self->fields->pdata[i],
            !adit_job_explain_unused(study, adit_field_get_parameter(self->fields->pdata[i])->key));
}

static void show_verdict(AditTimingPage *self)
{
    const AditReport *report = adit_results_get_report(self->studies);

    gtk_widget_set_visible(gtk_widget_get_parent(self->verdict), report != NULL);
    gtk_widget_set_visible(self->advice_button, report && report->advice);
    gtk_label_set_text(GTK_LABEL(self->verdict), report ? report->verdict : "");
}

/* Each label stands above its control. */
static void add_field(AditTimingPage *self, GtkWidget *form, const AditParameter *parameter)
{
    g_autoptr(GtkSizeGroup) alone = gtk_size_group_new(GTK_SIZE_GROUP_NONE);
    AditField *field = adit_field_new(parameter, alone);

    g_object_set(field, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 2, "hexpand",
                 parameter->type != ADIT_PARAMETER_INTEGER, "width-request",
                 parameter->choices ? CHOICE_WIDTH : -1, NULL);
    if (parameter->type == ADIT_PARAMETER_NUMBERS)
        adit_field_suggest(field, _("automatic"));
    g_ptr_array_add(self->fields, field);
    gtk_box_append(GTK_BOX(form), GTK_WIDGET(field));
    g_signal_connect_swapped(field, "changed", G_CALLBACK(on_edited), self);
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(ADIT_TIMING_PAGE(object)->fields);
    G_OBJECT_CLASS(adit_timing_page_parent_class)->finalize(object);
}

static void adit_timing_page_class_init(AditTimingPageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void adit_timing_page_init(AditTimingPage *self)
{
    GtkWidget *form = adit_styled(
        adit_styled(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10), "job-form"), "study-form");
    GtkWidget *start =
        adit_with_action(adit_button_new(GTK_TYPE_BUTTON, _("Start _Study"), NULL,
                                         _("Time the job on the left under each setting")),
                         "win.study");

    self->fields = g_ptr_array_new();
    for (const AditParameter *parameter = adit_study_method.parameters; parameter->key; parameter++)
        add_field(self, form, parameter);
    gtk_widget_set_valign(start, GTK_ALIGN_END);
    gtk_box_append(GTK_BOX(form), start);

    self->verdict = adit_paragraph_new(NULL, NULL);
    self->advice_button =
        adit_with_action(adit_button_new(GTK_TYPE_BUTTON, _("_Use This Setting"), NULL,
                                         _("Put the recommended setting in the form on the left")),
                         "win.take-advice");
    self->studies = g_object_new(ADIT_TYPE_RESULTS, "vexpand", TRUE, NULL);
    gtk_widget_set_hexpand(self->verdict, TRUE);
    gtk_widget_set_valign(self->advice_button, GTK_ALIGN_CENTER);
    adit_results_hold_studies(self->studies);
    g_signal_connect_object(self->studies, "changed", G_CALLBACK(show_verdict), self,
                            G_CONNECT_SWAPPED);

    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    gtk_box_append(GTK_BOX(self), form);
    gtk_box_append(GTK_BOX(self),
                   adit_styled(adit_row_new(12, self->verdict, self->advice_button), "verdict"));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->studies));
    on_edited(self);
    show_verdict(self);
}
