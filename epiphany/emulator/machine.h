/* An emulated Epiphany chip. The cores' programs are compiled for this computer, and reach the chip
 * through chip.h. Each core is a coroutine, and a seed decides what happens next: a core runs, a
 * DMA engine reads, or writes arrive.
 *
 * Writes keep their order only if they come from one core's stores, or from its DMA engine, and go
 * to one receiver. An access that the chip would not survive ends the program with a message. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Stops all cores, and drops the writes that are on their way. */
void machine_reset(uint64_t seed);

/* Cores are numbered row after row. */
uint32_t machine_locate(uint32_t core);
void machine_load(uint32_t core, void (*program)(void));
void machine_start(uint32_t core);
void machine_interrupt(uint32_t core);

/* The core stops for good once it has had the processor so many times. */
void machine_doom(uint32_t core, uint32_t runs);

/* For the host: the bytes at a global address. Call machine_stir() after changing them. */
void *machine_peek(uint32_t address, uint32_t bytes);
void machine_stir(void);

/* Lets up to so many events happen, and returns whether more can. */
int machine_run(size_t events);
