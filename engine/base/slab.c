/* One buffer that is cut into the columns of a table. */
#include "engine/base/slab.h"

#include "engine/base/memory.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CACHE_LINE = 64, LARGE_PIECE = 256 << 10 };

struct AditSlab {
    char *start;
    size_t size;
    size_t used;
};

typedef struct {
    AditSlab *slab;
    size_t offset;
    size_t size;
} Piece;

/* An odd number of lines, or the same row of every column could fall into one set of the cache. */
size_t adit_slab_measure(size_t bytes)
{
    return (adit_divide_up(bytes, CACHE_LINE) | 1) * CACHE_LINE;
}

AditSlab *adit_slab_new(size_t bytes, GError **error)
{
    AditSlab slab = {adit_allocate(bytes, 1, error), bytes};

    return slab.start ? g_atomic_rc_box_dup(sizeof slab, &slab) : NULL;
}

static void clear(void *slab)
{
    g_free(((AditSlab *)slab)->start);
}

void adit_slab_unref(AditSlab *slab)
{
    g_atomic_rc_box_release_full(slab, clear);
}

static void free_piece(void *data)
{
    g_autofree Piece *piece = data;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *start = piece->slab->start + piece->offset;
    const size_t lead = (page - (uintptr_t)start % page) % page;

    if (piece->size >= LARGE_PIECE && piece->size > lead)
        madvise(start + lead, (piece->size - lead) / page * page, MADV_DONTNEED);
    adit_slab_unref(piece->slab);
}

GBytes *adit_slab_cut(AditSlab *slab, size_t bytes)
{
    const Piece piece = {g_atomic_rc_box_acquire(slab), slab->used, bytes};

    slab->used += adit_slab_measure(bytes);
    g_assert(slab->used <= slab->size);
    return g_bytes_new_with_free_func(slab->start + piece.offset, bytes, free_piece,
                                      g_memdup2(&piece, sizeof piece));
}

size_t adit_slab_count_pages(const AditSlab *slab)
{
    return slab->size / ADIT_HUGE_PAGE;
}

void adit_slab_claim_page(AditSlab *slab, size_t page)
{
    slab->start[page * ADIT_HUGE_PAGE] = 0;
}
