/* Shows one figure or table of a run, linked to the selection. */
#pragma once

#include "ui/figure-view.h"
#include "ui/table-view.h"

#include <adwaita.h>

typedef struct {
    const char *id;
    const char *title;
    const AditFigure *figure; /* or else both tables */
    AditTable *shown;
    AditTable *table; /* the same for files, with the headings that scripts know */
} AditItem;

/* Of AditItem, in the order in which they are offered. They last as long as the report. */
GArray *adit_report_list_items(const AditReport *report);

/* The place of the item that is like `other`, which may be NULL; or 0. */
guint adit_items_find(const GArray *items, const AditItem *other);

#define ADIT_TYPE_ITEM_VIEW adit_item_view_get_type()
G_DECLARE_FINAL_TYPE(AditItemView, adit_item_view, ADIT, ITEM_VIEW, AdwBin)

void adit_item_view_follow(AditItemView *self, AditSelector *selector);

/* Either may be NULL. */
void adit_item_view_show(AditItemView *self, const AditRecord *record, const AditItem *item);

AditFigureView *adit_item_view_get_figure_view(AditItemView *self);
AditGrid *adit_item_view_get_grid(AditItemView *self);
