/* The main window's parts, shared with the file that holds its actions. */
#pragma once

#include "ui/exporter.h"
#include "ui/notices.h"
#include "ui/results.h"
#include "ui/sidebar.h"
#include "ui/table-view.h"
#include "ui/window.h"
#include "ui/workbench.h"

struct _AditWindow {
    AdwApplicationWindow parent;
    AditWorkbench *workbench;
    AditExporter *exporter;

    GMenu *sources_menu;
    AdwWindowTitle *title;
    GtkWidget *export_button;
    AdwToastOverlay *toasts;
    GtkStack *pages;
    AditSidebar *sidebar;
    AdwViewStack *views;
    AditNotices *data_notices;
    AditTableView *data_view;
    AditResults *results;
    GtkWidget *status_bar;
    GtkLabel *status;
    GtkProgressBar *progress;
    GtkWidget *cancel_button;
    GtkWidget *exporting;
    GtkLabel *time;
};

void adit_window_add_actions(AditWindow *self);

/* Enables the actions that can be used now. */
void adit_window_update_actions(AditWindow *self);
