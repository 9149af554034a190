/* Whether the importer may take its short cuts for AVX2. */
#include "engine/import/avx2.h"

#include "kernels/cpu/kernels.h"

gboolean adit_may_use_avx2(void)
{
#ifdef __x86_64__
    const AditKernels *kernels = adit_kernels_get();

    return kernels && g_str_has_prefix(kernels->name, "avx") && __builtin_cpu_supports("bmi");
#else
    return FALSE;
#endif
}
