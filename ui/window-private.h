/* The main window's parts, shared with the files that hold its actions. */
#pragma once

#include "ui/explorer.h"
#include "ui/exporter.h"
#include "ui/notices.h"
#include "ui/results.h"
#include "ui/row-count.h"
#include "ui/sidebar.h"
#include "ui/steps.h"
#include "ui/table-view.h"
#include "ui/timing-page.h"
#include "ui/window.h"
#include "ui/workbench.h"

struct _AditWindow {
    AdwApplicationWindow parent;
    AditWorkbench *workbench;
    AditPreparation *preparation; /* the workbench's */
    AditExporter *exporter;
    char *source_stamp; /* of the open table's file, when it was read */

    GMenu *sources_menu;
    AdwWindowTitle *title;
    GtkWidget *export_button;
    AdwToastOverlay *toasts;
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

void adit_window_add_sources(AditWindow *self);
void adit_window_add_actions(AditWindow *self);

/* Enables the actions that can be used now. */
void adit_window_update_actions(AditWindow *self);
