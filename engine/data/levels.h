/* A set of strings, numbered in the order in which they first appear. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    GPtrArray *names;
    GHashTable *keys;
    GHashTable *suffixes; /* the last one given to each repeated name */
} AditLevels;

void adit_levels_init(AditLevels *levels);
void adit_levels_clear(AditLevels *levels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditLevels, adit_levels_clear)

/* The number of `name`, which is copied if it is new. */
int32_t adit_levels_add(AditLevels *levels, const char *name);

/* Adds `name`, or if that is taken the first free one of name_2, name_3, …, and lends it. */
const char *adit_levels_add_unique(AditLevels *levels, const char *name);

/* Numbers and codes such as 007 come by their value, then text by its bytes, but with c2 before
 * c10. */
int adit_names_compare(const char *first, const char *second);

/* The positions in a list of names, in that order. */
int32_t *adit_names_order(const GPtrArray *names);

/* For each of `names`, its position in `known`, or -1. A number also matches another spelling of
 * itself, since a column of numbers does not keep the one that its file had. */
int32_t *adit_names_match(const GPtrArray *names, const GPtrArray *known);

/* Whether reading them as numbers could confuse them, as it would 250.0 and 250.00. */
gboolean adit_names_need_spelling(const GPtrArray *names);

/* Some names, quoted, for a message: “a”, “b” and 12 more. */
char *adit_names_list(const GPtrArray *names);
