/* The one selection of rows that all views of a window share. */
#include "ui/selector.h"

#include "engine/data/fingerprint.h"
#include "ui/widgets.h"

struct _AditSelector {
    GObject parent;
    AditPreparation *preparation;
    char *fingerprint; /* of the table that the rows are of */
    size_t rows;
    GPtrArray *parts;
    AditRowSet *all;
    guint revision;
};

G_DEFINE_FINAL_TYPE(AditSelector, adit_selector, G_TYPE_OBJECT)

const AditRowSet *adit_selector_get_rows(AditSelector *self)
{
    return self->all;
}

const GPtrArray *adit_selector_get_parts(AditSelector *self)
{
    return self->parts;
}

guint adit_selector_get_revision(AditSelector *self)
{
    return self->revision;
}

/* Takes `part`. Past the most parts, the last one grows. */
static void add_part(GPtrArray *parts, AditRowSet *part)
{
    if (parts->len == ADIT_MOST_PARTS && part->count > 0) {
        adit_row_set_add_all(part, parts->pdata[parts->len - 1], NULL);
        g_ptr_array_set_size(parts, ADIT_MOST_PARTS - 1);
    }
    if (part->count > 0)
        g_ptr_array_add(parts, part);
    else
        adit_row_set_unref(part);
}

static AditRowSet *subtract(const AditRowSet *set, const AditRowSet *except)
{
    AditRowSet *rest = adit_row_set_new(set->rows);

    adit_row_set_add_all(rest, set, except);
    return rest;
}

void adit_selector_pick(AditSelector *self, const AditRowSet *rows, GdkModifierType keys)
{
    const gboolean changes = (keys & (GDK_SHIFT_MASK | GDK_CONTROL_MASK)) != 0;

    if (rows ? rows->rows != self->rows : changes)
        return;

    g_autoptr(GPtrArray) earlier = self->parts;
    g_autoptr(AditRowSet) before = g_steal_pointer(&self->all);
    self->parts = adit_row_sets_new();
    for (guint i = 0; changes && i < earlier->len; i++)
        add_part(self->parts, keys & GDK_CONTROL_MASK ? subtract(earlier->pdata[i], rows)
                                                      : adit_row_set_ref(earlier->pdata[i]));
    if (rows && !(keys & GDK_CONTROL_MASK))
        add_part(self->parts, subtract(rows, changes ? before : NULL));
    self->all = self->parts->len > 0 ? adit_row_set_new(self->rows) : NULL;
    for (guint i = 0; i < self->parts->len; i++)
        adit_row_set_add_all(self->all, self->parts->pdata[i], NULL);
    self->revision += before || self->all;
    g_signal_emit_by_name(self, "changed");
}

void adit_selector_invert(AditSelector *self)
{
    const AditDataset *dataset = adit_preparation_get_dataset(self->preparation);
    g_autoptr(AditRowSet) others = adit_row_set_new(self->rows);

    for (size_t row = 0; row < adit_table_get_rows(dataset->table); row++) {
        if (!adit_row_set_has(self->all, adit_dataset_number_row(dataset, row)))
            adit_row_set_add(others, adit_dataset_number_row(dataset, row));
    }
    adit_selector_pick(self, others, 0);
}

AditLink adit_selector_link(AditSelector *self, const AditRecord *record)
{
    const gboolean is_linked =
        record && adit_record_is_of(record, adit_preparation_get_source(self->preparation));

    return (AditLink){is_linked ? record->report : NULL, NULL, self->rows};
}

static void follow_table(AditSelector *self)
{
    const AditDataset *source = adit_preparation_get_source(self->preparation);

    if (g_strcmp0(self->fingerprint, adit_dataset_get_fingerprint(source)) == 0)
        return;
    g_free(self->fingerprint);
    self->fingerprint = g_strdup(adit_dataset_get_fingerprint(source));
    self->rows = adit_table_get_rows(source->table);
    adit_selector_pick(self, NULL, 0);
}

AditSelector *adit_selector_new(AditPreparation *preparation)
{
    AditSelector *self = g_object_new(ADIT_TYPE_SELECTOR, NULL);

    self->preparation = g_object_ref(preparation);
    g_signal_connect_object(preparation, "changed", G_CALLBACK(follow_table), self,
                            G_CONNECT_SWAPPED);
    return self;
}

static void finalize(GObject *object)
{
    AditSelector *self = ADIT_SELECTOR(object);

    g_object_unref(self->preparation);
    g_free(self->fingerprint);
    g_ptr_array_unref(self->parts);
    g_clear_pointer(&self->all, adit_row_set_unref);
    G_OBJECT_CLASS(adit_selector_parent_class)->finalize(object);
}

static void adit_selector_class_init(AditSelectorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    adit_signal_add(class, "changed");
}

static void adit_selector_init(AditSelector *self)
{
    self->parts = adit_row_sets_new();
}
