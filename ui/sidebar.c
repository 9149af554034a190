/* The form from which a job is made. Its fields come from the methods' declarations. */
#include "ui/sidebar.h"

#include "engine/base/error.h"
#include "engine/report/guides.h"
#include "engine/run/cores.h"
#include "ui/background.h"
#include "ui/field.h"
#include "ui/guide.h"
#include "ui/places.h"
#include "ui/variables.h"
#include "ui/widgets.h"

#include <math.h>

/* Each method keeps its own fields, so that its values outlast a visit to another. */
typedef struct {
    const AditMethod *method;
    GPtrArray *fields;
    GtkWidget *page;
    GtkDropDown *presets; /* the defaults, the method's presets, then "Custom"; or NULL */
} Form;

struct _AditSidebar {
    AdwBin parent;
    guint usable_cores;
    gboolean is_updating;
    GArray *forms;
    GPtrArray *shared_fields; /* outside the forms, and common to them */
    AditVariables *variables;
    AditPlaces *places;
    GtkDropDown *methods;
    GtkWidget *guide_button;

    GtkSizeGroup *labels;
    GtkBox *variables_box;
    GtkBox *method_box;
    GtkBox *method_heading;
    GtkBox *run_box;
    GtkLabel *cores_label;
    GtkWidget *run_button;
};

G_DEFINE_FINAL_TYPE(AditSidebar, adit_sidebar, ADW_TYPE_BIN)

static Form *get_form(AditSidebar *self)
{
    return &g_array_index(self->forms, Form, gtk_drop_down_get_selected(self->methods));
}

AditJob *adit_sidebar_make_job(AditSidebar *self, GError **error)
{
    g_autoptr(AditJob) job = adit_job_new(get_form(self)->method);

    if (!adit_fields_read(get_form(self)->fields, job, error))
        return NULL;
    if (adit_job_find_parameter(job, "inputs"))
        adit_variables_apply(self->variables, job);
    return adit_places_apply(self->places, job, error) && adit_job_check(job, error)
               ? g_steal_pointer(&job)
               : NULL;
}

/* The job that an entry of the presets' list stands for, or NULL for "Custom". */
static AditJob *make_preset(const AditMethod *method, guint position)
{
    if (position > 0 && !method->presets[position - 1].key)
        return NULL;

    AditJob *job = adit_job_new(method);
    if (position > 0)
        adit_job_apply_preset(job, &method->presets[position - 1]);
    return job;
}

/* Whether choosing an entry sets this parameter: only those that some preset names. */
static gboolean is_preset_key(const AditMethod *method, const char *key)
{
    for (const AditPreset *preset = method->presets; preset->key; preset++) {
        for (const AditSetting *setting = preset->settings; setting->key; setting++) {
            if (g_str_equal(setting->key, key))
                return TRUE;
        }
    }
    return FALSE;
}

static void show_matching_preset(const Form *form, const AditJob *job)
{
    guint position = 0;

    for (;; position++) {
        g_autoptr(AditJob) preset = make_preset(form->method, position);
        gboolean matches = TRUE;
        for (size_t i = 0; preset && adit_job_get_parameter(job, i); i++) {
            const char *key = adit_job_get_parameter(job, i)->key;
            g_autofree char *actual = adit_job_print(job, key);
            g_autofree char *wanted = adit_job_print(preset, key);
            matches &= !is_preset_key(form->method, key) || g_strcmp0(actual, wanted) == 0;
        }
        if (matches)
            break;
    }
    gtk_drop_down_set_selected(form->presets, position);
}

static void suggest(AditField *field, double value)
{
    adit_field_suggest(field, isnan(value) ? NULL : adit_format_number(value, 4, ADIT_TEXT));
}

