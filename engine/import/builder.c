/* One column while it is read. */
#include "engine/import/builder.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"

#include <math.h>

enum { WORD = 8, RECENT_CELLS = 64, HITS_BEFORE_UNLOCKING = 8 };

void adit_builder_clear(AditBuilder *builder)
{
    g_free(builder->file_name);
    g_free(builder->name);
    g_free(builder->cells);
    g_clear_pointer(&builder->dictionary, adit_dictionary_free);
}

void adit_builder_restart(AditBuilder *builder, gboolean is_text)
{
    g_clear_pointer(&builder->cells, g_free);
    builder->is_text = is_text;
    builder->is_due = TRUE;
    builder->missing = builder->spoiled = builder->elsewhere = 0;
    for (size_t kind = 0; kind < ADIT_CELL_KINDS; kind++)
        builder->first[kind] = ADIT_NEVER;
}

void adit_builder_allocate(AditBuilder *builder, size_t rows, AditTeam *team)
{
    GError *failure = NULL;

    builder->cells =
        adit_allocate_column(rows, builder->is_text ? sizeof(int32_t) : sizeof(double), &failure);
    if (failure)
        adit_team_fail(team, failure);
    if (builder->is_text)
        builder->dictionary = adit_dictionary_new();
}

static void note(AditBuilder *builder, AditCellKind kind, size_t row)
{
    uint_least32_t first = atomic_load_explicit(&builder->first[kind], memory_order_relaxed);

    while (row < first &&
           !atomic_compare_exchange_weak(&builder->first[kind], &first, (uint_least32_t)row))
        ;
}

static gboolean is_code(const AditReading *reading, double value)
{
    for (guint i = 0; i < reading->codes->len; i++) {
        if (value == g_array_index(reading->codes, double, i))
            return TRUE;
    }
    return FALSE;
}

static AditCellKind read_any(const AditReading *reading, const char *text, const uint32_t *bounds,
                             double *value)
{
    const AditSpan span = adit_span_find(reading->dialect, text, bounds);
    const AditCellKind kind = adit_cell_read(span.text, span.length, &reading->spelling, value);

    if (!is_code(reading, *value))
        return kind;
    *value = NAN;
    return ADIT_CELL_MISSING;
}

void adit_builder_try(AditBuilder *builder, const AditReading *reading, const AditCells *cells)
{
    for (size_t i = 0; i < cells->count; i++)
        note(builder,
             read_any(reading, cells->text, cells->bounds + i * cells->stride, &(double){0}),
             cells->first + i);
}

/* Most cells are a sign and up to eight digits, one of which may be the mark instead. This reads
 * them without a loop, as adit_cell_read() would, and gives ADIT_CELL_TEXT for any other. */
static inline AditCellKind read_short(const char *start, size_t length, char mark, double *value)
{
    static const double divisors[2][WORD] = {{1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1},
                                             {-1e7, -1e6, -1e5, -1e4, -1e3, -1e2, -1e1, -1}};
    const size_t sign = *start == '-';
    const size_t count = length - sign;

    if (count - 1 >= WORD)
        return ADIT_CELL_TEXT;

    const guint64 word =
        adit_digits_load(start + length - WORD) & (G_MAXUINT64 << 8 * (WORD - count));
    const guint64 others = adit_digits_find_others(word);
    if (!others) {
        *value = (double)adit_digits_join(word) * divisors[sign][WORD - 1];
        return ((*start == '0') & (count > 1)) ? ADIT_CELL_CODE : ADIT_CELL_WHOLE;
    }

    const size_t place = (size_t)__builtin_ctzll(others) / 8;
    const guint64 before = (others >> 7) - 1;
    if ((others & (others - 1)) || start[length + place - WORD] != mark || count == 1)
        return ADIT_CELL_TEXT;
    *value = (double)adit_digits_join((word & before) << 8 | (word & ~before << 8)) /
             divisors[sign][place];

    const gboolean is_unclear =
        (place == WORD - 4) & (count > 4) & (count < WORD) & (start[sign] != '0');
    return (mark == '.' ? ADIT_CELL_POINT : ADIT_CELL_COMMA) +
           (AditCellKind)is_unclear * (ADIT_CELL_POINT_OR_GROUPS - ADIT_CELL_POINT);
}

