/* The keys, and the window that lists them. */
#include "ui/shortcuts.h"

#include "engine/base/error.h"
#include "ui/widgets.h"

/* An entry without keys starts a group. One without an action is a widget's own, so that an entry
 * of text keeps its keys. Only the first keys are listed. */
static const struct {
    const char *title;
    const char *keys;
    const char *action;
} shortcuts[] = {
    {N_("Files")},
    {N_("Open a table or a project"), "<Control>o", "win.open"},
    {N_("Paste a table"), "<Control>v"},
    {N_("Generate a table"), "<Control>g", "win.generate"},
    {N_("Import options"), "<Control>i", "win.import-options"},
    {N_("Reload"), "<Control><Shift>r", "win.reload"},
    {N_("Save project"), "<Control>s", "win.save"},
    {N_("Save project as"), "<Control><Shift>s", "win.save-as"},
    {N_("Exports")},
    {N_("Export the figure or table"), "<Control>e", "win.export-shown"},
    {N_("Copy the figure or table"), "<Control><Shift>c", "win.copy-shown"},
    {N_("Export a report"), "<Control>p", "win.export-dossier"},
    {N_("Export the data"), "<Control><Alt>e", "win.export-data"},
    {N_("Export the model"), "<Control><Shift>m", "win.export-model"},
    {N_("Export all results"), "<Control><Shift>e", "win.export-report"},
    {N_("Export a batch job"), "<Control><Shift>b", "win.export-job"},
    {N_("Running")},
    {N_("Go to the method"), "<Alt>0", "win.method"},
    {N_("Run, or queue a run"), "<Control>r <Control>Return F5", "win.run"},
    {N_("Live mode"), "<Control>l", "win.live"},
    {N_("Start a study"), "F6", "win.study"},
    {N_("Cancel"), "Escape", "win.cancel"},
    {N_("Undo"), "<Control>z"},
    {N_("Redo"), "<Control><Shift>z"},
    {N_("This run")},
    {N_("Rename"), "F2", "win.rename-run"},
    {N_("Restore its settings"), "<Control>b", "win.restore-run"},
    {N_("Compare"), "<Control>m", "win.compare-runs"},
    {N_("Add its groups as a column"), "<Control><Shift>k", "win.add-grouping"},
    {N_("Apply to another file"), "<Control><Shift>o", "win.apply"},
    {N_("Copy as command"), "<Control><Alt>c", "win.copy-command"},
    {N_("Delete, in the list of runs"), "Delete"},
    {N_("Selection")},
    {N_("Explain selection"), "<Control>d", "win.explain"},
    {N_("Make a class"), "<Control>k", "win.make-class"},
    {N_("Use only these rows"), "<Control>j", "win.keep-selected"},
    {N_("Leave these rows out"), "<Control><Shift>j", "win.drop-selected"},
    {N_("Invert selection"), "<Control>t", "win.invert-selection"},
    {N_("Select nothing"), "<Control><Shift>a", "win.clear-selection"},
    {N_("In a table")},
    {N_("Select the rows behind the cells"), "space"},
    {N_("Add them to the selection"), "<Shift>space"},
    {N_("Take them from it"), "<Control>space"},
    {N_("Sort by the column"), "s"},
    {N_("Mark all cells"), "<Control>a"},
    {N_("Copy the cells"), "<Control>c"},
    {N_("View")},
    {N_("Data"), "<Alt>1", "win.tab::data"},
    {N_("Explore"), "<Alt>2", "win.tab::explore"},
    {N_("Results"), "<Alt>3", "win.tab::results"},
    {N_("Timing"), "<Alt>4", "win.tab::timing"},
    {N_("Zoom in"), "<Control>plus <Control>equal <Control>KP_Add", "win.zoom(1)"},
    {N_("Zoom out"), "<Control>minus <Control>KP_Subtract", "win.zoom(-1)"},
    {N_("Whole figure"), "<Control>0", "win.zoom(0)"},
    {N_("General")},
    {N_("How to read this"), "F1", "win.guide"},
    {N_("Main menu"), "F10"},
    {N_("Keyboard shortcuts"), "<Control>question", "win.shortcuts"},
    {N_("New window"), "<Control>n", "app.new-window"},
    {N_("Close window"), "<Control>w", "window.close"},
    {N_("Quit"), "<Control>q", "app.quit"},
};

void adit_shortcuts_install(GtkApplication *application)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
        g_auto(GStrv) keys = shortcuts[i].action ? g_strsplit(shortcuts[i].keys, " ", -1) : NULL;
        if (keys)
            gtk_application_set_accels_for_action(application, shortcuts[i].action,
                                                  (const char *const *)keys);
    }
}

static GtkWidget *make_line(const char *title, const char *keys, GtkSizeGroup *widths)
{
    g_autofree char *first = g_strndup(keys, strcspn(keys, " "));
    GtkWidget *caps = gtk_shortcut_label_new(first);

    gtk_size_group_add_widget(widths, caps);
    return adit_row_new(12, caps, adit_label_new(_(title), NULL));
}

/* GTK 4.8's own window for this shuffles its groups, and warns of its page numbers. */
void adit_shortcuts_present(GtkWindow *parent)
{
    g_autoptr(GtkSizeGroup) widths = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    GtkWidget *columns[] = {gtk_box_new(GTK_ORIENTATION_VERTICAL, 6),
                            gtk_box_new(GTK_ORIENTATION_VERTICAL, 6)};
    GtkWidget *window = g_object_new(ADW_TYPE_WINDOW, "title", _("Keyboard Shortcuts"),
                                     "transient-for", parent, "destroy-with-parent", TRUE, NULL);
    GtkBox *column = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
        if (shortcuts[i].keys) {
            gtk_box_append(column, make_line(shortcuts[i].title, shortcuts[i].keys, widths));
            continue;
        }
        column = GTK_BOX(columns[i >= G_N_ELEMENTS(shortcuts) / 2]);
        gtk_box_append(column,
                       adit_styled(adit_label_new(_(shortcuts[i].title), "heading"), "group"));
    }

    GtkWidget *body =
        adit_scrolled_new(adit_styled(adit_row_new(36, columns[0], columns[1]), "keys"));
    gtk_widget_set_vexpand(body, TRUE);
    adw_window_set_content(ADW_WINDOW(window), adit_stack_new(0, adw_header_bar_new(), body));
    adit_window_close_on_escape(window);
    gtk_window_present(GTK_WINDOW(window));
}
