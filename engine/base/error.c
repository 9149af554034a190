/* The errors that a user can cause, and gettext for their messages. */
#include "engine/base/error.h"

#include <locale.h>

G_DEFINE_QUARK(adit - error - quark, adit_error)

gboolean adit_fail(GError **error, AditError code, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(ADIT_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return FALSE;
}

void adit_init_locale(void)
{
    const char *folder = g_getenv("ADIT_LOCALE_DIR");

    setlocale(LC_ALL, "");
    bindtextdomain(GETTEXT_PACKAGE, folder ? folder : ADIT_LOCALE_DIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}

void adit_leave_locale(void)
{
    g_setenv("LANGUAGE", "C", TRUE);
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    setlocale(LC_ALL, "C.UTF-8");
}
