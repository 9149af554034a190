/* The form from which a job is made: variables, method, and where it runs. Emits "changed" when
 * the form or its table has. */
#pragma once

#include "ui/preparation.h"

#include <adwaita.h>

#define ADIT_TYPE_SIDEBAR adit_sidebar_get_type()
G_DECLARE_FINAL_TYPE(AditSidebar, adit_sidebar, ADIT, SIDEBAR, AdwBin)

void adit_sidebar_follow(AditSidebar *self, AditPreparation *preparation);
void adit_sidebar_set_busy(AditSidebar *self, gboolean is_busy, gboolean can_run);
GtkWidget *adit_sidebar_get_run_button(AditSidebar *self);

/* NULL, with the first thing that is wrong, if the form is not valid. */
AditJob *adit_sidebar_make_job(AditSidebar *self, GError **error);

/* Sets the place, the threads and the strategy that a scaling study recommends. */
void adit_sidebar_take_advice(AditSidebar *self, const AditJob *advice);

/* FALSE for one that has no form here. */
gboolean adit_sidebar_choose_method(AditSidebar *self, const AditMethod *method);

/* Its method, settings and place, but not its roles. */
void adit_sidebar_show_job(AditSidebar *self, const AditJob *job);

void adit_sidebar_show_guide(AditSidebar *self);

/* On the list of methods. */
void adit_sidebar_focus(AditSidebar *self);
