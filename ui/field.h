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

/* For a field of text: adds a word at its end, and goes on typing there. */
void adit_field_append_word(AditField *self, const char *word);

/* The checked value. A failure names the field, and marks it until it is mended. */
JsonNode *adit_field_read(AditField *self, GError **error);

/* Sets every valid value of some fields in a job. Of the invalid ones that matter, the first is
 * reported. */
gboolean adit_fields_read(const GPtrArray *fields, AditJob *job, GError **error);

/* The same, and checks the job, and disables the fields that have no effect in it. */
gboolean adit_fields_check(const GPtrArray *fields, AditJob *job, GError **error);

/* NULL if none is for this key. */
AditField *adit_fields_find(const GPtrArray *fields, const char *key);

void adit_fields_show(const GPtrArray *fields, const AditJob *job);

/* A box of fields for a method's own parameters, which are also added to `fields`. */
GtkWidget *adit_form_new(const AditMethod *method, GPtrArray *fields, GCallback on_changed,
                         void *data);

/* For a field that has a number for each class. `target` may be NULL. */
void adit_field_set_target(AditField *self, const AditColumn *target);

/* For a field that names a column. */
void adit_field_set_table(AditField *self, const AditTable *table);

/* Shows what an automatic value would be, or what it means to leave out one that has no default;
 * NULL if that is not known. */
void adit_field_suggest(AditField *self, const char *value);

/* Disables the control and says why, or with NULL enables it. One that belongs to another choice is
 * hidden. */
void adit_field_set_unused(AditField *self, const char *reason);
