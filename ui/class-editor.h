/* A button that opens a form with a number for each class, or for each pair of classes. Emits
 * "changed". */
#pragma once

#include "engine/data/column.h"
#include "engine/run/parameter.h"

#include <adwaita.h>

#define ADIT_TYPE_CLASS_EDITOR adit_class_editor_get_type()
G_DECLARE_FINAL_TYPE(AditClassEditor, adit_class_editor, ADIT, CLASS_EDITOR, AdwBin)

AditClassEditor *adit_class_editor_new(const AditParameter *parameter);

/* `target` may be NULL. The numbers typed so far stay only if it has the same classes. */
void adit_class_editor_set_target(AditClassEditor *self, const AditColumn *target);

/* The value as it would be typed on the command line, or NULL. */
const char *adit_class_editor_get_text(AditClassEditor *self);
void adit_class_editor_set_text(AditClassEditor *self, const char *text);
