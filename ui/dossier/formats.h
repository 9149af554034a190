/* The back ends of a report. Each gives NULL if it fails or is cancelled. */
#pragma once

#include "ui/dossier/content.h"

GBytes *adit_content_to_html(const AditContent *content, AditMonitor *monitor, GError **error);
GBytes *adit_content_to_pdf(const AditContent *content, AditMonitor *monitor, GError **error);
