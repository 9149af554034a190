/* The chip and its shared memory, by way of the SDK. */
#include "board.h"

#include "../device/chip.h"
#include "line.h"

#include <e-hal.h>
#include <e-loader.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

/* Without a heap on the cores, nothing else writes the last 8 MB. */
enum { SHARED_OFFSET = 0x01800000, MESH_COLUMNS = 64 };

static e_epiphany_t chip;
static e_mem_t shared;

static void close_board(void)
{
    e_reset_group(&chip);
    e_free(&shared);
    e_close(&chip);
    e_finalize();
}

static const char *find_image(const char *name)
{
    static char path[PATH_MAX];
    char program[PATH_MAX];

    if (!realpath("/proc/self/exe", program) ||
        snprintf(path, sizeof path, "%s/adit-%s.elf", dirname(program), name) >= PATH_MAX)
        line_fail(BOARD_NO_IMAGE, 0);
    return path;
}

/* A second run would reset the chip under the first. The lock lasts as long as the program. */
static void take_chip(void)
{
    const int image = open(find_image("master"), O_RDONLY | O_CLOEXEC);

    if (image >= 0 && flock(image, LOCK_EX | LOCK_NB) != 0)
        line_fail(BOARD_IN_USE, 0);
}

void board_open(BoardGreeting *greeting)
{
    e_platform_t platform;

    take_chip();
    /* ssh reads no profile, and e_init() crashes without this variable. */
    setenv("EPIPHANY_HOME", ADIT_SDK, 0);
    if (e_init(NULL) != E_OK || e_reset_system() != E_OK ||
        e_get_platform_info(&platform) != E_OK || platform.rows < CHIP_SIDE ||
        platform.cols < CHIP_SIDE || e_open(&chip, 0, 0, CHIP_SIDE, CHIP_SIDE) != E_OK ||
        e_alloc(&shared, SHARED_OFFSET, BOARD_SHARED_BYTES) != E_OK)
        line_fail(BOARD_NO_CHIP, 0);
    atexit(close_board);
    snprintf(greeting->platform, sizeof greeting->platform, "%s", platform.version);
    greeting->cores = platform.rows * platform.cols;
#ifdef ADIT_EMULATED
    greeting->is_emulated = 1;
#endif
}

uint32_t board_locate(uint32_t core)
{
    if (core == BOARD_SHARED)
        return CHIP_SHARED_MEMORY + SHARED_OFFSET;
    return (chip.base_coreid + core / CHIP_SIDE * MESH_COLUMNS + core % CHIP_SIDE)
           << CHIP_CORE_SHIFT;
}

void board_load(uint32_t core, const char *name)
{
    static const char zeros[CORE_STACK_LIMIT - CORE_PLAN];

    if (e_load(find_image(name), &chip, core / CHIP_SIDE, core % CHIP_SIDE, E_FALSE) != E_OK)
        line_fail(BOARD_NO_IMAGE, core);
    board_write(core, CORE_PLAN, zeros, sizeof zeros); /* the loader of 2015.1 does not */
}

void board_start(uint32_t core)
{
    if (e_start(&chip, core / CHIP_SIDE, core % CHIP_SIDE) != E_OK)
        line_fail(BOARD_NO_ACCESS, core);
}

void board_wake(uint32_t core)
{
    if (e_signal(&chip, core / CHIP_SIDE, core % CHIP_SIDE) != E_OK)
        line_fail(BOARD_NO_ACCESS, core);
}

static void *get_handle(uint32_t core)
{
    return core == BOARD_SHARED ? (void *)&shared : (void *)&chip;
}

void board_read(uint32_t core, uint32_t address, void *buffer, size_t bytes)
{
    if (e_read(get_handle(core), core / CHIP_SIDE, core % CHIP_SIDE, (off_t)address, buffer,
               bytes) != (ssize_t)bytes)
        line_fail(BOARD_NO_ACCESS, core);
    __sync_synchronize();
}

void board_write(uint32_t core, uint32_t address, const void *buffer, size_t bytes)
{
    if (e_write(get_handle(core), core / CHIP_SIDE, core % CHIP_SIDE, (off_t)address, buffer,
                bytes) != (ssize_t)bytes)
        line_fail(BOARD_NO_ACCESS, core);
    __sync_synchronize();
}
