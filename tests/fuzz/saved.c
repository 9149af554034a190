/* A libFuzzer target for the format that ADIT_FUZZ_FORMAT names. It puts that format's seeds in the
 * folder of the same name. */
#include "tests/damage.h"

#include <sanitizer/lsan_interface.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

enum { WINDOW_BYTES = 64 };

static const Format *format = damageable_formats;

JsonNode *parse(const char *text, GError **error) __asm__("__real_json_from_string");
JsonNode *parse_twice(const char *text, GError **error) __asm__("__wrap_json_from_string");

/* json-glib 1.6 leaks on some text that it refuses. Only a parse that succeeds is watched. */
JsonNode *parse_twice(const char *text, GError **error)
{
    __lsan_disable();
    g_autoptr(JsonNode) trial = parse(text, error);
    __lsan_enable();

    return trial ? parse(text, error) : NULL;
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    while (format->name && g_strcmp0(format->name, g_getenv("ADIT_FUZZ_FORMAT")) != 0)
        format++;
    if (!format->name)
        g_error("ADIT_FUZZ_FORMAT names no format.");
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);

    g_autoptr(GPtrArray) seeds = format_list_seeds(format);
    for (guint i = 0; i < seeds->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/seed-%u", format->name, i);
        gsize length = 0;
        const char *bytes = g_bytes_get_data(seeds->pdata[i], &length);

        g_assert_true(g_file_set_contents(path, bytes, (gssize)length, NULL));
    }
    return 0;
}

/* The first cell or value of JSON from a random place on. Returns its length, which may be 0. */
static size_t find_value(const uint8_t *data, size_t size, GRand *random, size_t *start)
{
    size_t at = 2 + g_rand_int(random) % (size - 2);

    while (at < size && memcmp(data + at - 2, "\":", 2) != 0 &&
           memcmp(data + at - 2, ", ", 2) != 0 && data[at - 1] != '[')
        at++;
    *start = at;
    while (at < size && !strchr(",[]{}:\n", data[at]))
        at++;
    return at - *start;
}

/* By an awkward one, or by another from the same file. Most other changes break the syntax. */
static size_t replace_value(uint8_t *data, size_t size, size_t room, GRand *random)
{
    static const char *const values[] = {"null", "true",  "\"\"",   "[]",     "{}",   "[0]",
                                         "0",    "1",     "2",      "-1",     "0.5",  "1000",
                                         "5e9",  "1e308", "-1e308", "1e-320", "1e999"};
    size_t at = 0;
    size_t from = 0;
    const size_t old_length = find_value(data, size, random, &at);
    const size_t other_length = find_value(data, size, random, &from);
    g_autofree char *value = g_rand_int(random) % 3 == 0
                                 ? g_strndup((char *)data + from, other_length)
                                 : g_strdup(values[g_rand_int(random) % G_N_ELEMENTS(values)]);
    const size_t length = MAX(strlen(value), old_length);

    if (old_length == 0 || size - old_length + length > room)
        return size;
    memmove(data + at + length, data + at + old_length, size - at - old_length);
    for (size_t i = 0; i < length; i++)
        data[at + i] = i < strlen(value) ? (uint8_t)value[i] : ' ';
    return size - old_length + length;
}

/* Only JSON may grow or shrink. Frames state their lengths, and would be refused unread. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const guint32 way = g_rand_int(random) % 6;

    if (size <= WINDOW_BYTES)
        return LLVMFuzzerMutate(data, size, room);
    if (data[0] == '{')
        return way == 0 ? LLVMFuzzerMutate(data, size, room)
                        : replace_value(data, size, room, random);
    if (way == 0)
        replace_value(data, size, size, random);
    else if (way <= 3)
        damage(data, size, random);
    else
        LLVMFuzzerMutate(data + g_rand_int(random) % (size - WINDOW_BYTES), WINDOW_BYTES,
                         WINDOW_BYTES);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    guint32 sum = 0;

    for (size_t i = 0; i < size; i++)
        sum += data[i];

    g_autoptr(GRand) random = g_rand_new_with_seed(sum);
    format_try(format, data, size, random);
    return 0;
}
