/* A small card of names and values, which floats over a figure. */
#include "ui/fact-card.h"

#include "ui/widgets.h"

enum { LONGEST_TEXT = 32 };

struct _AditFactCard {
    GtkBox parent;
    GtkWidget *sides[2];
};

G_DEFINE_FINAL_TYPE(AditFactCard, adit_fact_card, GTK_TYPE_BOX)

void adit_fact_card_show(AditFactCard *self, const GPtrArray *facts)
{
    for (guint side = 0; side < 2; side++) {
        g_autoptr(GString) lines = g_string_new(NULL);
        for (guint i = side; i < facts->len; i += 2) {
            glong length = g_utf8_strlen(facts->pdata[i], -1);
            g_autofree char *line = g_utf8_substring(facts->pdata[i], 0, MIN(length, LONGEST_TEXT));
            g_string_append_printf(lines, "%s%s%s", i > 1 ? "\n" : "",
                                   g_strdelimit(line, "\t\n", ' '),
                                   length > LONGEST_TEXT ? "…" : "");
        }
        gtk_label_set_text(GTK_LABEL(self->sides[side]), lines->str);
    }
}

static void adit_fact_card_class_init(AditFactCardClass *class)
{
}

static void adit_fact_card_init(AditFactCard *self)
{
    self->sides[0] = adit_label_new(NULL, NULL);
    self->sides[1] = adit_label_new(NULL, "numeric");
    gtk_label_set_justify(GTK_LABEL(self->sides[1]), GTK_JUSTIFY_RIGHT);
    gtk_box_append(GTK_BOX(self), self->sides[0]);
    gtk_box_append(GTK_BOX(self), self->sides[1]);
    gtk_widget_add_css_class(GTK_WIDGET(self), "fact-card");
    g_object_set(self, "spacing", 14, "can-target", FALSE, "visible", FALSE, NULL);
}
