/* What the window remembers from one day to the next, in adit/settings.ini among the user's
 * configuration. For the main thread only. */
#pragma once

#include <glib.h>

/* Each gives NULL or 0 for what was never set. */
char *adit_settings_dup_text(const char *key);
int adit_settings_get_number(const char *key);

void adit_settings_set_text(const char *key, const char *text);
void adit_settings_set_number(const char *key, int number);

void adit_settings_save(void);
