/* A strip that lists warnings, and hides when there are none. */
#pragma once

#include <adwaita.h>

#define ADIT_TYPE_NOTICES adit_notices_get_type()
G_DECLARE_FINAL_TYPE(AditNotices, adit_notices, ADIT, NOTICES, GtkBox)

/* `warnings` holds strings, or is NULL. */
void adit_notices_show(AditNotices *self, const GPtrArray *warnings);
