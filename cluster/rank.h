/* The two ways to be a rank. Each returns the exit status, if it returns. */
#pragma once

#include "engine/worker/devices.h"

/* Of the Adit that listens at an address and a port. */
int adit_rank_serve_adit(const char *contact, const AditDriver *driver);

/* Of an exported job, whose results go beside its file. Only the first rank needs to see that. */
int adit_rank_serve_batch(const char *path, const AditDriver *driver);
