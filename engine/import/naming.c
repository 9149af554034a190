/* The columns of a file: their names, made distinct, and what the options say of each. */
#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/data/levels.h"
#include "engine/import/load.h"

#include <stdatomic.h>

static AditBuilder *add_builder(AditLoad *load, const char *name, size_t place)
{
    g_array_set_size(load->builders, load->builders->len + 1);

    AditBuilder *builder = adit_load_get(load, load->builders->len - 1);
    builder->file_name = g_strdup(name);
    builder->place = place;
    return builder;
}

typedef struct {
    const AditLoad *load;
    atomic_size_t width; /* without the cells at the end that are empty in every record */
} Turning;

static void widen(Turning *turning, const AditTile *tile, size_t record)
{
    const AditDialect *dialect = &turning->load->layout->dialect;
    const uint32_t *bounds = tile->bounds + record * tile->stride;
    size_t known = atomic_load(&turning->width);
    size_t width = dialect->width;

    while (width > known && adit_span_find(dialect, tile->text, bounds + width - 1).length == 0)
        width--;
    while (width > known && !atomic_compare_exchange_weak(&turning->width, &known, width))
        ;
}

static void take_names(void *data, const AditTile *tile)
{
    const AditLoad *load = ((const Turning *)data)->load;
    const AditDialect *dialect = &load->layout->dialect;

    for (size_t i = 0; i < tile->rows; i++) {
        AditBuilder *builder = adit_load_get(load, 1 + tile->first + i);
        const AditSpan span = adit_span_find(dialect, tile->text, tile->bounds + i * tile->stride);

        builder->place = tile->first + i;
        builder->file_name =
            g_strdup(load->layout->labels > 0 ? adit_span_decode(dialect, span, tile->buffer) : "");
        widen(data, tile, i);
    }
}

/* The file's header becomes a first column, which is filled from the layout. */
static gboolean list_transposed(AditLoad *load, GError **error)
{
    AditLayout *layout = load->layout;
    const size_t records = adit_body_get_rows(load->body);
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();
    Turning turning = {load, layout->dialect.least_width};

    if (records >= ADIT_MOST_COLUMNS)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Transposing %s rows would pass the limit of 1,000,000 columns."),
                         adit_format_count(records, ADIT_TEXT));
    for (size_t i = 1; i < layout->labels; i++)
        g_ptr_array_add(dropped, adit_layout_get(layout, i)->name);

    g_autofree char *names = adit_names_list(dropped);
    if (dropped->len > 0)
        adit_layout_notice(layout,
                           _("Transposing leaves out the text that describes the file's rows: %s."),
                           names);
    add_builder(load, "row_name", SIZE_MAX)->type =
        layout->has_header ? ADIT_READ_IDENTIFIER : ADIT_READ_NOT;
    g_array_set_size(load->builders, (guint)records + 1);
    if (!adit_body_visit(load->body, records, take_names, &turning, error))
        return FALSE;
    if (turning.width <= layout->labels)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("There is nothing to transpose beside the names of the rows."));
    load->rows = turning.width - layout->labels;
    return TRUE;
}

/* The names that the file has once keep them, whatever is made up for the others. */
static void make_names_distinct(AditLoad *load)
{
    g_autoptr(GPtrArray) repeated = g_ptr_array_new();
    g_auto(AditLevels) taken = {0};

    adit_levels_init(&taken);
    for (guint i = 0; i < load->builders->len; i++) {
        AditBuilder *builder = adit_load_get(load, i);
        const guint known = taken.names->len;

        builder->is_unnamed = !*builder->file_name;
        if (!builder->is_unnamed && adit_levels_add(&taken, builder->file_name) == (int32_t)known)
            builder->name = g_strdup(builder->file_name);
    }
    for (guint i = 0; i < load->builders->len; i++) {
        AditBuilder *builder = adit_load_get(load, i);
        if (builder->name)
            continue;

        g_autofree char *wanted = g_steal_pointer(&builder->file_name);
        g_autofree char *numbered = g_strdup_printf("column_%zu", builder->place + 1);
        builder->name = g_strdup(adit_levels_add_unique(&taken, *wanted ? wanted : numbered));
        builder->file_name = g_strdup(builder->name);
        if (*wanted)
            g_ptr_array_add(repeated, builder->name);
    }

    g_autofree char *names = adit_names_list(repeated);
    if (repeated->len > 0)
        adit_layout_notice(load->layout,
                           _("Some columns share a name. The later ones are called %s."), names);
}

