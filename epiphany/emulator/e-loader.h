/* The emulator's stand-in for the SDK's loader. */
#pragma once

#include "e-hal.h"

/* It reads no file: the image's name chooses among the programs that are linked in. */
int e_load(const char *path, e_epiphany_t *group, unsigned row, unsigned col, e_bool_t starts);
