/* Splits a stream of delimited text into records and cells.
 *
 * Lines end in LF, CRLF or CR. A cell may be quoted as in RFC 4180. Spaces around a cell, a
 * byte-order mark and records with nothing in them are dropped. */
#pragma once

#include <gio/gio.h>

typedef struct {
    char **cells; /* valid UTF-8 without control characters, lent until the next record */
    size_t count;
    size_t line;         /* where it starts, from 1 */
    size_t empty_before; /* dropped records just above it that had as many cells, all empty */
} AditRecord;

typedef struct AditRecords AditRecords;

AditRecords *adit_records_new(GInputStream *stream, char separator, GCancellable *cancellable);
void adit_records_free(AditRecords *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditRecords, adit_records_free)

/* FALSE at the end of the stream, or with `error` set. */
gboolean adit_records_next(AditRecords *records, AditRecord *record, GError **error);
