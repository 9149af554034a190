/* The protocol between Adit and adit-worker: frames on a stream, in either direction.
 *
 * A frame is "ADIT", the protocol's version and the kind of message as 16 bits each, the length of
 * the payload as 64 bits, and then the payload as a serialized GVariant. All is little-endian.
 * Columns travel ahead, each as a frame and then its cells, and the next other message names them
 * by number.
 *
 * Results and projects hold such frames too, so those of a report may change only with new
 * versions of those formats, and kinds keep their numbers. */
#pragma once

#include "engine/data/table.h"
#include "engine/run/peers.h"

#include <gio/gio.h>

enum { ADIT_WIRE_VERSION = 2, ADIT_WIRE_DESCRIPTOR = 3 /* of the worker's end */ };

typedef enum {
    ADIT_MESSAGE_COLUMN,

    /* To the worker. It ends after it has answered one of the first two. */
    ADIT_MESSAGE_LIST_DEVICES,
    ADIT_MESSAGE_JOB,
    ADIT_MESSAGE_WANT_FIGURE,
    ADIT_MESSAGE_FINISH,

    /* From it. */
    ADIT_MESSAGE_DEVICES,
    ADIT_MESSAGE_PROGRESS,
    ADIT_MESSAGE_FIGURE,
    ADIT_MESSAGE_REPORT,
    ADIT_MESSAGE_FAILURE,

    ADIT_MESSAGE_ORIGIN, /* in a result file, before the report */

    /* From a rank. */
    ADIT_MESSAGE_PULSE,
    ADIT_MESSAGE_READY,
    ADIT_MESSAGE_CHECKPOINT,
    ADIT_MESSAGE_HOST,

    ADIT_MESSAGE_FOLLOW, /* to a rank: the first one will bring the job */

    /* In a project. */
    ADIT_MESSAGE_PROJECT,
    ADIT_MESSAGE_RECORD,

    ADIT_MESSAGE_KINDS,
} AditMessageKind;

/* The types of the payloads. An `i` may be a column, and an `ai` a table. */
#define ADIT_WIRE_DATASET "(saiau)"
#define ADIT_WIRE_JOB "(ss" ADIT_WIRE_DATASET ADIT_WIRE_DATASET "a(ay" ADIT_WIRE_DATASET ")aysbay)"
#define ADIT_WIRE_DEVICE "(ssutu)"
#define ADIT_WIRE_PROGRESS "(stdttb)"
#define ADIT_WIRE_FIGURE "(ssmsv)"
#define ADIT_WIRE_TIMING "(dada(ddts)ms(ddd))"
#define ADIT_WIRE_TABLES "a(ssuaiai)"
#define ADIT_WIRE_REPORT                                                                           \
    "(ssmsia(smsd)" ADIT_WIRE_TABLES ADIT_WIRE_TABLES "a" ADIT_WIRE_FIGURE                         \
    "asait" ADIT_WIRE_TIMING ")"
#define ADIT_WIRE_FAILURE "(us)"
#define ADIT_WIRE_ORIGIN "(ssbu)"
#define ADIT_WIRE_PULSE "(sb)" /* the release, and whether it is overdue */
#define ADIT_WIRE_HOST "(uta" ADIT_WIRE_DEVICE ")"

/* It remembers the first failure to receive, and receives nothing after that. A failure to send
 * shows there too, once the other end's last words have been read. */
typedef struct AditWire AditWire;

/* Takes a connected socket's descriptor. `cancellable` may be NULL. */
AditWire *adit_wire_new(int descriptor, GCancellable *cancellable, GError **error);
AditWire *adit_wire_new_for_socket(GSocket *socket, GCancellable *cancellable);
AditWire *adit_wire_new_for_connection(GSocketConnection *connection, GCancellable *cancellable);

/* To another rank. */
AditWire *adit_wire_new_for_rank(AditPeers *peers, size_t rank);

/* In one direction, so one of the streams is NULL, and with the version of a file's format. */
AditWire *adit_wire_new_for_file(GInputStream *input, GOutputStream *output, guint16 version);

void adit_wire_free(AditWire *wire);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditWire, adit_wire_free)

/* NULL while all is well. A stream that has ended gives G_IO_ERROR_CONNECTION_CLOSED. */
const GError *adit_wire_get_failure(const AditWire *wire);

/* FALSE, with that failure, if it has one. */
gboolean adit_wire_check(const AditWire *wire, GError **error);

/* The version in the last frame that has arrived; or 0. */
int adit_wire_get_met_version(const AditWire *wire);

/* Whether sending has failed. */
gboolean adit_wire_is_deaf(const AditWire *wire);

/* Fails because what has arrived makes no sense, unless `is_sound`. */
gboolean adit_wire_require(AditWire *wire, gboolean is_sound);

/* Takes a floating `payload`, or NULL for a message without one. */
void adit_wire_send(AditWire *wire, AditMessageKind kind, GVariant *payload);

/* Whether receiving would find something within this time. */
gboolean adit_wire_wait(AditWire *wire, gint64 microseconds);

/* The next message that is not a column; NULL on failure. */
GVariant *adit_wire_receive(AditWire *wire, AditMessageKind *kind);

/* The same, and fails unless it is of this kind. */
GVariant *adit_wire_expect(AditWire *wire, AditMessageKind wanted);

/* These stand for a column or for a list of them, either of which may be NULL, in the next message.
 */
gint32 adit_wire_put_column(AditWire *wire, const AditColumn *column);
GVariant *adit_wire_put_columns(AditWire *wire, const GPtrArray *columns);
GVariant *adit_wire_put_table(AditWire *wire, const AditTable *table);

/* What they stood for in the last message received. */
AditColumn *adit_wire_dup_column(AditWire *wire, gint32 number);
AditTable *adit_wire_dup_table(AditWire *wire, GVariant *numbers);

/* A list of strings, of which NULL and the empty one are alike. Reading takes `texts`. */
GVariant *adit_wire_put_texts(const GPtrArray *texts);
GPtrArray *adit_wire_take_texts(GVariant *texts);
