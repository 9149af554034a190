/* The distinct texts of a column that is being read. Beside the texts it takes 6 to 12 bytes for
 * each, where a GHashTable would add half as much again to a column of identifiers. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    GMutex lock; /* to be held while adding */
    GPtrArray *names;
    uint32_t *slots; /* a key plus 1, or 0 */
    size_t size;
    guint64 seed;
} AditDictionary;

AditDictionary *adit_dictionary_new(void);
void adit_dictionary_free(AditDictionary *dictionary);

/* The key of `name`, which is copied if it is new. Keys depend on the order of the calls. */
int32_t adit_dictionary_add(AditDictionary *dictionary, const char *name);

/* Ends the dictionary's use. Renumbers the keys in the order of their first rows, and returns the
 * names in that order. */
GPtrArray *adit_dictionary_settle(AditDictionary *dictionary, int32_t *keys, size_t rows);
