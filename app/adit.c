/* adit: the window. */
#include "engine/base/error.h"
#include "ui/application.h"

int main(int argc, char **argv)
{
    adit_init_locale();
    /* GLib would count a ".." in the arguments from there, which is wrong behind a link. */
    g_unsetenv("PWD");

    g_autoptr(AdwApplication) application = adit_application_new();
    return g_application_run(G_APPLICATION(application), argc, argv);
}
