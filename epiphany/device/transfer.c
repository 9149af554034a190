/* Moves a message by the core's own loads and stores, or by DMA. Writes to one receiver arrive in
 * order only if they go the same way, so a flag always travels with its data. */
#include "core.h"

static void start_dma(uint32_t to, uint32_t from, uint32_t bytes)
{
    const uint32_t strides = 8 << 16 | 8;
    uint32_t *descriptor = core_get_status()->descriptor;

    while (chip_get_dma_status() & CHIP_DMA_BUSY)
        chip_pause();
    chip_barrier();
    descriptor[0] = CHIP_DMA_PLAIN;
    descriptor[1] = strides;
    descriptor[2] = 1 << 16 | bytes >> 3;
    descriptor[3] = strides;
    descriptor[4] = from;
    descriptor[5] = to;
    chip_barrier();
    chip_set_dma_config(CORE_STATUS << 16 | CHIP_DMA_START);
}

void core_transfer(const Plan *plan, uint32_t to, uint32_t from, uint32_t bytes)
{
    Status *status = core_get_status();
    Tally *tally =
        (to > from ? to : from) >= CHIP_SHARED_MEMORY ? &status->off_chip : &status->on_chip;

    tally->messages++;
    tally->bytes += bytes;
    chip_barrier();
    if (plan->uses_dma)
        start_dma(to, from, bytes);
    else
        chip_copy(to, from, bytes);
}
