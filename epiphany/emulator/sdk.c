/* The SDK's host calls, on the emulated chip.
 *
 * ADIT_EMULATOR_SEED chooses the order of events. ADIT_EMULATOR_FAULT breaks the board: it is
 * "missing", or the number of a core that stops after a while. */
#include "../device/core.h"
#include "e-loader.h"
#include "machine.h"

#include <stdlib.h>
#include <string.h>

enum { EVENTS_PER_READ = 50000, RUNS_UNTIL_STUCK = 200 };

static const char *get_setting(const char *name)
{
    const char *value = getenv(name);

    return value ? value : "";
}

int e_init(char *description)
{
    return strcmp(get_setting("ADIT_EMULATOR_FAULT"), "missing") == 0 ? E_ERR : E_OK;
}

int e_finalize(void)
{
    return E_OK;
}

int e_reset_system(void)
{
    const char *fault = get_setting("ADIT_EMULATOR_FAULT");

    machine_reset(strtoull(get_setting("ADIT_EMULATOR_SEED"), NULL, 10));
    if (*fault)
        machine_doom((uint32_t)strtoul(fault, NULL, 10) % CHIP_CORES, RUNS_UNTIL_STUCK);
    return E_OK;
}

int e_get_platform_info(e_platform_t *platform)
{
    *platform = (e_platform_t){CHIP_SIDE, CHIP_SIDE, "Adit's emulator"};
    return E_OK;
}

int e_open(e_epiphany_t *group, unsigned row, unsigned col, unsigned rows, unsigned cols)
{
    *group = (e_epiphany_t){0, machine_locate(0) >> CHIP_CORE_SHIFT};
    return row == 0 && col == 0 && rows == CHIP_SIDE && cols == CHIP_SIDE ? E_OK : E_ERR;
}

int e_close(e_epiphany_t *group)
{
    return E_OK;
}

int e_reset_group(e_epiphany_t *group)
{
    return e_reset_system();
}

int e_load(const char *path, e_epiphany_t *group, unsigned row, unsigned col, e_bool_t starts)
{
    const char *name = strrchr(path, '/');
    const int is_agent = name && strcmp(name, "/adit-agent.elf") == 0;

    if (!is_agent && !(name && strcmp(name, "/adit-master.elf") == 0))
        return E_ERR;
    machine_load(row * CHIP_SIDE + col, is_agent ? run_agent : run_master);
    return starts ? e_start(group, row, col) : E_OK;
}

int e_start(e_epiphany_t *group, unsigned row, unsigned col)
{
    machine_start(row * CHIP_SIDE + col);
    return E_OK;
}

int e_signal(e_epiphany_t *group, unsigned row, unsigned col)
{
    machine_interrupt(row * CHIP_SIDE + col);
    return E_OK;
}

int e_alloc(e_mem_t *window, off_t offset, size_t size)
{
    *window = (e_mem_t){1, offset, size};
    return E_OK;
}

int e_free(e_mem_t *window)
{
    return E_OK;
}

/* NULL for a range beyond the window or the core's memory. */
static void *find_range(const void *handle, unsigned row, unsigned col, off_t address, size_t size)
{
    const e_mem_t *window = *(const int *)handle ? handle : NULL;
    const uint32_t start = window ? CHIP_SHARED_MEMORY + (uint32_t)window->offset
                                  : machine_locate(row * CHIP_SIDE + col);

    if (address < 0 || (size_t)address + size > (window ? window->size : CORE_BYTES))
        return NULL;
    return machine_peek(start + (uint32_t)address, (uint32_t)size);
}

ssize_t e_read(void *handle, unsigned row, unsigned col, off_t from, void *buffer, size_t size)
{
    const void *range = find_range(handle, row, col, from, size);

    if (!range)
        return E_ERR;
    machine_run(EVENTS_PER_READ);
    memcpy(buffer, range, size);
    return (ssize_t)size;
}

ssize_t e_write(void *handle, unsigned row, unsigned col, off_t to, const void *buffer, size_t size)
{
    void *range = find_range(handle, row, col, to, size);

    if (!range)
        return E_ERR;
    memcpy(range, buffer, size);
    machine_stir();
    return (ssize_t)size;
}