static void fill_numbers(AditBuilder *builder, const AditReading *reading, const AditCells *cells)
{
    const AditCellKind foreign = adit_reading_get_foreign_kind(reading);
    const char mark = reading->spelling.mark;
    const AditCellKind decimal = mark == '.' ? ADIT_CELL_POINT : ADIT_CELL_COMMA;
    const char *text = cells->text;
    const size_t stride = cells->stride;
    const size_t count = cells->count;
    const uint32_t *bounds = cells->bounds;
    double *values = (double *)builder->cells + cells->first;
    unsigned settled = 0; /* the kinds of number that need no second look */
    size_t missing = 0;
    size_t spoiled = 0;

    for (size_t i = 0; i < count; i++, bounds += stride) {
        const size_t length = MAX(bounds[1] - bounds[0], 1) - 1;
        AditCellKind kind = read_short(text + bounds[0], length, mark, &values[i]);

        if (G_LIKELY(settled >> kind & 1))
            continue;
        if ((settled >> decimal & 1) &&
            adit_cell_read_long(text + bounds[0], length, mark, &values[i]))
            continue;
        kind = read_any(reading, text, bounds, &values[i]);
        note(builder, kind, cells->first + i);
        if (kind == ADIT_CELL_TEXT && builder->type != ADIT_READ_NUMERIC)
            return;
        if (kind == ADIT_CELL_TEXT || kind == foreign) {
            values[i] = NAN;
            spoiled++;
        }
        missing += isnan(values[i]) ? 1 : 0;
        settled |= kind >= ADIT_CELL_CODE && reading->codes->len == 0 ? 1u << kind : 0;
    }
    if (missing > 0) {
        builder->missing += missing;
        builder->spoiled += spoiled;
    }
}

/* A cell's bytes as the file has them, and its key. */
typedef struct {
    const char *text;
    size_t length;
    int32_t key;
} Recent;

static int32_t find_key(AditBuilder *builder, const AditReading *reading, const AditCells *cells,
                        size_t i)
{
    const AditSpan span =
        adit_span_find(reading->dialect, cells->text, cells->bounds + i * cells->stride);

    if (!adit_cell_is_missing(span.text, span.length, &reading->spelling))
        return adit_dictionary_add(builder->dictionary,
                                   adit_span_decode(reading->dialect, span, cells->buffer));
    note(builder, adit_cell_read(span.text, span.length, &reading->spelling, &(double){0}),
         cells->first + i);
    return ADIT_NO_KEY;
}

static void check_categories(const AditBuilder *builder, AditTeam *team)
{
    GError *failure = NULL;

    if (builder->dictionary->names->len <= ADIT_MOST_CATEGORIES ||
        builder->type == ADIT_READ_IDENTIFIER)
        return;
    adit_fail(&failure, ADIT_ERROR_DATA,
              _("Column “%s” has more than the limit of 10,000,000 categories. Make it an "
                "identifier (--identifier), or skip it (--skip-columns)."),
              builder->name);
    adit_team_fail(team, failure);
}

/* Categories repeat, so most cells are found among the recent ones, without the lock. */
static void fill_text(AditBuilder *builder, const AditReading *reading, const AditCells *cells)
{
    int32_t *keys = (int32_t *)builder->cells + cells->first;
    Recent recents[RECENT_CELLS] = {{0}};
    size_t held_for = 0;
    size_t missing = 0;

    for (size_t i = 0; i < cells->count; i++) {
        const uint32_t *bounds = cells->bounds + i * cells->stride;
        const char *text = cells->text + bounds[0];
        const size_t length = MAX(bounds[1] - bounds[0], 1) - 1;
        const guint64 ending =
            adit_digits_load(text + length - WORD) >> 1 >> (63 - 8 * MIN(length, WORD - 1));
        Recent *recent = &recents[(ending + length) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 58];

        if (!recent->text || recent->length != length || memcmp(recent->text, text, length) != 0) {
            if (held_for == 0)
                g_mutex_lock(&builder->dictionary->lock);
            held_for = HITS_BEFORE_UNLOCKING;
            *recent = (Recent){text, length, find_key(builder, reading, cells, i)};
            check_categories(builder, reading->team);
        } else if (held_for > 0 && --held_for == 0) {
            g_mutex_unlock(&builder->dictionary->lock);
        }
        keys[i] = recent->key;
        missing += recent->key == ADIT_NO_KEY;
    }
    if (held_for > 0)
        g_mutex_unlock(&builder->dictionary->lock);
    builder->missing += missing;
}

void adit_builder_fill(AditBuilder *builder, const AditReading *reading, const AditCells *cells)
{
    if (builder->is_text)
        fill_text(builder, reading, cells);
    else if (builder->type == ADIT_READ_NUMERIC || !adit_builder_has(builder, ADIT_CELL_TEXT))
        fill_numbers(builder, reading, cells);
}

AditColumn *adit_builder_finish(AditBuilder *builder, size_t rows)
{
    g_autoptr(GPtrArray) levels =
        builder->is_text ? adit_dictionary_settle(builder->dictionary, builder->cells, rows) : NULL;

    return adit_column_new_counted(
        builder->name, g_steal_pointer(&builder->cells), rows, levels, builder->missing,
        builder->type == ADIT_READ_IDENTIFIER ? ADIT_ROLE_IDENTIFIER : builder->role);
}
