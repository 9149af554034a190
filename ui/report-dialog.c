/* The dialog that chooses the runs of a report, and its format. */
#include "ui/report-dialog.h"

#include "engine/base/error.h"
#include "engine/project/record.h"
#include "ui/field.h"
#include "ui/settings.h"
#include "ui/widgets.h"

static const char *const suffixes[] = {"html", "pdf"};

/* Freed with the window. */
typedef struct {
    GtkWindow *window;
    AditExporter *exporter;
    GPtrArray *records;
    GPtrArray *ticks; /* one for each */
    GtkWidget *title;
    GtkWidget *format;
    GtkWidget *accept;
} Dialog;

static void free_dialog(void *data)
{
    g_autofree Dialog *dialog = data;

    g_ptr_array_unref(dialog->records);
    g_ptr_array_unref(dialog->ticks);
}

static GPtrArray *list_chosen(const Dialog *dialog)
{
    GPtrArray *chosen = adit_records_new();

    for (guint i = 0; i < dialog->records->len; i++) {
        if (gtk_check_button_get_active(dialog->ticks->pdata[i]))
            g_ptr_array_add(chosen, adit_record_ref(dialog->records->pdata[i]));
    }
    return chosen;
}

static void check(const Dialog *dialog)
{
    g_autoptr(GPtrArray) chosen = list_chosen(dialog);

    gtk_widget_set_sensitive(dialog->accept, chosen->len > 0);
}

static void save(const Dialog *dialog)
{
    const guint format = gtk_drop_down_get_selected(GTK_DROP_DOWN(dialog->format));

    adit_settings_set_number("report-as-pdf", (int)format);
    gtk_widget_hide(GTK_WIDGET(dialog->window));
    adit_exporter_save_dossier(dialog->exporter, list_chosen(dialog),
                               gtk_editable_get_text(GTK_EDITABLE(dialog->title)),
                               suffixes[format]);
    gtk_window_destroy(dialog->window);
}

static GtkWidget *list_runs(Dialog *dialog, const GPtrArray *records)
{
    GtkWidget *list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);

    for (guint i = 0; i < records->len; i++) {
        g_autofree char *title = adit_record_dup_title(records->pdata[i]);
        GtkWidget *tick = g_object_new(GTK_TYPE_CHECK_BUTTON, "active", TRUE, "child",
                                       adit_line_new(title, NULL), NULL);

        adit_widget_describe(tick, title, NULL);
        g_signal_connect_swapped(tick, "toggled", G_CALLBACK(check), dialog);
        g_ptr_array_add(dialog->records, adit_record_ref(records->pdata[i]));
        g_ptr_array_add(dialog->ticks, tick);
        gtk_box_append(GTK_BOX(list), tick);
    }
    return list;
}

void adit_report_dialog_present(void *parent, AditExporter *exporter, const GPtrArray *records,
                                const char *title)
{
    g_autoptr(GtkSizeGroup) labels = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    Dialog *dialog = g_memdup2(
        &(Dialog){g_object_new(ADW_TYPE_WINDOW, "default-width", 440, NULL), exporter,
                  adit_records_new(), g_ptr_array_new(),
                  g_object_new(GTK_TYPE_ENTRY, "text", title, "activates-default", TRUE, NULL),
                  adit_drop_down_new()},
        sizeof(Dialog));
    GtkWidget *form = adit_stack_new(
        8, adit_field_wrap(_("Title"), _("The heading of the report."), dialog->title, labels),
        adit_field_wrap(_("Format"), _("Either is one file, with the figures in it."),
                        dialog->format, labels),
        list_runs(dialog, records));

    adit_drop_down_set_choices(GTK_DROP_DOWN(dialog->format), (const char *[]){"HTML", "PDF", NULL},
                               adit_settings_get_number("report-as-pdf") != 0);
    dialog->accept = adit_dialog_frame(dialog->window, parent, _("Export Report"), _("_Save…"),
                                       adit_scrolled_new(adit_styled(form, "padded")));
    g_object_set_data_full(G_OBJECT(dialog->window), "dialog", dialog, free_dialog);
    g_signal_connect_swapped(dialog->accept, "clicked", G_CALLBACK(save), dialog);
    gtk_window_set_focus(dialog->window, dialog->title);
    gtk_window_present(dialog->window);
}
