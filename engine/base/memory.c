/* Large buffers, which may fail with a message, and the check that a job fits in memory. */
#include "engine/base/memory.h"

#include "engine/base/cgroup.h"
#include "engine/base/error.h"
#include "kernels/cpu/kernels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Asking the system takes longer than a job this small. */
enum { UNCHECKED_BYTES = 32 << 20 };

static char *format_bytes(double bytes)
{
    return g_format_size((guint64)fmin(bytes, (double)G_MAXINT64));
}

static gboolean fail_to_allocate(size_t count, size_t size, GError **error)
{
    g_autofree char *amount = format_bytes((double)count * (double)size);

    return adit_fail(error, ADIT_ERROR_MEMORY, _("There is not enough memory for another %s."),
                     amount);
}

/* Zeroes whole pages by handing them back, so that a buffer of gigabytes costs nothing until it
 * is used, and a run can be cancelled in the meantime. */
static void clear(char *buffer, size_t bytes)
{
    size_t whole = bytes / ADIT_HUGE_PAGE * ADIT_HUGE_PAGE;

    if (whole > 0 && madvise(buffer, whole, MADV_DONTNEED) != 0)
        whole = 0;
    memset(buffer + whole, 0, bytes - whole);
}

void *adit_allocate(size_t count, size_t size, GError **error)
{
    size_t bytes = 0;
    void *buffer = NULL;

    if (error && *error)
        return NULL;
    if (!g_size_checked_mul(&bytes, count, size) ||
        posix_memalign(&buffer, bytes >= ADIT_HUGE_PAGE ? ADIT_HUGE_PAGE : ADIT_ALIGNMENT,
                       MAX(bytes, 1))) {
        fail_to_allocate(count, size, error);
        return NULL;
    }
    if (bytes >= ADIT_HUGE_PAGE)
        madvise(buffer, bytes / ADIT_HUGE_PAGE * ADIT_HUGE_PAGE, MADV_HUGEPAGE);
    clear(buffer, bytes);
    return buffer;
}

void *adit_allocate_column(size_t count, size_t size, GError **error)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *buffer = g_try_malloc_n(MAX(count, 1), size);
    const size_t lead = (uintptr_t)buffer % page;

    if (!buffer)
        fail_to_allocate(count, size, error);
    else if (count * size >= ADIT_HUGE_PAGE / 4)
        madvise(buffer - lead, lead + count * size, MADV_HUGEPAGE);
    return buffer;
}

/* The bytes that this process has mapped, and those in memory that no file backs. */
static void measure_process(double *mapped, double *held)
{
    const double page = (double)sysconf(_SC_PAGESIZE);
    g_autofree char *text = NULL;
    char *at = NULL;

    if (!g_file_get_contents("/proc/self/statm", &text, NULL, NULL))
        return;
    *mapped = page * g_ascii_strtod(text, &at);
    *held = page * g_ascii_strtod(at, &at);
    *held -= page * g_ascii_strtod(at, NULL);
}

static double free_memory(void)
{
    static const char key[] = "MemAvailable:";
    g_autofree char *text = NULL;
    struct rlimit space;
    double mapped = 0;
    double held = 0;

    measure_process(&mapped, &held);

    double limit = adit_cgroup_memory_limit("/") - held;
    if (g_file_get_contents("/proc/meminfo", &text, NULL, NULL) && strstr(text, key))
        limit = fmin(limit, 1024 * g_ascii_strtod(strstr(text, key) + strlen(key), NULL));
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        limit = fmin(limit, (double)space.rlim_cur - mapped);
    return fmax(limit, 0);
}

gboolean adit_memory_check(double bytes, const char *what, GError **error)
{
    if (bytes < UNCHECKED_BYTES)
        return TRUE;

    double available = fmin(free_memory(), (double)G_MAXSSIZE);

    if (bytes <= available)
        return TRUE;

    g_autofree char *needed = format_bytes(bytes);
    g_autofree char *left = format_bytes(available);
    /* Translators: the first %s is, for example, "A map of 900 × 900 units over 9 inputs". */
    return adit_fail(error, ADIT_ERROR_MEMORY,
                     _("%s is too large: it needs about %s of memory, and %s is free."), what,
                     needed, left);
}

void *adit_arena_take(AditArena *arena, size_t count, size_t size)
{
    void *piece = arena->base ? arena->base + arena->size : NULL;

    arena->size += adit_round_up(count * size, ADIT_ALIGNMENT);
    return piece;
}

guint64 adit_memory_get_total(void)
{
    return (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)sysconf(_SC_PAGESIZE);
}
