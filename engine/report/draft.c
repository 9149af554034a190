/* Writes a report's table row by row, once for scripts and once for people. */
#include "engine/report/draft.h"

#include "engine/data/levels.h"
#include "engine/report/views.h"

typedef enum { SCRIPTS, PEOPLE, READERS } Reader;

typedef struct {
    const char *names[READERS];
    gboolean is_users;
    GArray *numbers;
    GPtrArray *texts[READERS];
} Column;

struct AditDraft {
    GArray *columns;
    guint next;
    GStringChunk *strings;
};

static void clear_column(void *data)
{
    Column *column = data;

    g_array_unref(column->numbers);
    g_ptr_array_unref(column->texts[SCRIPTS]);
    g_ptr_array_unref(column->texts[PEOPLE]);
}

AditDraft *adit_draft_new(void)
{
    AditDraft *draft = g_new0(AditDraft, 1);

    draft->columns = g_array_new(FALSE, FALSE, sizeof(Column));
    g_array_set_clear_func(draft->columns, clear_column);
    draft->strings = g_string_chunk_new(1024);
    return draft;
}

static void free_draft(AditDraft *draft)
{
    g_array_unref(draft->columns);
    g_string_chunk_free(draft->strings);
    g_free(draft);
}

static char *keep(AditDraft *draft, const char *text)
{
    return text ? g_string_chunk_insert_const(draft->strings, text) : NULL;
}

static Column *next_column(AditDraft *draft, const char *key, const char *label)
{
    if (draft->next == draft->columns->len) {
        Column column = {{keep(draft, key), keep(draft, label ? label : key)},
                         !label,
                         g_array_new(FALSE, FALSE, sizeof(double)),
                         {g_ptr_array_new(), g_ptr_array_new()}};
        g_array_append_val(draft->columns, column);
    }
    return &g_array_index(draft->columns, Column, draft->next++);
}

void adit_draft_number(AditDraft *draft, const char *key, const char *label, double number)
{
    g_array_append_val(next_column(draft, key, label)->numbers, number);
}

void adit_draft_text(AditDraft *draft, const char *key, const char *label, const char *text)
{
    adit_draft_word(draft, key, label, text, text);
}

void adit_draft_word(AditDraft *draft, const char *key, const char *label, const char *word,
                     const char *shown)
{
    Column *column = next_column(draft, key, label);

    g_ptr_array_add(column->texts[SCRIPTS], keep(draft, word));
    g_ptr_array_add(column->texts[PEOPLE], keep(draft, shown));
}

void adit_draft_end_row(AditDraft *draft)
{
    g_assert(draft->next == draft->columns->len);
    draft->next = 0;
}

AditDraft *adit_draft_new_square(const char *key, const char *label, const GPtrArray *names,
                                 const double *matrix)
{
    AditDraft *draft = adit_draft_new();

    for (guint row = 0; row < names->len; row++) {
        adit_draft_text(draft, key, label, names->pdata[row]);
        for (guint column = 0; column < names->len; column++)
            adit_draft_number(draft, names->pdata[column], NULL, matrix[row * names->len + column]);
        adit_draft_end_row(draft);
    }
    return draft;
}

static AditTable *make_table(const AditDraft *draft, Reader reader)
{
    GPtrArray *columns = adit_columns_new();
    g_auto(AditLevels) taken = {0};

    adit_levels_init(&taken);
    for (guint i = 0; i < draft->columns->len; i++) {
        if (g_array_index(draft->columns, Column, i).is_users)
            adit_levels_add(&taken, g_array_index(draft->columns, Column, i).names[reader]);
    }
    for (guint i = 0; i < draft->columns->len; i++) {
        const Column *column = &g_array_index(draft->columns, Column, i);
        const GPtrArray *texts = column->texts[reader];
        const GArray *numbers = column->numbers;
        const char *name = column->names[reader];

        if (!name || (!*name && !column->is_users))
            continue;
        name = column->is_users ? name : adit_levels_add_unique(&taken, name);
        g_ptr_array_add(
            columns,
            texts->len > 0
                ? adit_column_new_text(name, (const char *const *)texts->pdata, texts->len)
                : adit_column_new_numeric(
                      name, g_memdup2(numbers->data, numbers->len * sizeof(double)), numbers->len));
    }
    return adit_table_new(columns);
}

void adit_draft_add(AditDraft *draft, AditReport *report, const char *id, const char *title,
                    AditTableRole role)
{
    if (draft->columns->len > 0)
        adit_report_add_shown_table(report, id, title, role, make_table(draft, SCRIPTS),
                                    make_table(draft, PEOPLE));
    free_draft(draft);
}

static AditTable *finish(AditDraft *draft, Reader reader)
{
    AditTable *table = make_table(draft, reader);

    free_draft(draft);
    return table;
}

AditTable *adit_draft_to_table(AditDraft *draft)
{
    return finish(draft, SCRIPTS);
}

AditTable *adit_draft_to_shown_table(AditDraft *draft)
{
    return finish(draft, PEOPLE);
}

char *adit_draft_print(AditDraft *draft, const char *format, AditChoice name,
                       const GPtrArray *warnings)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(AditTable) table =
        format ? adit_draft_to_table(draft) : adit_draft_to_shown_table(draft);

    return format ? adit_table_to_document(format,
                                           &(AditReportTable){name.key, name.label, .table = table},
                                           warnings ? warnings : none)
                  : adit_table_to_text(table);
}

void adit_draft_measure(AditDraft *draft, const char *key, const char *label, double number)
{
    adit_draft_number(draft, key, ADIT_FOR_SCRIPTS, number);
    adit_draft_number(draft, NULL, label,
                      g_ascii_strtod(adit_format_rounded(number, 4, ADIT_TEXT), NULL));
}