static void refresh(AditSidebar *self)
{
    if (self->is_updating)
        return;

    const Form *form = get_form(self);
    const AditMethod *method = form->method;
    const AditTable *table = adit_variables_get_table(self->variables);
    g_autoptr(AditJob) job = adit_job_new(method);

    adit_fields_read(form->fields, job, NULL);
    const char *why_serial = adit_job_explain_unused(job, "threads");

    self->is_updating = TRUE;
    adit_places_suit(self->places, job);
    adit_places_apply(self->places, job, NULL);
    adit_variables_take_categories(self->variables, method->classifies);
    for (guint i = 0; i < form->fields->len; i++) {
        AditField *field = form->fields->pdata[i];
        const char *key = adit_field_get_parameter(field)->key;
        if (adit_variables_are_settled(self->variables))
            adit_field_set_target(field, adit_variables_get_target(self->variables));
        adit_field_set_unused(field, adit_job_explain_unused(job, key));
        if (g_str_equal(key, "threads"))
            suggest(field, adit_job_is_on_cluster(job) ? NAN
                           : why_serial                ? 1.0
                                                       : self->usable_cores);
        else if (method->suggest)
            suggest(field, method->suggest(job, key, table ? adit_table_get_rows(table) : 0));
    }
    for (guint i = 0; i < self->forms->len; i++)
        gtk_widget_set_visible(g_array_index(self->forms, Form, i).page,
                               g_array_index(self->forms, Form, i).page == form->page);
    if (form->presets)
        show_matching_preset(form, job);

    gtk_widget_set_tooltip_text(GTK_WIDGET(self->methods), _(method->help));
    adit_guide_button_set(self->guide_button, _(method->label), adit_guide_to_method(method));
    gtk_widget_set_sensitive(GTK_WIDGET(adit_fields_find(self->shared_fields, "missing")),
                             method->learns);
    self->is_updating = FALSE;
    g_signal_emit_by_name(self, "changed");
}

static void apply_preset(AditSidebar *self)
{
    const Form *form = get_form(self);

    if (self->is_updating)
        return;

    g_autoptr(AditJob) preset =
        make_preset(form->method, gtk_drop_down_get_selected(form->presets));
    self->is_updating = TRUE;
    for (guint i = 0; preset && i < form->fields->len; i++) {
        const char *key = adit_field_get_parameter(form->fields->pdata[i])->key;
        g_autofree char *text = adit_job_print(preset, key);
        if (is_preset_key(form->method, key))
            adit_field_set_text(form->fields->pdata[i], text);
    }
    self->is_updating = FALSE;
    refresh(self);
}

static void add_presets(AditSidebar *self, Form *form)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    g_autoptr(GString) help = g_string_new(_("Fills in several settings at once."));

    g_ptr_array_add(labels, _("Recommended"));
    for (const AditPreset *preset = form->method->presets; preset->key; preset++) {
        g_ptr_array_add(labels, _(preset->label));
        g_string_append_printf(help, "\n\n%s", _(preset->help));
    }
    g_ptr_array_add(labels, _("Custom"));

    form->presets = GTK_DROP_DOWN(adit_drop_down_new());
    adit_drop_down_set_choices(form->presets, (const char **)labels->pdata, 0);
    g_signal_connect_swapped(form->presets, "notify::selected", G_CALLBACK(apply_preset), self);
    gtk_box_append(GTK_BOX(form->page), adit_field_wrap(_("Settings"), help->str,
                                                        GTK_WIDGET(form->presets), self->labels));
}

static GtkWidget *add_field(AditSidebar *self, const AditParameter *parameter, GPtrArray *fields)
{
    AditField *field = adit_field_new(parameter, self->labels);

    g_signal_connect_swapped(field, "changed", G_CALLBACK(refresh), self);
    g_ptr_array_add(fields, field);
    return GTK_WIDGET(field);
}

/* Methods with one list of parameters have one form, so that they are compared on equal terms. */
static gboolean share_form(AditSidebar *self, const AditMethod *method)
{
    for (guint i = 0; method->parameters && i < self->forms->len; i++) {
        Form form = g_array_index(self->forms, Form, i);
        if (form.method->parameters != method->parameters)
            continue;
        form.method = method;
        g_ptr_array_ref(form.fields);
        g_array_append_val(self->forms, form);
        return TRUE;
    }
    return FALSE;
}

