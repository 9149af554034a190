/* Frames on a stream, and the columns that travel in them. */
#include "engine/worker/wire.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"

#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* Its name, role, whether it has categories, those, and its rows. The cells follow the frame as
 * they lie in memory, so that neither end copies them. */
#define COLUMN_TYPE "(subast)"

typedef struct {
    char magic[4];
    guint16 version;
    guint16 kind;
    guint64 length;
} Header;

static const char *const payload_types[ADIT_MESSAGE_KINDS] = {
    [ADIT_MESSAGE_COLUMN] = COLUMN_TYPE,
    [ADIT_MESSAGE_LIST_DEVICES] = "()",
    [ADIT_MESSAGE_JOB] = ADIT_WIRE_JOB,
    [ADIT_MESSAGE_WANT_FIGURE] = "()",
    [ADIT_MESSAGE_FINISH] = "()",
    [ADIT_MESSAGE_DEVICES] = ("a" ADIT_WIRE_DEVICE),
    [ADIT_MESSAGE_PROGRESS] = ADIT_WIRE_PROGRESS,
    [ADIT_MESSAGE_FIGURE] = ADIT_WIRE_FIGURE,
    [ADIT_MESSAGE_REPORT] = ADIT_WIRE_REPORT,
    [ADIT_MESSAGE_FAILURE] = ADIT_WIRE_FAILURE,
    [ADIT_MESSAGE_ORIGIN] = ADIT_WIRE_ORIGIN,
    [ADIT_MESSAGE_PULSE] = ADIT_WIRE_PULSE,
    [ADIT_MESSAGE_READY] = "()",
    [ADIT_MESSAGE_CHECKPOINT] = "ay",
    [ADIT_MESSAGE_HOST] = (ADIT_WIRE_HOST),
    [ADIT_MESSAGE_FOLLOW] = "()",
    [ADIT_MESSAGE_PROJECT] = "(sayaias)", /* JSON, pasted text, a table and its warnings */
    [ADIT_MESSAGE_RECORD] = "s",
};

struct AditWire {
    GInputStream *input; /* these two, or else a rank */
    GOutputStream *output;
    AditPeers *peers;
    size_t rank;
    GSocketConnection *connection; /* of the streams; or NULL */

    guint16 version;
    guint16 met_version;
    GCancellable *cancellable;
    GError *failure;
    gboolean is_deaf; /* the other end has stopped reading, but may have said why */
    GHashTable *sent; /* each column's number */
    GPtrArray *received;
};

AditWire *adit_wire_new_for_file(GInputStream *input, GOutputStream *output, guint16 version)
{
    const AditWire wire = {
        .input = input,
        .output = output,
        .version = version,
        .sent = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)adit_column_unref, NULL),
        .received = adit_columns_new(),
    };

    return g_memdup2(&wire, sizeof wire);
}

AditWire *adit_wire_new_for_connection(GSocketConnection *connection, GCancellable *cancellable)
{
    AditWire *wire = adit_wire_new_for_file(g_io_stream_get_input_stream(G_IO_STREAM(connection)),
                                            g_io_stream_get_output_stream(G_IO_STREAM(connection)),
                                            ADIT_WIRE_VERSION);

    wire->connection = g_object_ref(connection);
    wire->cancellable = cancellable;
    return wire;
}

AditWire *adit_wire_new_for_socket(GSocket *socket, GCancellable *cancellable)
{
    g_autoptr(GSocketConnection) connection = g_socket_connection_factory_create_connection(socket);

    return adit_wire_new_for_connection(connection, cancellable);
}

AditWire *adit_wire_new(int descriptor, GCancellable *cancellable, GError **error)
{
    g_autoptr(GSocket) socket = g_socket_new_from_fd(descriptor, error);

    return socket ? adit_wire_new_for_socket(socket, cancellable) : NULL;
}

AditWire *adit_wire_new_for_rank(AditPeers *peers, size_t rank)
{
    AditWire *wire = adit_wire_new_for_file(NULL, NULL, ADIT_WIRE_VERSION);

    wire->peers = peers;
    wire->rank = rank;
    return wire;
}

void adit_wire_free(AditWire *wire)
{
    g_clear_object(&wire->connection);
    g_clear_error(&wire->failure);
    g_hash_table_unref(wire->sent);
    g_ptr_array_unref(wire->received);
    g_free(wire);
}

const GError *adit_wire_get_failure(const AditWire *wire)
{
    return wire->failure;
}

gboolean adit_wire_check(const AditWire *wire, GError **error)
{
    if (wire->failure)
        g_propagate_error(error, g_error_copy(wire->failure));
    return !wire->failure;
}

int adit_wire_get_met_version(const AditWire *wire)
{
    return wire->met_version;
}

gboolean adit_wire_is_deaf(const AditWire *wire)
{
    return wire->is_deaf;
}

gboolean adit_wire_require(AditWire *wire, gboolean is_sound)
{
    if (!is_sound && !wire->failure)
        adit_fail(&wire->failure, ADIT_ERROR_DEVICE,
                  _("Adit and adit-worker have exchanged a message that makes no sense."));
    return !wire->failure;
}

