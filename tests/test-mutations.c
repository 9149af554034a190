/* What Adit has saved or sent, with a few bytes changed from a seed. Each gives a message, or a
 * result that can be shown. ./dev fuzz does the same at length. */
#include "tests/damage.h"

enum { TRIES = 200, BYTES_TO_TRY = 6 << 20 };

static void test_mutations(const void *format)
{
    g_autoptr(GPtrArray) seeds = format_list_seeds(format);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    size_t refused = 0;

    g_assert_cmpuint(seeds->len, >, 0);
    for (size_t i = 0, tried = 0; i < seeds->len || (i < TRIES && tried < BYTES_TO_TRY); i++) {
        gsize length = 0;
        const void *sound = g_bytes_get_data(seeds->pdata[i % seeds->len], &length);
        g_autofree guchar *bytes = g_memdup2(sound, length);

        for (size_t changes = i < seeds->len ? 0 : 1 + i % 3; changes > 0; changes--)
            damage(bytes, length, random);
        refused += format_try(format, bytes, length, random) ? 0 : 1;
        g_assert_true(i >= seeds->len || refused == 0);
        tried += length;
    }
    g_assert_cmpuint(refused, >, 0);
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    for (const Format *format = damageable_formats; format->name; format++) {
        g_autofree char *path = g_strconcat("/mutations/", format->name, NULL);
        g_test_add_data_func(path, format, test_mutations);
    }
    return g_test_run();
}
