/* The folder of --out. */
#include "app/out-folder.h"

#include "engine/base/error.h"
#include "engine/base/save.h"
#include "engine/data/levels.h"
#include "engine/report/guides.h"
#include "engine/run/job.h"

#include <signal.h>
#include <stdatomic.h>

static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
static atomic_int held_signal;

static void hold_signal(int number)
{
    held_signal = number;
}

static gboolean save_undisturbed(const AditReport *report, const AditExport *export,
                                 const char *folder, GError **error)
{
    const struct sigaction once = {.sa_handler = hold_signal,
                                   .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    struct sigaction usual[G_N_ELEMENTS(endings)];

    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        sigaction(endings[i], NULL, &usual[i]);
        if (usual[i].sa_handler == SIG_DFL)
            sigaction(endings[i], &once, NULL);
    }

    const gboolean is_saved = adit_export_save_report(report, export, folder, error);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        sigaction(endings[i], &usual[i], NULL);
    if (held_signal)
        raise(held_signal);
    return is_saved;
}

static gboolean has_figure(const AditReport *report, const char *id)
{
    for (guint i = 0; i < report->figures->len; i++) {
        if (g_str_equal(((const AditFigure *)report->figures->pdata[i])->id, id))
            return TRUE;
    }
    return FALSE;
}

/* Whether some run saves a file of this name, and this one does not. */
static gboolean is_of_another_run(const char *name, const AditReport *report,
                                  const AditExport *export)
{
    g_auto(GStrv) parts = g_strsplit(name, ".", 2);
    const char *id = parts[0];
    const char *suffix = parts[1] ? parts[1] : "";

    if (g_str_equal(name, "model.json"))
        return !report->model;
    if (g_str_equal(name, "rows.tsv"))
        return report->row_outputs->len == 0;
    if (g_str_equal(suffix, "tsv"))
        return adit_guides_know(id, TRUE) && !adit_report_find_table(report, id);
    return g_strv_contains((const char *[]){"png", "svg", "pdf", NULL}, suffix) &&
           adit_guides_know(id, FALSE) &&
           !(g_str_equal(suffix, adit_export_get_suffix(export)) && has_figure(report, id));
}

static GPtrArray *list_files_read(const AditReport *report)
{
    g_autoptr(GPtrArray) keys = adit_job_list_files(report->job);
    GPtrArray *paths = g_ptr_array_new();

    g_ptr_array_extend(paths, report->data_paths, NULL, NULL);
    for (guint i = 0; i < keys->len; i++)
        g_ptr_array_add(paths, (char *)adit_job_get_text(report->job, keys->pdata[i]));
    return paths;
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

/* They are never removed: the user may have made them, or may be collecting several runs. */
static void warn_of_other_runs(const AditReport *report, const AditExport *export,
                               const char *folder, GPtrArray *warnings)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) read = list_files_read(report);
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);

    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (is_of_another_run(name, report, export) && adit_can_replace(path, read, NULL))
            g_ptr_array_add(others, g_filename_display_name(name));
    }
    if (others->len == 0)
        return;
    g_ptr_array_sort(others, compare_names);

    g_autofree char *shown = g_filename_display_name(folder);
    g_autofree char *names = adit_names_list(others);
    g_ptr_array_add(
        warnings,
        g_strdup_printf(_("“%s” also holds files that are not of this run: %s."), shown, names));
}

gboolean adit_out_folder_save(const AditReport *report, const AditExport *export,
                              const char *folder, GPtrArray *warnings, GError **error)
{
    if (!save_undisturbed(report, export, folder, error))
        return FALSE;
    warn_of_other_runs(report, export, folder, warnings);
    return TRUE;
}
