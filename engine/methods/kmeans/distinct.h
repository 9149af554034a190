/* Counts the distinct rows, as far as is needed. */
#pragma once

#include "engine/methods/common/space.h"

/* No more than `enough`; 0 on failure. */
size_t adit_count_distinct_rows(const AditLoop *loop, const AditSpace *space, size_t enough,
                                GError **error);