static void add_form(AditSidebar *self, const AditMethod *method)
{
    g_autoptr(AditJob) job = adit_job_new(method);
    g_autoptr(GtkWidget) rare = g_object_ref_sink(gtk_box_new(GTK_ORIENTATION_VERTICAL, 6));
    Form form = {method, g_ptr_array_new(), gtk_box_new(GTK_ORIENTATION_VERTICAL, 6)};

    if (method->presets)
        add_presets(self, &form);
    for (size_t i = 0; adit_job_get_parameter(job, i); i++) {
        const AditParameter *parameter = adit_job_get_parameter(job, i);
        AditField *shared = adit_fields_find(self->shared_fields, parameter->key);
        if (shared)
            g_ptr_array_add(form.fields, shared);
        else if (parameter->type != ADIT_PARAMETER_COLUMN &&
                 parameter->type != ADIT_PARAMETER_COLUMNS && !adit_places_sets(parameter->key) &&
                 !(method->is_unscaled && g_str_equal(parameter->key, "scale")))
            gtk_box_append(GTK_BOX(parameter->is_rare ? rare : form.page),
                           add_field(self, parameter, form.fields));
    }
    if (gtk_widget_get_first_child(rare)) {
        GtkWidget *expander = gtk_expander_new(_("More options"));
        adit_widget_describe(expander, _("More options"), NULL);
        gtk_widget_set_margin_top(rare, 6);
        gtk_widget_set_margin_top(expander, 4);
        gtk_expander_set_child(GTK_EXPANDER(expander), rare);
        gtk_box_append(GTK_BOX(form.page), expander);
    }
    gtk_box_append(self->method_box, form.page);
    g_array_append_val(self->forms, form);
}

static void *find_cores(void *data, AditMonitor *monitor, GError **error)
{
    AditCores cores = adit_cores_find("/");

    return g_memdup2(&cores, sizeof cores);
}

static void show_cores(void *owner, void *was_asked, void *result, const GError *error)
{
    AditSidebar *self = owner;
    const AditCores *cores = result;

    self->usable_cores = MIN(cores->usable, ADIT_MOST_THREADS);
    if (was_asked) {
        g_autofree char *found = adit_cores_describe(cores);
        gtk_label_set_text(self->cores_label, found);
        gtk_widget_set_visible(GTK_WIDGET(self->cores_label), TRUE);
        adit_field_set_text(adit_fields_find(self->shared_fields, "threads"),
                            adit_format_number(self->usable_cores, ADIT_DIGITS_EXACT, ADIT_TEXT));
    }
    refresh(self);
}

static const AditWork counting_cores = {find_cores, show_cores, NULL, g_free};

static void ask_for_cores(AditSidebar *self)
{
    adit_background_start(self, &counting_cores, GINT_TO_POINTER(TRUE));
}

void adit_sidebar_follow(AditSidebar *self, AditPreparation *preparation)
{
    adit_variables_follow(self->variables, preparation);
}

static void copy_to_field(const GPtrArray *fields, const AditJob *job, const char *key)
{
    g_autofree char *text = adit_fields_find(fields, key) ? adit_job_print(job, key) : NULL;

    if (text)
        adit_field_set_text(adit_fields_find(fields, key), text);
}

void adit_sidebar_take_advice(AditSidebar *self, const AditJob *advice)
{
    for (guint i = 0; i < self->forms->len; i++) {
        if (g_array_index(self->forms, Form, i).method == adit_job_get_method(advice))
            copy_to_field(g_array_index(self->forms, Form, i).fields, advice, "strategy");
    }
    copy_to_field(self->shared_fields, advice, "threads");
    adit_places_show(self->places, advice);
}

gboolean adit_sidebar_choose_method(AditSidebar *self, const AditMethod *method)
{
    for (guint i = 0; i < self->forms->len; i++) {
        if (g_array_index(self->forms, Form, i).method == method)
            gtk_drop_down_set_selected(self->methods, i);
    }
    return get_form(self)->method == method;
}

void adit_sidebar_show_job(AditSidebar *self, const AditJob *job)
{
    if (!adit_sidebar_choose_method(self, adit_job_get_method(job)))
        return;
    self->is_updating = TRUE;
    adit_fields_show(get_form(self)->fields, job);
    self->is_updating = FALSE;
    adit_places_show(self->places, job);
}

