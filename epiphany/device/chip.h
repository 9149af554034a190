/* All that a core's program asks of the chip. On a core each is a few instructions. The emulator
 * has a function for each. */
#pragma once

#include <stdint.h>

#define CHIP_SHARED_MEMORY 0x8e000000u

enum {
    CHIP_CORE_SHIFT = 20, /* a global address is a core's id, and then a local address */

    /* Loads and stores reach a register only at its global address. */
    CHIP_RAISE_INTERRUPTS = 0xf042c,
    CHIP_WAKE_UP = 1 << 9, /* the one interrupt that start.S lets in */

    CHIP_DMA_BUSY = 0xf,
    CHIP_DMA_START = 0x8,
    CHIP_DMA_PLAIN = 0x63, /* enabled, as master, 8 bytes at a time */
};

/* Keeps the compiler from moving an access across it. The chip has no fence. */
static inline void chip_barrier(void)
{
    __asm__ volatile("" ::: "memory");
}

#ifdef __epiphany__

#define CHIP_ARITHMETIC

static inline void *chip_local(uint32_t address, uint32_t bytes)
{
    (void)bytes;
    return (void *)address;
}

static inline uint32_t chip_load(uint32_t address)
{
    return *(volatile uint32_t *)address;
}

static inline void chip_store(uint32_t address, uint32_t value)
{
    *(volatile uint32_t *)address = value;
}

static inline void chip_copy(uint32_t to, uint32_t from, uint32_t bytes)
{
    for (const uint32_t end = from + bytes; from != end; from += 8, to += 8)
        *(volatile uint64_t *)to = *(volatile uint64_t *)from;
}

static inline uint32_t chip_get_dma_status(void)
{
    uint32_t status;

    __asm__ volatile("movfs %0, dma0status" : "=r"(status));
    return status;
}

static inline void chip_set_dma_config(uint32_t config)
{
    __asm__ volatile("movts dma0config, %0" : : "r"(config));
}

static inline void chip_pause(void)
{
}

static inline void chip_sleep(void)
{
    __asm__ volatile("idle" ::: "memory");
}

#else

/* Marks a function with fused multiplications, which an x86 otherwise does by a call each. */
#ifdef __x86_64__
#define CHIP_ARITHMETIC __attribute__((target_clones("fma", "default")))
#else
#define CHIP_ARITHMETIC
#endif

/* A stretch of the core's own memory, which starts on a multiple of 8. */
void *chip_local(uint32_t address, uint32_t bytes);

/* These take any address, local or global. A copy goes upwards, 8 bytes at a time. */
uint32_t chip_load(uint32_t address);
void chip_store(uint32_t address, uint32_t value);
void chip_copy(uint32_t to, uint32_t from, uint32_t bytes);

/* The registers of the core's own DMA channel 0. */
uint32_t chip_get_dma_status(void);
void chip_set_dma_config(uint32_t config);

/* Stands in a loop that polls. */
void chip_pause(void);

/* Until an interrupt. One that comes just before is lost. */
void chip_sleep(void);

#endif
