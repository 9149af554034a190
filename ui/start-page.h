/* What the window shows before a table is open: Open, the samples and recent files. */
#pragma once

#include <adwaita.h>

#define ADIT_TYPE_START_PAGE adit_start_page_get_type()
G_DECLARE_FINAL_TYPE(AditStartPage, adit_start_page, ADIT, START_PAGE, AdwBin)
