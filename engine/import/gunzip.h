/* Decompresses a gzip file to its end. */
#pragma once

#include <gio/gio.h>

/* GZlibDecompressor alone stops silently after a file's first member, and bgzip and `cat` make
 * files of many. */
GInputStream *adit_gunzip(GInputStream *packed);