/* An end that is alive would wait for ever for the rest of a frame that has timed out. */
static void write_to_connection(AditWire *wire, GOutputVector *parts, size_t count)
{
    g_autoptr(GError) cause = NULL;

    wire->is_deaf =
        !g_output_stream_writev_all(wire->output, parts, count, NULL, wire->cancellable, &cause);
    if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT) && !wire->failure)
        adit_fail(&wire->failure, ADIT_ERROR_DEVICE,
                  _("A rank has stopped taking the data sent to it. Check its host's free memory "
                    "and the network."));
}

static void write_parts(AditWire *wire, GOutputVector *parts, size_t count)
{
    count -= parts[count - 1].size == 0 ? 1 : 0;
    for (size_t i = 0; wire->peers && i < count; i++)
        wire->peers->exchange(wire->peers, wire->rank, parts[i].buffer, parts[i].size, NULL, 0);
    if (wire->connection && !wire->is_deaf && count > 0)
        write_to_connection(wire, parts, count);
    /* GLib 2.74 warns when a vectored write to a descriptor fails. */
    for (size_t i = 0; wire->output && !wire->connection && !wire->is_deaf && i < count; i++)
        wire->is_deaf = !g_output_stream_write_all(wire->output, parts[i].buffer, parts[i].size,
                                                   NULL, NULL, &wire->failure);
}

void adit_wire_send(AditWire *wire, AditMessageKind kind, GVariant *payload)
{
    g_autoptr(GVariant) owned = g_variant_ref_sink(payload ? payload : g_variant_new("()"));
    const Header header = {"ADIT", wire->version, (guint16)kind, g_variant_get_size(owned)};

    g_assert(g_variant_is_of_type(owned, G_VARIANT_TYPE(payload_types[kind])));
    if (kind != ADIT_MESSAGE_COLUMN)
        g_hash_table_remove_all(wire->sent);
    write_parts(
        wire,
        (GOutputVector[]){{&header, sizeof header}, {g_variant_get_data(owned), header.length}}, 2);
}

gboolean adit_wire_wait(AditWire *wire, gint64 microseconds)
{
    return g_socket_condition_timed_wait(g_socket_connection_get_socket(wire->connection), G_IO_IN,
                                         microseconds, NULL, NULL);
}

static gboolean read_exactly(AditWire *wire, void *buffer, size_t size)
{
    gsize count = 0;

    if (wire->failure || size == 0)
        return !wire->failure;
    if (wire->peers)
        return adit_wire_require(
            wire, wire->peers->exchange(wire->peers, wire->rank, NULL, 0, buffer, size) == size);
    if (g_input_stream_read_all(wire->input, buffer, size, &count, wire->cancellable,
                                &wire->failure) &&
        count < size)
        g_set_error_literal(&wire->failure, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED,
                            _("The connection has ended."));
    return !wire->failure;
}

static GVariant *read_frame(AditWire *wire, AditMessageKind *kind)
{
    Header header;

    if (!read_exactly(wire, &header, sizeof header) ||
        !adit_wire_require(wire, memcmp(header.magic, "ADIT", sizeof header.magic) == 0))
        return NULL;
    wire->met_version = header.version;
    if (header.version != wire->version) {
        adit_fail(&wire->failure, ADIT_ERROR_DEVICE,
                  _("Adit and adit-worker are of different releases: one speaks version %d of "
                    "their protocol, and the other version %d. Install both from one release."),
                  wire->version, header.version);
        return NULL;
    }
    if (!adit_wire_require(wire, header.kind < ADIT_MESSAGE_KINDS && header.length < G_MAXSSIZE) ||
        !adit_memory_check(2 * (double)header.length, _("A message"), &wire->failure))
        return NULL;

    g_autofree void *payload = adit_allocate(header.length, 1, &wire->failure);
    if (!read_exactly(wire, payload, header.length))
        return NULL;
    *kind = header.kind;

    g_autoptr(GBytes) bytes = g_bytes_new_take(g_steal_pointer(&payload), header.length);
    return g_variant_ref_sink(
        g_variant_new_from_bytes(G_VARIANT_TYPE(payload_types[header.kind]), bytes, FALSE));
}

static void receive_column(AditWire *wire, GVariant *payload)
{
    const char *name = NULL;
    guint32 role = 0;
    gboolean has_levels = FALSE;
    GVariant *texts = NULL;
    guint64 rows = 0;

    g_variant_get(payload, "(&sub@ast)", &name, &role, &has_levels, &texts, &rows);

    g_autoptr(GPtrArray) levels = adit_wire_take_texts(texts);
    const size_t size = has_levels ? sizeof(int32_t) : sizeof(double);
    if (!adit_wire_require(wire, role <= ADIT_ROLE_SPLIT && rows <= G_MAXUINT32) ||
        !adit_memory_check((double)rows * (double)size, _("A column"), &wire->failure))
        return;

    g_autofree void *cells = adit_allocate_column((size_t)rows, size, &wire->failure);
    gboolean is_sound = read_exactly(wire, cells, (size_t)rows * size);

    levels = levels ? levels : g_ptr_array_new();
    for (size_t row = 0; is_sound && has_levels && row < rows; row++)
        is_sound = (guint)((const int32_t *)cells)[row] + 1 <= levels->len;
    if (!adit_wire_require(wire, is_sound))
        return;

    g_autoptr(AditColumn) column =
        has_levels ? adit_column_new_keyed(name, g_steal_pointer(&cells), (size_t)rows, levels)
                   : adit_column_new_numeric(name, g_steal_pointer(&cells), (size_t)rows);
    g_ptr_array_add(wire->received, adit_column_with_role(column, role));
}

