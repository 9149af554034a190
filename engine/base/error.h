/* The errors that a user can cause, and gettext for their messages. */
#pragma once

#include "config.h"

#include <glib/gi18n-lib.h>

#define ADIT_ERROR adit_error_quark()

typedef enum {
    ADIT_ERROR_USAGE,  /* the job is wrong whatever the data */
    ADIT_ERROR_DATA,   /* the data cannot be read, or does not suit the job */
    ADIT_ERROR_MEMORY, /* the job is too large for this machine */
    ADIT_ERROR_OUTPUT, /* a result cannot be written */
    ADIT_ERROR_DEVICE, /* the place where the job was sent has failed */
} AditError;

GQuark adit_error_quark(void);

/* Sets `error` and returns FALSE. */
gboolean adit_fail(GError **error, AditError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Sets the locale and finds the translations, in ADIT_LOCALE_DIR if the environment has it. Call it
 * once, first thing in main(). */
void adit_init_locale(void);

/* From now on this process and its children write English, with decimal points. Call it before any
 * thread starts. */
void adit_leave_locale(void);
