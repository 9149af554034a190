/* One buffer that is cut into the columns of a table. Unlike separate buffers it lies wholly on
 * huge pages, which the system hands out several times as fast. */
#pragma once

#include <glib.h>

typedef struct AditSlab AditSlab;

/* What a piece of so many bytes takes of a slab. */
size_t adit_slab_measure(size_t bytes);

AditSlab *adit_slab_new(size_t bytes, GError **error);
void adit_slab_unref(AditSlab *slab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditSlab, adit_slab_unref)

/* The next piece, which its first holder may write. It keeps the slab alive, and a large one gives
 * its own pages back when it is freed. */
GBytes *adit_slab_cut(AditSlab *slab, size_t bytes);

/* Threads that first write to one page at once would each clear a copy of it, so they share out the
 * pages and claim them beforehand. */
size_t adit_slab_count_pages(const AditSlab *slab);
void adit_slab_claim_page(AditSlab *slab, size_t page);
