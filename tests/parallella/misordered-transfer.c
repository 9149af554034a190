/* In place of transfer.c: the data goes by DMA, and once the engine is idle the core stores the
 * flag itself. That is right in the program's order, but the flag can overtake the data. */
#include "epiphany/device/core.h"

#define core_transfer transfer_properly
static void transfer_properly(const Plan *plan, uint32_t to, uint32_t from, uint32_t bytes);
#include "epiphany/device/transfer.c" // NOLINT(bugprone-suspicious-include)
#undef core_transfer

void core_transfer(const Plan *plan, uint32_t to, uint32_t from, uint32_t bytes)
{
    const uint32_t data = bytes - (uint32_t)sizeof(Flag);

    if (data != plan->vector_bytes || from > CORE_BYTES || to >= CHIP_SHARED_MEMORY) {
        transfer_properly(plan, to, from, bytes);
        return;
    }
    start_dma(to, from, data);
    while (chip_get_dma_status() & CHIP_DMA_BUSY)
        chip_pause();
    chip_copy(to + data, from + data, sizeof(Flag));
}
