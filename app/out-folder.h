/* The folder of --out. */
#pragma once

#include "ui/figures/export.h"

/* As adit_export_save_report(). A first signal to end the program waits until the files are in
 * place. Results of other runs that stay beside them are named in `warnings`. */
gboolean adit_out_folder_save(const AditReport *report, const AditExport *export,
                              const char *folder, GPtrArray *warnings, GError **error);