static AditBuilder *look_up(GHashTable *by_name, const char *name, size_t length)
{
    g_autofree char *composed = g_utf8_normalize(name, (gssize)length, G_NORMALIZE_NFC);

    return g_hash_table_lookup(by_name, g_strchomp(composed));
}

/* Either name may hold a "=". */
static gboolean rename_column(GHashTable *by_name, const char *item)
{
    for (const char *sign = strchr(item, '='); sign; sign = strchr(sign + 1, '=')) {
        AditBuilder *builder = look_up(by_name, item, (size_t)(sign - item));
        if (builder && sign[1]) {
            g_free(builder->name);
            builder->name = g_strchug(g_utf8_normalize(sign + 1, -1, G_NORMALIZE_NFC));
            return TRUE;
        }
    }
    return FALSE;
}

/* Takes the options for single columns, and lists those that name none of the file's. */
static void follow_options(AditLoad *load, GPtrArray *absent)
{
    const AditJob *options = load->layout->found;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    JsonArray *items = adit_job_get_names(options, "rename");

    for (guint i = 0; i < load->builders->len; i++)
        g_hash_table_insert(by_name, adit_load_get(load, i)->file_name, adit_load_get(load, i));
    for (guint i = 0; items && i < json_array_get_length(items); i++) {
        if (!rename_column(by_name, json_array_get_string_element(items, i)))
            g_ptr_array_add(absent, (char *)json_array_get_string_element(items, i));
    }
    for (guint i = 0; items && i < load->builders->len; i++) {
        if (!g_hash_table_contains(by_name, adit_load_get(load, i)->name))
            g_hash_table_insert(by_name, adit_load_get(load, i)->name, adit_load_get(load, i));
    }
    for (AditReadType type = ADIT_READ_NUMERIC; type < ADIT_READ_TYPES; type++) {
        items = adit_job_get_names(options, adit_import_type_keys[type]);
        for (guint i = 0; items && i < json_array_get_length(items); i++) {
            const char *name = json_array_get_string_element(items, i);
            AditBuilder *builder = look_up(by_name, name, strlen(name));
            if (builder)
                builder->type = type;
            else
                g_ptr_array_add(absent, (char *)name);
        }
    }
}

static gboolean check_choices(const AditLoad *load, const GPtrArray *absent, GError **error)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autofree char *names = adit_names_list(absent);

    for (guint i = 0; i < load->builders->len; i++) {
        const AditBuilder *builder = adit_load_get(load, i);
        g_ptr_array_add(all, builder->file_name);
        if (builder->type != ADIT_READ_NOT && !g_hash_table_add(taken, builder->name))
            return adit_fail(error, ADIT_ERROR_DATA, _("Two columns would be called “%s”."),
                             builder->name);
    }
    if (absent->len > 0 && load->import->strictness == ADIT_IMPORT_STRICT) {
        g_autofree char *known = adit_names_list(all);
        return adit_fail(error, ADIT_ERROR_DATA, _("No column answers to %s. The columns are %s."),
                         names, known);
    }
    if (absent->len > 0 && load->import->strictness == ADIT_IMPORT_REUSED)
        adit_layout_notice(load->layout,
                           _("The choices for %s have no effect: the file has no such column."),
                           names);
    return TRUE;
}

gboolean adit_load_list_columns(AditLoad *load, GError **error)
{
    g_autoptr(GPtrArray) absent = g_ptr_array_new();
    AditLayout *layout = load->layout;

    if (load->transposes && !list_transposed(load, error))
        return FALSE;
    for (size_t i = 0; !load->transposes && i < layout->headings->len; i++) {
        AditBuilder *builder = add_builder(load, adit_layout_get(layout, i)->name, i);
        builder->type = adit_layout_get(layout, i)->type;
        builder->role = adit_layout_get(layout, i)->role;
        load->rows = adit_body_get_rows(load->body);
    }
    make_names_distinct(load);
    follow_options(load, absent);
    return check_choices(load, absent, error);
}
