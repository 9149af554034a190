/* A label and the control for one parameter, other than a list of columns. Emits "changed". */
#pragma once

#include "engine/run/job.h"

#include <gtk/gtk.h>

#define ADIT_TYPE_FIELD adit_field_get_type()
G_DECLARE_FINAL_TYPE(AditField, adit_field, ADIT, FIELD, GtkBox)

/* It starts at the parameter's default. The label joins `labels`, so that fields line up. */
AditField *adit_field_new(const AditParameter *parameter, GtkSizeGroup *labels);

/* The same layout around a control of the caller's own. */
GtkWidget *adit_field_wrap(const char *label, const char *help, GtkWidget *control,
                           GtkSizeGroup *labels);

const AditParameter *adit_field_get_parameter(AditField *self);

/* The value as it would be typed on the command line; NULL stands for the default. */
const char *adit_field_get_text(AditField *self);
void adit_field_set_text(AditField *self, const char *text);

/* The checked value. A failure names the field, and marks it until it is mended. */
JsonNode *adit_field_read(AditField *self, GError **error);

/* Sets every valid value of some fields in a job. Of the invalid ones that matter, the first is
 * reported. */
gboolean adit_fields_read(const GPtrArray *fields, AditJob *job, GError **error);

/* For a field that has a number for each class. `target` may be NULL. */
void adit_field_set_target(AditField *self, const AditColumn *target);

/* Shows what an automatic number would be; NaN if that is not known. */
void adit_field_suggest(AditField *self, double value);

/* Disables the control and says why, or with NULL enables it. One that belongs to another choice is
 * hidden. */
void adit_field_set_unused(AditField *self, const char *reason);
