/* Chooses among the kernel variants at run time. This file is built with baseline flags. */
#include "kernels/cpu/kernels.h"

#include <stdlib.h>
#include <string.h>

extern const AditKernels adit_kernels_baseline;
extern const AditKernels adit_kernels_avx2;
extern const AditKernels adit_kernels_avx512;

const AditKernels *adit_kernels_get_variant(size_t index)
{
    const AditKernels *usable[3];
    size_t count = 0;

#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        usable[count++] = &adit_kernels_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        usable[count++] = &adit_kernels_avx2;
#endif
    usable[count++] = &adit_kernels_baseline;
    return index < count ? usable[index] : NULL;
}

static size_t passed_over;

void adit_kernels_pass_over(size_t count)
{
    passed_over = count;
}

const AditKernels *adit_kernels_get(void)
{
    const char *wanted = getenv("ADIT_KERNELS");

    for (size_t i = passed_over;; i++) {
        const AditKernels *variant = adit_kernels_get_variant(i);
        if (!variant || !wanted || !*wanted || strcmp(wanted, variant->name) == 0)
            return variant;
    }
}
