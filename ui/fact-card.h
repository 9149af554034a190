/* A small card of names and values, which floats over a figure. */
#pragma once

#include <gtk/gtk.h>

#define ADIT_TYPE_FACT_CARD adit_fact_card_get_type()
G_DECLARE_FINAL_TYPE(AditFactCard, adit_fact_card, ADIT, FACT_CARD, GtkBox)

/* `facts` holds strings: a name, then its value, and so on. */
void adit_fact_card_show(AditFactCard *self, const GPtrArray *facts);
