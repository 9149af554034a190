/* The loop, the team, and finding the number of cores. */
#include "engine/base/cgroup.h"
#include "engine/base/memory.h"
#include "engine/run/cores.h"
#include "engine/run/pacer.h"
#include "tests/support.h"

#include <sched.h>

/* The statistics are a hash that depends on the shape of the tree, and the rows that it covers. */
typedef struct {
    guint64 hash;
    size_t first;
    size_t end;
} Span;

static void note_block(const void *model, const AditBlock *block, void *statistics)
{
    size_t first = block->shard->first + block->first;

    if (block->index % 5 == 0)
        g_usleep(200);
    *(Span *)statistics = (Span){first + 1, first, first + block->count};
}

static void join_spans(const void *model, void *earlier, const void *later)
{
    Span *into = earlier;
    const Span *from = later;

    g_assert_cmpuint(into->end, ==, from->first);
    *into = (Span){into->hash * 31 + from->hash * 17, into->first, from->end};
}

static gboolean keep_span(void *model, const void *statistics, AditTeam *team)
{
    *(Span *)model = *(const Span *)statistics;
    return FALSE;
}

static void test_blocks_merge_in_a_fixed_tree(void)
{
    static const uint32_t rows[43500];
    const AditStage stage = {.name = "Test",
                             .statistics_size = sizeof(Span),
                             .accumulate = note_block,
                             .merge = join_spans,
                             .update = keep_span};
    const AditShard shards[] = {
        {NULL, 0, rows, 43500, 0}, {NULL, 0, rows, 1, 43500}, {NULL, 0, rows, 333, 43501}};
    guint64 expected = 0;

    g_assert_cmpuint(adit_shard_count_blocks(&shards[0]), >=, 64);
    for (size_t threads = 1; threads <= 9; threads++) {
        g_autoptr(AditMonitor) monitor = adit_monitor_new();
        g_autoptr(AditTeam) team = adit_team_new(threads, monitor);
        Span span = {0};

        g_assert_true(adit_loop_run(&(AditLoop){team, shards, 3, 43834}, &stage, &span, NULL));
        g_assert_cmpuint(span.end - span.first, ==, 43834);
        expected = threads == 1 ? span.hash : expected;
        g_assert_cmpuint(span.hash, ==, expected);
    }
}

static void count_and_cancel(void *data, const AditTask *task)
{
    void **monitor_and_count = data;

    if (g_atomic_int_add((int *)monitor_and_count[1], 1) == 10)
        adit_monitor_cancel(monitor_and_count[0]);
    g_usleep(100);
}

static void test_cancel_stops_the_tasks(void)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditTeam) team = adit_team_new(3, monitor);
    g_autoptr(GError) error = NULL;
    int count = 0;

    g_assert_false(adit_team_run(team, 100000, 0, count_and_cancel, (void *[]){monitor, &count}));
    g_assert_cmpint(count, <, 50000);
    g_assert_false(adit_team_check(team, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void test_impossible_allocation_is_a_message(void)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditTeam) team = adit_team_new(1, monitor);
    g_autoptr(GError) error = NULL;

    g_assert_null(adit_team_allocate(team, SIZE_MAX / 2, 8));
    g_assert_false(adit_team_check(team, &error));
    g_assert_error(error, ADIT_ERROR, ADIT_ERROR_MEMORY);
}

static void test_large_buffers_are_zero(void)
{
    for (int round = 0; round < 3; round++) {
        const size_t size = (5 << 20) + 123;
        g_autofree char *buffer = adit_allocate(size, 1, NULL);
        g_assert_true(buffer[0] == 0 && memcmp(buffer, buffer + 1, size - 1) == 0);
        memset(buffer, 1, size);
    }
}

static void plant(const char *name, const char *text)
{
    g_autofree char *path = scratch_path(name);
    g_autofree char *folder = g_path_get_dirname(path);

    g_mkdir_with_parents(folder, 0700);
    g_free(write_file(name, text, -1));
}

static void test_cgroup_version_1(void)
{
    g_autofree char *root = scratch_path("");

    g_assert_true(isinf(adit_cgroup_cpu_quota(root)));
    plant("proc/self/cgroup", "5:memory:/job\n3:cpu,cpuacct:/job\n");
    plant("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    plant("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    g_assert_true(isinf(adit_cgroup_cpu_quota(root)));

    plant("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "50000\n");
    plant("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
    plant("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "4096\n");
    g_assert_cmpfloat(adit_cgroup_cpu_quota(root), ==, 0.5);
    g_assert_cmpfloat(adit_cgroup_memory_limit(root), ==, 4096);
    g_assert_cmpuint(adit_cores_find(root).usable, ==, 1);
}

static void test_physical_cores_and_quota(void)
{
    g_autofree char *root = scratch_path("");

    g_setenv("HWLOC_SYNTHETIC", "pack:2 numa:1 l3:1 core:4 pu:2", TRUE);
    AditCores unlimited = adit_cores_find(root);
    plant("proc/self/cgroup", "0::/slice/job\n");
    plant("sys/fs/cgroup/slice/job/cpu.max", "max 100000\n");
    plant("sys/fs/cgroup/slice/cpu.max", "350000 100000\n");
    AditCores limited = adit_cores_find(root);
    g_unsetenv("HWLOC_SYNTHETIC");

    g_autofree char *found = adit_cores_describe(&limited);
    g_assert_cmpuint(unlimited.usable, ==, 8);
    g_assert_cmpuint(limited.usable, ==, 3);
    g_assert_cmpstr(found, ==,
                    "Found 8 physical cores (16 hardware threads) in 2 processors. A CPU quota "
                    "allows it the time of 3.5.");
}

static void test_affinity(void)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, 0);
        g_test_trap_assert_passed();
        return;
    }

    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    g_assert_cmpint(sched_setaffinity(0, sizeof one, &one), ==, 0);

    AditCores cores = adit_cores_find("/");
    g_autofree char *found = adit_cores_describe(&cores);
    g_assert_cmpuint(cores.usable, ==, 1);
    g_assert_true((cores.cores > 1) == (strstr(found, "restricted to 1") != NULL));
}

/* On a made-up clock, a shared pass takes half as long, then ten times as long, then half again. */
static void test_pacer_follows_the_faster_way(void)
{
    AditPacer pacer = {0};
    double now = 1;

    for (const double *shared = (const double[]){5e-5, 1e-3, 5e-5, 0}; *shared > 0; shared++) {
        const double started = now;

        for (int pass = 0; pass < 100000; pass++)
            now += adit_pacer_choose(&pacer, 1, now) ? 1e-4 : *shared;
        g_assert_cmpfloat(now - started, <, 1.06 * 100000 * MIN(*shared, 1e-4));
    }
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/loop/fixed-tree", test_blocks_merge_in_a_fixed_tree);
    g_test_add_func("/team/cancel", test_cancel_stops_the_tasks);
    g_test_add_func("/team/impossible-allocation", test_impossible_allocation_is_a_message);
    g_test_add_func("/memory/large-buffers-are-zero", test_large_buffers_are_zero);
    g_test_add_func("/cores/cgroup-version-1", test_cgroup_version_1);
    g_test_add_func("/cores/physical-and-quota", test_physical_cores_and_quota);
    g_test_add_func("/cores/affinity", test_affinity);
    g_test_add_func("/run/pacer-follows-the-faster-way", test_pacer_follows_the_faster_way);
    return g_test_run();
}
