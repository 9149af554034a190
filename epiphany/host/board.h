/* The chip and its shared memory, by way of the SDK. Cores are numbered row after row. Whatever
 * fails is reported to Adit, and ends the program. */
#pragma once

#include "protocol.h"

#include <stddef.h>

/* In place of a core: the window onto shared memory. */
enum { BOARD_SHARED = CHIP_CORES, BOARD_SHARED_BYTES = 8 << 20 };

/* Takes the chip and resets it. It is reset again when the program ends. */
void board_open(BoardGreeting *greeting);

/* Where the cores find a core's memory, or the window. */
uint32_t board_locate(uint32_t core);

/* Clears the core's memory too. `name` is that of an image beside this program. */
void board_load(uint32_t core, const char *name);
void board_start(uint32_t core);
void board_wake(uint32_t core);

void board_read(uint32_t core, uint32_t address, void *buffer, size_t bytes);
void board_write(uint32_t core, uint32_t address, const void *buffer, size_t bytes);
