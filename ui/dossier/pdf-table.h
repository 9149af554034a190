/* Fits a table to the width of a page, and breaks it across pages. */
#pragma once

#include "ui/dossier/content.h"
#include "ui/dossier/pages.h"

typedef struct AditPdfTable AditPdfTable;

/* Of a section that has a table. Both must outlast it. */
AditPdfTable *adit_pdf_table_new(AditPages *pages, const AditSection *section);
void adit_pdf_table_free(AditPdfTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditPdfTable, adit_pdf_table_free)

/* The height of the part that must be on one page with its heading. */
double adit_pdf_table_get_opening(const AditPdfTable *table);

void adit_pdf_table_flow(const AditPdfTable *table);