GVariant *adit_wire_receive(AditWire *wire, AditMessageKind *kind)
{
    g_ptr_array_set_size(wire->received, 0);
    for (;;) {
        g_autoptr(GVariant) payload = read_frame(wire, kind);

        if (!payload || *kind != ADIT_MESSAGE_COLUMN)
            return g_steal_pointer(&payload);
        receive_column(wire, payload);
    }
}

GVariant *adit_wire_expect(AditWire *wire, AditMessageKind wanted)
{
    AditMessageKind kind = ADIT_MESSAGE_KINDS;
    g_autoptr(GVariant) payload = adit_wire_receive(wire, &kind);

    return adit_wire_require(wire, kind == wanted) ? g_steal_pointer(&payload) : NULL;
}

static void send_column(AditWire *wire, const AditColumn *column)
{
    const size_t rows = adit_column_get_rows(column);
    const GPtrArray *levels = adit_column_get_levels(column);
    const double *numbers = levels ? NULL : adit_column_peek_values(column);
    g_autofree double *looked_up = levels || numbers ? NULL : g_new(double, rows);

    for (size_t row = 0; looked_up && row < rows; row++)
        looked_up[row] = adit_column_get_number(column, row);
    adit_wire_send(wire, ADIT_MESSAGE_COLUMN,
                   g_variant_new("(sub@ast)", adit_column_get_name(column),
                                 adit_column_get_role(column), levels != NULL,
                                 adit_wire_put_texts(levels), (guint64)rows));
    if (levels)
        write_parts(wire, &(GOutputVector){adit_column_peek_keys(column), rows * sizeof(int32_t)},
                    1);
    else
        write_parts(wire, &(GOutputVector){numbers ? numbers : looked_up, rows * sizeof(double)},
                    1);
}

gint32 adit_wire_put_column(AditWire *wire, const AditColumn *column)
{
    if (!column || wire->is_deaf)
        return -1;
    if (!g_hash_table_contains(wire->sent, column)) {
        send_column(wire, column);
        g_hash_table_insert(wire->sent, adit_column_ref(column),
                            GUINT_TO_POINTER(g_hash_table_size(wire->sent)));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(wire->sent, column));
}

GVariant *adit_wire_put_columns(AditWire *wire, const GPtrArray *columns)
{
    GVariantBuilder numbers = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("ai"));

    for (guint i = 0; columns && i < columns->len; i++)
        g_variant_builder_add(&numbers, "i", adit_wire_put_column(wire, columns->pdata[i]));
    return g_variant_builder_end(&numbers);
}

GVariant *adit_wire_put_table(AditWire *wire, const AditTable *table)
{
    g_autoptr(GPtrArray) columns = table ? adit_table_dup_columns(table) : NULL;

    return adit_wire_put_columns(wire, columns);
}

AditColumn *adit_wire_dup_column(AditWire *wire, gint32 number)
{
    return number != -1 && adit_wire_require(wire, (guint)number < wire->received->len)
               ? adit_column_ref(wire->received->pdata[number])
               : NULL;
}

AditTable *adit_wire_dup_table(AditWire *wire, GVariant *numbers)
{
    g_autoptr(GPtrArray) columns = adit_columns_new();
    gsize count = 0;
    const gint32 *listed = g_variant_get_fixed_array(numbers, &count, sizeof *listed);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t i = 0; i < count; i++) {
        AditColumn *column = adit_wire_dup_column(wire, listed[i]);

        if (column)
            g_ptr_array_add(columns, column);
        if (!adit_wire_require(
                wire, column &&
                          adit_column_get_rows(column) == adit_column_get_rows(columns->pdata[0]) &&
                          g_hash_table_add(names, (char *)adit_column_get_name(column))))
            return NULL;
    }
    return count > 0 ? adit_table_new(g_steal_pointer(&columns)) : NULL;
}

GVariant *adit_wire_put_texts(const GPtrArray *texts)
{
    return g_variant_new_strv(texts ? (const char *const *)texts->pdata : NULL,
                              texts ? texts->len : 0);
}

GPtrArray *adit_wire_take_texts(GVariant *texts)
{
    gsize count = 0;
    g_autofree char **strings = g_variant_dup_strv(texts, &count);
    GPtrArray *list = count > 0 ? g_ptr_array_new_full((guint)count, g_free) : NULL;

    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(list, strings[i]);
    g_variant_unref(texts);
    return list;
}
