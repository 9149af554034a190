/* The application: its windows, shortcuts and About dialog. */
#pragma once

#include <adwaita.h>

AdwApplication *adit_application_new(void);
