/* The distinct texts of a column that is being read. */
#include "engine/import/dictionary.h"

#include "engine/base/random.h"

#include <string.h>

AditDictionary *adit_dictionary_new(void)
{
    AditDictionary *dictionary = g_new0(AditDictionary, 1);

    g_mutex_init(&dictionary->lock);
    dictionary->names = g_ptr_array_new_with_free_func(g_free);
    dictionary->seed = g_random_int();
    return dictionary;
}

void adit_dictionary_free(AditDictionary *dictionary)
{
    g_mutex_clear(&dictionary->lock);
    g_ptr_array_unref(dictionary->names);
    g_free(dictionary->slots);
    g_free(dictionary);
}

static uint32_t *find_slot(const AditDictionary *dictionary, const char *name, gboolean is_new)
{
    const size_t length = strlen(name);
    guint64 hash = dictionary->seed;

    for (size_t at = 0; at < length; at += sizeof hash) {
        guint64 word = 0;
        memcpy(&word, name + at, MIN(sizeof word, length - at));
        hash = adit_random(hash, word);
    }
    for (;; hash++) {
        uint32_t *slot = &dictionary->slots[hash & (dictionary->size - 1)];
        if (!*slot || (!is_new && g_str_equal(dictionary->names->pdata[*slot - 1], name)))
            return slot;
    }
}

int32_t adit_dictionary_add(AditDictionary *dictionary, const char *name)
{
    GPtrArray *names = dictionary->names;

    if (3 * (size_t)names->len >= 2 * dictionary->size) {
        dictionary->size = MAX(2 * dictionary->size, 8);
        g_free(dictionary->slots);
        dictionary->slots = g_new0(uint32_t, dictionary->size);
        for (guint key = 0; key < names->len; key++)
            *find_slot(dictionary, names->pdata[key], TRUE) = key + 1;
    }

    uint32_t *slot = find_slot(dictionary, name, FALSE);
    if (!*slot) {
        g_ptr_array_add(names, g_strdup(name));
        *slot = names->len;
    }
    return (int32_t)*slot - 1;
}

GPtrArray *adit_dictionary_settle(AditDictionary *dictionary, int32_t *keys, size_t rows)
{
    void **names = dictionary->names->pdata;
    uint32_t *places = dictionary->slots; /* each key's new one, plus 1 */
    uint32_t count = 0;

    for (guint key = 0; key < dictionary->names->len; key++)
        places[key] = 0;
    for (size_t row = 0; row < rows; row++) {
        if (keys[row] < 0)
            continue;
        if (!places[keys[row]])
            places[keys[row]] = ++count;
        keys[row] = (int32_t)places[keys[row]] - 1;
    }
    for (uint32_t key = 0; key < count; key++) {
        while (places[key] != key + 1) {
            const uint32_t other = places[key] - 1;
            void *name = names[other];
            names[other] = names[key];
            names[key] = name;
            places[key] = places[other];
            places[other] = other + 1;
        }
    }
    g_clear_pointer(&dictionary->slots, g_free);
    return g_ptr_array_ref(dictionary->names);
}
