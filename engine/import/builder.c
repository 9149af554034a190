/* One column while it is read. */
#include "engine/import/builder.h"

#include "engine/base/error.h"
#include "engine/import/lanes.h"

#include <math.h>

enum { WORD = 8, MOST_RECENT_BITS = 11, HITS_BEFORE_UNLOCKING = 8 };

void adit_builder_clear(AditBuilder *builder)
{
    g_free(builder->file_name);
    g_free(builder->name);
    g_clear_pointer(&builder->bytes, g_bytes_unref);
    g_clear_pointer(&builder->dictionary, adit_dictionary_free);
}

void adit_builder_restart(AditBuilder *builder, gboolean is_text)
{
    g_clear_pointer(&builder->bytes, g_bytes_unref);
    builder->is_text = is_text;
    builder->is_due = TRUE;
    builder->elsewhere = 0;
    atomic_init(&builder->missing, 0);
    atomic_init(&builder->spoiled, 0);
    for (size_t kind = 0; kind < ADIT_CELL_KINDS; kind++)
        atomic_init(&builder->first[kind], ADIT_NEVER);
}

void adit_builder_allocate(AditBuilder *builder, size_t rows, AditSlab *slab)
{
    builder->bytes = adit_slab_cut(slab, rows * adit_builder_get_cell_size(builder));
    builder->cells = (void *)g_bytes_get_data(builder->bytes, NULL);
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

void adit_reading_set_mark(AditReading *reading, char mark)
{
    AditSpelling spelling = reading->spelling;

    reading->spelling.mark = mark;
    g_array_set_size(reading->codes, 0);
    for (const char *const *word = reading->spelling.missing; word && *word; word++) {
        double code = 0;

        spelling.mark = (char)(strchr(*word, ',') ? mark : reading->given_mark);
        adit_cell_read(*word, strlen(*word), &spelling, &code);
        if (!isnan(code))
            g_array_append_val(reading->codes, code);
    }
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

/* A cell's bytes as the file has them, and its key. */
typedef struct {
    const char *text;
    size_t length;
    int32_t key;
} Recent;

static gboolean is_recent(const Recent *recent, const char *text, size_t length)
{
    return recent->text && recent->length == length && memcmp(recent->text, text, length) == 0;
}

/* Some cells of a numeric column while they are read. */
typedef struct {
    AditBuilder *builder;
    const AditReading *reading;
    unsigned settled; /* the kinds of number that need no second look */
    Recent gap;       /* the last missing cell that is not empty */
    size_t missing;
    size_t spoiled;
} Filling;

static gboolean is_known_gap(const Filling *filling, const char *text, size_t length)
{
    return (filling->settled & 1u << ADIT_CELL_MISSING) &&
           (length == 0 || is_recent(&filling->gap, text, length));
}

/* FALSE if the cell rules out numbers. */
static inline gboolean fill_number(Filling *filling, const AditCells *cells, size_t i,
                                   double *value)
{
    const AditReading *reading = filling->reading;
    const char mark = reading->spelling.mark;
    const uint32_t *bounds = cells->bounds + i * cells->stride;
    const char *text = cells->text + bounds[0];
    const size_t length = MAX(bounds[1] - bounds[0], 1) - 1;

    if (G_LIKELY(filling->settled >> read_short(text, length, mark, value) & 1))
        return TRUE;
    if ((filling->settled >> (mark == '.' ? ADIT_CELL_POINT : ADIT_CELL_COMMA) & 1) &&
        adit_cell_read_long(text, length, mark, value))
        return TRUE;
    if (is_known_gap(filling, text, length)) {
        *value = NAN;
        filling->missing++;
        return TRUE;
    }

    const AditCellKind kind = read_any(reading, cells->text, bounds, value);
    note(filling->builder, kind, cells->first + i);
    if (kind == ADIT_CELL_TEXT && filling->builder->type != ADIT_READ_NUMERIC)
        return FALSE;
    if (kind == ADIT_CELL_TEXT || kind == adit_reading_get_foreign_kind(reading)) {
        *value = NAN;
        filling->spoiled++;
    }
    if (kind == ADIT_CELL_MISSING && length > 0)
        filling->gap = (Recent){text, length};
    filling->missing += isnan(*value) ? 1 : 0;
    if (kind == ADIT_CELL_MISSING || (kind >= ADIT_CELL_CODE && reading->codes->len == 0))
        filling->settled |= 1u << kind;
    return TRUE;
}

/* The kinds of number that an earlier row has shown already. */
static unsigned list_settled(const AditBuilder *builder, const AditReading *reading, size_t row)
{
    const gboolean is_point = reading->spelling.mark == '.';
    const AditCellKind usual[] = {ADIT_CELL_CODE, ADIT_CELL_WHOLE,
                                  is_point ? ADIT_CELL_POINT : ADIT_CELL_COMMA,
                                  is_point ? ADIT_CELL_POINT_OR_GROUPS : ADIT_CELL_COMMA_OR_GROUPS};
    unsigned kinds = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        kinds |= (unsigned)(builder->first[usual[i]] <= row) << usual[i];
    return reading->codes->len == 0 ? kinds : 0;
}

static void fill_numbers(AditBuilder *builder, const AditReading *reading, const AditCells *cells)
{
    Filling filling = {builder, reading, list_settled(builder, reading, cells->first)};
    AditCells run = *cells;

    for (size_t done = 0; done < cells->count; done += run.count) {
        run.bounds = cells->bounds + done * cells->stride;
        run.first = cells->first + done;
        run.count = MIN(cells->count - done, ADIT_MOST_IN_LANES);

        double *values = (double *)builder->cells + run.first;
        for (size_t i = 0; i < MIN(cells->count - done - run.count, ADIT_MOST_IN_LANES); i += WORD)
            __builtin_prefetch(values + run.count + i, 1);

        guint64 left = G_MAXUINT64 >> (ADIT_MOST_IN_LANES - run.count);
        if (reading->has_lanes && run.count >= ADIT_LANES && filling.settled >> ADIT_CELL_CODE)
            left &= ~adit_lanes_read(&run, reading->spelling.mark, filling.settled, values);
        for (; left; left &= left - 1) {
            const size_t i = (size_t)__builtin_ctzll(left);
            if (!fill_number(&filling, &run, i, &values[i]))
                return;
        }
    }
    if (filling.missing > 0) {
        builder->missing += filling.missing;
        builder->spoiled += filling.spoiled;
    }
}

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
    const unsigned bits = MIN(g_bit_storage(cells->count), MOST_RECENT_BITS);
    Recent recents[1 << MOST_RECENT_BITS];
    size_t held_for = 0;
    size_t missing = 0;

    memset(recents, 0, sizeof *recents << bits);
    for (size_t i = 0; i < cells->count; i++) {
        const uint32_t *bounds = cells->bounds + i * cells->stride;
        const char *text = cells->text + bounds[0];
        const size_t length = MAX(bounds[1] - bounds[0], 1) - 1;
        const guint64 ending =
            adit_digits_load(text + length - WORD) >> 1 >> (63 - 8 * MIN(length, WORD - 1));
        Recent *recent =
            &recents[(ending + length) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> (64 - bits)];

        if (!is_recent(recent, text, length)) {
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

    return adit_column_new_from_bytes(builder->name, builder->bytes, levels, builder->missing,
                                      builder->type == ADIT_READ_IDENTIFIER ? ADIT_ROLE_IDENTIFIER
                                                                            : builder->role);
}
