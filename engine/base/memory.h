/* Large buffers, which may fail with a message, and the check that a job fits in memory. */
#pragma once

#include <glib.h>

enum { ADIT_HUGE_PAGE = 2 << 20 };

/* Zeroed, aligned for the kernels, and released with g_free(). If `*error` is already set this
 * returns NULL, so a run of allocations needs one check at its end. */
void *adit_allocate(size_t count, size_t size, GError **error);

/* For a column that will be written whole: not zeroed, on huge pages, and yet not aligned to them,
 * or the same row of every column would fall into one set of the cache. */
void *adit_allocate_column(size_t count, size_t size, GError **error);

/* Fails, naming `what`, if `bytes` exceeds the memory that is free for this process. */
gboolean adit_memory_check(double bytes, const char *what, GError **error);

/* Of the whole computer. */
guint64 adit_memory_get_total(void);

/* Cuts aligned pieces from one buffer. With a NULL `base` it only adds up their size. */
typedef struct {
    char *base;
    size_t size;
} AditArena;

void *adit_arena_take(AditArena *arena, size_t count, size_t size);

static inline size_t adit_divide_up(size_t value, size_t step)
{
    return (value + step - 1) / step;
}

static inline size_t adit_round_up(size_t value, size_t step)
{
    return adit_divide_up(value, step) * step;
}
