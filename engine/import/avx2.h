/* What the importer's short cuts for AVX2 share. Each may decline, and the portable code then does
 * its work, with the same result. */
#pragma once

#include <glib.h>

#ifdef __x86_64__
#define ADIT_AVX2 __attribute__((target("avx2,fma,bmi,popcnt")))
#define ADIT_AVX2_INLINE ADIT_AVX2 __attribute__((always_inline)) inline
#endif

/* It goes by the kernels, so that ADIT_KERNELS=baseline turns the short cuts off too. */
gboolean adit_may_use_avx2(void);