void adit_sidebar_set_busy(AditSidebar *self, gboolean is_busy, gboolean can_run)
{
    gtk_widget_set_tooltip_text(self->run_button,
                                !can_run  ? _("Adit is busy. Wait, or cancel in the status bar.")
                                : is_busy ? _("Queue this run after the one under way (Ctrl+R)")
                                          : _("Run the method on the open table (Ctrl+R)"));
}

void adit_sidebar_show_guide(AditSidebar *self)
{
    gtk_menu_button_popup(GTK_MENU_BUTTON(self->guide_button));
}

void adit_sidebar_focus(AditSidebar *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->methods));
}

GtkWidget *adit_sidebar_get_run_button(AditSidebar *self)
{
    return self->run_button;
}

static void clear_form(void *data)
{
    g_ptr_array_unref(((Form *)data)->fields);
}

static void dispose(GObject *object)
{
    ADIT_SIDEBAR(object)->is_updating = TRUE;
    G_OBJECT_CLASS(adit_sidebar_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    g_array_unref(ADIT_SIDEBAR(object)->forms);
    g_ptr_array_unref(ADIT_SIDEBAR(object)->shared_fields);
    G_OBJECT_CLASS(adit_sidebar_parent_class)->finalize(object);
}

static void adit_sidebar_class_init(AditSidebarClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    adit_signal_add(class, "changed");
    gtk_widget_class_set_template_from_resource(widget, ADIT_RESOURCE("ui/sidebar.ui"));
    gtk_widget_class_bind_template_child(widget, AditSidebar, labels);
    gtk_widget_class_bind_template_child(widget, AditSidebar, variables_box);
    gtk_widget_class_bind_template_child(widget, AditSidebar, method_box);
    gtk_widget_class_bind_template_child(widget, AditSidebar, method_heading);
    gtk_widget_class_bind_template_child(widget, AditSidebar, run_box);
    gtk_widget_class_bind_template_child(widget, AditSidebar, cores_label);
    gtk_widget_class_bind_template_child(widget, AditSidebar, run_button);
    gtk_widget_class_bind_template_callback(widget, ask_for_cores);
}

static void adit_sidebar_init(AditSidebar *self)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);

    gtk_widget_init_template(GTK_WIDGET(self));
    self->usable_cores = 1;
    self->shared_fields = g_ptr_array_new();
    self->forms = g_array_new(FALSE, FALSE, sizeof(Form));
    g_array_set_clear_func(self->forms, clear_form);

    self->variables = adit_variables_new(self->labels);
    gtk_box_append(self->variables_box, GTK_WIDGET(self->variables));
    gtk_box_append(GTK_BOX(self->variables),
                   add_field(self, adit_parameters_find(adit_data_parameters, "missing"),
                             self->shared_fields));
    self->places = adit_places_new(self->labels);
    gtk_box_append(self->run_box, GTK_WIDGET(self->places));
    gtk_box_append(
        self->run_box,
        add_field(self, adit_parameters_find(adit_run_parameters, "threads"), self->shared_fields));

    self->methods = GTK_DROP_DOWN(adit_drop_down_new());
    adit_widget_describe(self->methods, _("Method"), NULL);
    self->guide_button = adit_guide_button_new(_("How to read this method"));
    gtk_box_append(self->method_heading,
                   adit_styled(adit_styled(self->guide_button, "flat"), "tool"));
    gtk_box_append(self->method_box, GTK_WIDGET(self->methods));
    for (size_t i = 0; adit_methods_get(i); i++) {
        if (adit_methods_get(i)->is_tool)
            continue;
        g_ptr_array_add(names, _(adit_methods_get(i)->label));
        if (!share_form(self, adit_methods_get(i)))
            add_form(self, adit_methods_get(i));
    }
    adit_drop_down_set_choices(self->methods, (const char **)names->pdata, 0);
    g_signal_connect_swapped(self->methods, "notify::selected", G_CALLBACK(refresh), self);
    g_signal_connect_swapped(self->variables, "changed", G_CALLBACK(refresh), self);
    g_signal_connect_swapped(self->places, "changed", G_CALLBACK(refresh), self);

    adit_sidebar_set_busy(self, FALSE, TRUE);
    adit_background_start(self, &counting_cores, NULL);
}
