/* The cross-product kernel, under the name that it has in one instruction set's variant. */
#pragma once

#include "kernels/cpu/kernels.h"

#define ADIT_JOIN(variant, name) variant##_##name
#define ADIT_EXPAND_AND_JOIN(variant, name) ADIT_JOIN(variant, name)
#define ADIT_IN_VARIANT(name) ADIT_EXPAND_AND_JOIN(ADIT_VARIANT, name)

void ADIT_IN_VARIANT(add_products)(const AditPanelWork *work);
