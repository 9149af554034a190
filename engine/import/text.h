/* A file's text in UTF-8, of which any thread may read any part.
 *
 * A plain file is read in place. Anything that must be unpacked or converted, or cannot be read
 * twice, is first copied: into memory if it is small, or else into a nameless temporary file. */
#pragma once

#include "engine/import/split.h"
#include "engine/run/monitor.h"

typedef struct {
    int descriptor; /* or -1 */
    GByteArray *bytes;
    guint64 start; /* past a byte-order mark */
    guint64 size;
    double share; /* of the file that it holds: below 1 in a preview, and 0 if that is not known */
} AditFileText;

/* With a `limit` other than 0, it holds about that many bytes from the top. A file whose name ends
 * in .gz is decompressed. */
AditFileText *adit_file_text_open(GFile *file, const char *encoding, size_t limit,
                                  AditMonitor *monitor, GError **error);

/* From text that is UTF-8 already. */
AditFileText *adit_file_text_new(GBytes *bytes);

void adit_file_text_free(AditFileText *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditFileText, adit_file_text_free)

/* Fills a window, which starts zeroed, with up to `length` bytes. */
gboolean adit_file_text_read(const AditFileText *text, guint64 offset, size_t length,
                             AditWindow *window, GError **error);

void adit_window_clear(AditWindow *window);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditWindow, adit_window_clear)

/* Where the first byte is that is a control character or not UTF-8; or `length`. */
size_t adit_find_bad_byte(const char *text, size_t length);

/* Fails with a message about that byte, in the cell that starts at `cell`. */
gboolean adit_fail_at_bad_byte(const char *cell, size_t length, size_t line, size_t column,
                               GError **error);

gboolean adit_fail_as_changed(GError **error);
