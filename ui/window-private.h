/* The main window's parts, shared with the files that hold its actions. */
#pragma once

#include "engine/project/recovery.h"
#include "ui/explorer.h"
#include "ui/exporter.h"
#include "ui/notices.h"
#include "ui/results.h"
#include "ui/row-count.h"
#include "ui/selection-bar.h"
#include "ui/sidebar.h"
#include "ui/steps.h"
#include "ui/table-view.h"
#include "ui/timing-page.h"
#include "ui/window.h"
#include "ui/workbench.h"

/* Of the project. A stamp is text that changes whenever what would be saved does, but for the
 * form. */
typedef struct {
    char *path;        /* or NULL */
    char *stamp;       /* when it was saved or opened */
    char *file_stamp;  /* of its file then */
    char *loading;     /* the path of the one that is being opened; NULL for a recovery */
    AditProject *kept; /* one whose data was not found as saved, for what it says of that */
    gboolean is_recovered;
    gboolean is_saving;
    gboolean closes_then;
    gboolean may_close;
} AditSaving;

/* Of the copy of unsaved work. */
typedef struct {
    AditRecovery *place;
    AditRecovery *offered; /* an earlier process's */
    char *stamp;
    guint timer;
    gboolean is_writing;
    double seconds; /* that the last one took */
} AditCopying;

/* Of live mode. */
typedef struct {
    guint timer;
    AditJob *job; /* the last that was asked for, */
    gint64 time;  /* and of its preparation */
    guint number; /* of the last run that it has made; or 0 */
} AditLive;

struct _AditWindow {
    AdwApplicationWindow parent;
    AditWorkbench *workbench;
    AditPreparation *preparation; /* the workbench's */
    AditRuns *runs;               /* the same */
    AditSelector *selector;
    AditSaving saving;
    AditCopying copying;
    AditLive live;
    AditJob *awaited; /* for the form, once the steps are through */
    AditExporter *exporter;
    char *source_stamp; /* of the open table's file, when it was read */

    GMenu *sources_menu;
    AdwWindowTitle *title;
    GtkWidget *export_button;
    GtkWidget *open_button;
    GtkMenuButton *menu_button;
    AditSelectionBar *selection_bar;
    AdwToastOverlay *toasts;
    AdwToast *toast; /* on show; or NULL */
    guint toast_timer;
    GtkStack *pages;
    AditSidebar *sidebar;
    GtkWidget *switcher;
    AdwViewStack *views;
    AditNotices *data_notices;
    AditTableView *data_view;
    AditSteps *steps;
    AditExplorer *explorer;
    AditResults *results;
    AditTimingPage *timing;
    GtkWidget *status_bar;
    GtkLabel *status;
    GtkProgressBar *progress;
    GtkWidget *finish_button;
    GtkWidget *cancel_button;
    GtkWidget *exporting;
    AditRowCount *row_count;
    GtkLabel *time;
};

void adit_window_show_toast(AditWindow *self, const char *message);

/* The studies while they are in view, and otherwise the runs. */
AditResults *adit_window_get_results(AditWindow *self);

/* The result of a batch job or a project may come without a table, and is then all that shows. */
void adit_window_show_work(AditWindow *self, const char *view);

/* Puts a job in the form, as soon as the table has the class that it names. */
void adit_window_show_job(AditWindow *self, const AditJob *job);

/* Each is in the file of that name. */
void adit_window_add_sources(AditWindow *self);
void adit_window_add_actions(AditWindow *self);
void adit_window_add_runs(AditWindow *self);
void adit_window_add_selection(AditWindow *self);
void adit_window_add_project(AditWindow *self);
void adit_window_add_live(AditWindow *self);

void adit_window_enable(AditWindow *self, const char *name, gboolean is_enabled);
gboolean adit_window_is_on(AditWindow *self, const char *name);

/* Notes the job in the form as run, so that live mode does not run it again. */
void adit_window_settle_live(AditWindow *self);

/* The project. A window that holds work opens it in a new one. */
void adit_window_open_project(AditWindow *self, const char *path);
AditProject *adit_window_collect(AditWindow *self);
char *adit_window_dup_stamp(AditWindow *self);
gboolean adit_window_is_modified(AditWindow *self);
char *adit_window_dup_name(AditWindow *self);

/* Whether another window or program has saved the project's file meanwhile. */
gboolean adit_window_is_overtaken(AditWindow *self);

/* Text that changes when the file does; or NULL, as for a NULL file. */
char *adit_file_dup_stamp(GFile *file);

/* Whether the open table was read from its source, and that has not changed since. */
gboolean adit_window_has_same_source(AditWindow *self);

/* Returns itself if it holds no work, and otherwise a new one. */
AditWindow *adit_window_find_room(AditWindow *self);

/* Asks first if there is unsaved work, and then returns FALSE. */
gboolean adit_window_check_closing(AditWindow *self);

/* Brings the copy for recovery up to date soon, or removes it if all is saved. */
void adit_window_keep_copy(AditWindow *self);
void adit_window_drop_copy(AditWindow *self);

void adit_window_update_runs(AditWindow *self);
void adit_window_update_selection(AditWindow *self);
void adit_window_update_project(AditWindow *self);

/* Enables the actions that can be used now. */
void adit_window_update_actions(AditWindow *self);
