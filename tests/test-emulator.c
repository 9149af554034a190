/* The emulated chip, under small programs that each try one of the real chip's rules. */
#include "epiphany/device/core.h"
#include "epiphany/emulator/machine.h"

#include <glib.h>

enum { SEEDS = 400, DATA = CORE_BUFFERS, FLAG = DATA + 8, SEEN = DATA + 16, DONE = 1, STALE = 2 };

typedef void (*Program)(void);

/* Over how many seeds core 1 leaves this value at SEEN. */
static size_t count_outcomes(Program first, Program second, uint32_t value)
{
    size_t count = 0;

    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        machine_reset(seed);
        machine_load(0, first);
        machine_load(1, second);
        machine_load(2, NULL);
        machine_start(0);
        machine_start(1);
        g_assert_false(machine_run(100000));
        count += *(uint32_t *)machine_peek(machine_locate(1) + SEEN, 4) == value ? 1 : 0;
    }
    return count;
}

static void write_beside_flag(void)
{
    chip_store(machine_locate(1) + DATA, 7);
    chip_store(machine_locate(1) + FLAG, 1);
}

static void write_elsewhere(void)
{
    chip_store(machine_locate(2) + DATA, 7);
    chip_store(machine_locate(1) + FLAG, 1);
}

static void read_after_flag(uint32_t address)
{
    core_await(FLAG + 8, 1);
    chip_store(SEEN, chip_load(address) == 7 ? DONE : STALE);
}

static void read_here(void)
{
    read_after_flag(DATA);
}

static void read_elsewhere(void)
{
    read_after_flag(machine_locate(2) + DATA);
}

static void read_back(void)
{
    chip_store(machine_locate(2) + DATA, 7);
    chip_store(SEEN, chip_load(machine_locate(2) + DATA) == 7 ? DONE : STALE);
}

static void assert_goes_both_ways(Program first, Program second, uint32_t failure)
{
    g_assert_cmpuint(count_outcomes(first, second, DONE), >, 0);
    g_assert_cmpuint(count_outcomes(first, second, failure), >, 0);
}

static void test_order_of_writes(void)
{
    g_assert_cmpuint(count_outcomes(write_beside_flag, read_here, DONE), ==, SEEDS);
    assert_goes_both_ways(write_elsewhere, read_elsewhere, STALE);
    assert_goes_both_ways(NULL, read_back, STALE);
}

static void send_by_dma(void)
{
    chip_store(DATA, 7);
    chip_store(FLAG, 1);
    core_transfer(&(Plan){.uses_dma = 1}, machine_locate(1) + DATA, DATA, 16);
}

static void touch_the_source(void)
{
    send_by_dma();
    chip_store(machine_locate(2) + DATA, chip_load(machine_locate(2) + DATA));
    chip_store(DATA, 8);
}

static void test_dma(void)
{
    g_assert_cmpuint(count_outcomes(send_by_dma, read_here, DONE), ==, SEEDS);
    assert_goes_both_ways(touch_the_source, read_here, STALE);
}

static void wake_once(void)
{
    chip_store(machine_locate(1) + FLAG, 1);
    chip_store(machine_locate(1) + CHIP_RAISE_INTERRUPTS, CHIP_WAKE_UP);
}

static void sleep_until_flag(void)
{
    while (!core_has_arrived(FLAG + 8, 1))
        chip_sleep();
    chip_store(SEEN, DONE);
}

static void test_wake_up_can_be_lost(void)
{
    assert_goes_both_ways(wake_once, sleep_until_flag, 0);
}

typedef struct {
    const char *name;
    Program program;
    uint32_t to;
    const char *message;
} Mistake;

static const Mistake *mistake;

static void copy(void)
{
    chip_local(mistake->to < CORE_BYTES ? mistake->to : DATA, 16);
    chip_copy(mistake->to, DATA, 8);
}

static void load(void)
{
    chip_load(mistake->to);
}

static void store(void)
{
    chip_store(mistake->to, CHIP_WAKE_UP);
}

static const Mistake mistakes[] = {
    {"/emulator/misaligned", copy, DATA + 4,
     "*row 0, column 1*0x2144, which is not a multiple of 8*"},
    {"/emulator/past-32-kb", copy, 0x80800000 + CORE_BYTES,
     "*outside the room for data in a core's 32 KB*"},
    {"/emulator/into-the-stack", copy, CORE_STACK_LIMIT - 8, "*16 bytes at 0x7bf8, outside*"},
    {"/emulator/into-the-code", copy, 0x100, "*outside the room*"},
    {"/emulator/no-such-core", copy, 0x80c00000 + DATA, "*0x80c02140, where nothing is*"},
    {"/emulator/local-dma-status", load, 0xf051c, "*local address 0xf051c of a register*"},
    {"/emulator/local-dma-config", store, 0xf0500, "*local address 0xf0500 of a register*"},
    {"/emulator/local-wake-up", store, CHIP_RAISE_INTERRUPTS,
     "*local address 0xf042c of a register*"},
};

static void test_mistake(const void *data)
{
    mistake = data;
    if (g_test_subprocess()) {
        count_outcomes(NULL, mistake->program, 0);
        return;
    }
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr(mistake->message);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/emulator/order-of-writes", test_order_of_writes);
    g_test_add_func("/emulator/dma", test_dma);
    g_test_add_func("/emulator/wake-up-can-be-lost", test_wake_up_can_be_lost);
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        g_test_add_data_func(mistakes[i].name, &mistakes[i], test_mistake);
    return g_test_run();
}
