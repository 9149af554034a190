/* A file's text in UTF-8, of which any thread may read any part. */
#include "engine/import/text.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/import/gunzip.h"
#include "engine/import/span.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

enum {
    PIECE_BYTES = 256 << 10,
    MOST_BYTES_IN_MEMORY = 16 << 20,
    FEWEST_PREVIEW_LINES = 8,
    MARGIN = 64,
};

/* The text as it is being copied. */
typedef struct {
    AditFileText *text;
    size_t lines;
    size_t line_bytes; /* since the last break */
    GString *line_end; /* the last few of them */
} Copy;

static AditFileText *create(void)
{
    return g_memdup2(&(AditFileText){-1, g_byte_array_new(), 0, 0, 1}, sizeof(AditFileText));
}

void adit_file_text_free(AditFileText *text)
{
    if (text->descriptor >= 0)
        close(text->descriptor);
    g_byte_array_unref(text->bytes);
    g_free(text);
}

void adit_window_clear(AditWindow *window)
{
    g_free(window->text ? window->text - MARGIN : NULL);
    *window = (AditWindow){0};
}

gboolean adit_fail_as_changed(GError **error)
{
    return adit_fail(error, ADIT_ERROR_DATA, _("The file changed while it was being read."));
}

gboolean adit_file_text_read(const AditFileText *text, guint64 offset, size_t length,
                             AditWindow *window, GError **error)
{
    length = (size_t)MIN(length, text->size - offset);
    if (!window->text || length > window->capacity) {
        adit_window_clear(window);

        char *buffer = adit_allocate(length + length / 8 + 2 * (size_t)MARGIN, 1, error);
        if (!buffer)
            return FALSE;
        *window = (AditWindow){buffer + MARGIN, .capacity = length + length / 8};
    }
    if (text->descriptor < 0 && length > 0)
        memcpy(window->text, text->bytes->data + offset, length);
    for (size_t got = 0; text->descriptor >= 0 && got < length;) {
        const ssize_t more =
            pread(text->descriptor, window->text + got, length - got, (off_t)(offset + got));
        if (more <= 0)
            return more == 0 ? adit_fail_as_changed(error)
                             : adit_fail(error, ADIT_ERROR_DATA, "%s.", g_strerror(errno));
        got += (size_t)more;
    }
    memset(window->text + length, 0, MARGIN);
    window->length = length;
    window->is_last = offset + length == text->size && text->share == 1;
    window->is_cut = offset + length == text->size && text->share < 1;
    return TRUE;
}

/* Leaves out a byte-order mark, and the end-of-file character of DOS. */
static AditFileText *trim(AditFileText *text)
{
    g_auto(AditWindow) window = {0};

    if (adit_file_text_read(text, 0, 3, &window, NULL) && g_str_equal(window.text, "\xef\xbb\xbf"))
        text->start = 3;
    if (text->size > 0 && adit_file_text_read(text, text->size - 1, 1, &window, NULL))
        text->size -= *window.text == '\x1a';
    return text;
}

AditFileText *adit_file_text_new(GBytes *bytes)
{
    AditFileText *text = create();

    text->size = g_bytes_get_size(bytes);
    g_byte_array_append(text->bytes, g_bytes_get_data(bytes, NULL), (guint)text->size);
    return trim(text);
}

static gboolean move_to_disk(AditFileText *text, GError **error)
{
    if (text->descriptor < 0) {
        g_autofree char *path = NULL;
        text->descriptor = g_file_open_tmp("adit-XXXXXX", &path, error);
        if (text->descriptor < 0)
            return FALSE;
        g_unlink(path);
    }
    for (size_t done = 0; done < text->bytes->len;) {
        const ssize_t more =
            write(text->descriptor, text->bytes->data + done, text->bytes->len - done);
        if (more < 0)
            return adit_fail(error, ADIT_ERROR_OUTPUT,
                             _("The text cannot be unpacked in %s: %s. TMPDIR may name another "
                               "folder."),
                             g_get_tmp_dir(), g_strerror(errno));
        done += (size_t)more;
    }
    g_byte_array_set_size(text->bytes, 0);
    return TRUE;
}

static gboolean add_piece(Copy *copy, const char *piece, size_t length, GError **error)
{
    AditFileText *text = copy->text;
    size_t last = length;

    /* piece[-1] is the last of the piece before, so that a CRLF counts once across two. */
    copy->lines += adit_count_breaks(piece - 1, length);
    while (last > 0 && piece[last - 1] != '\n' && piece[last - 1] != '\r')
        last--;
    copy->line_bytes = length - last + (last > 0 ? 0 : copy->line_bytes);
    if (copy->line_bytes > ADIT_LONGEST_RECORD)
        return adit_split_explain(&(AditSplitter){.window = &(AditWindow){0}, .line = copy->lines},
                                  ADIT_SPLIT_LONG_RECORD, error);

    g_string_append_len(g_string_truncate(copy->line_end, 0), piece + last,
                        (gssize)(length - last));
    g_byte_array_append(text->bytes, (const guint8 *)piece, (guint)length);
    text->size += length;
    return (text->descriptor < 0 && text->size <= MOST_BYTES_IN_MEMORY) ||
           move_to_disk(text, error);
}

static gboolean fail_to_convert(const Copy *copy, const char *encoding, GError **error)
{
    const char *end = copy->line_end->str + copy->line_end->len;
    const char *start = end;

    for (int i = 0; i < 20 && start > copy->line_end->str; i++)
        start = g_utf8_prev_char(start);

    g_autofree char *shown = adit_excerpt(start, (size_t)(end - start));
    return adit_fail(error, ADIT_ERROR_DATA,
                     _("Line %zu has bytes that are not %s, after “%s”. Choose another Encoding "
                       "(--encoding)."),
                     copy->lines, encoding, shown);
}

static gboolean copy_stream(AditFileText *text, GInputStream *stream, GSeekable *file, goffset size,
                            const char *encoding, size_t limit, AditMonitor *monitor,
                            GError **error)
{
    GCancellable *cancellable = adit_monitor_get_cancellable(monitor);
    g_autofree char *buffer = g_malloc0(1 + PIECE_BYTES);
    g_autoptr(GString) line_end = g_string_new(NULL);
    g_autoptr(GError) failure = NULL;
    Copy copy = {text, 1, 0, line_end};

    adit_monitor_begin(monitor, N_("Unpacking the file"), 1);
    for (size_t got = PIECE_BYTES; got == PIECE_BYTES; buffer[0] = buffer[got]) {
        const double share = size > 0 ? (double)g_seekable_tell(file) / (double)size : 0;

        if (limit > 0 && text->size >= limit && copy.lines > FEWEST_PREVIEW_LINES) {
            text->share = MIN(share, 0.999);
            return TRUE;
        }
        adit_monitor_advance(monitor, share);
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        g_input_stream_read_all(stream, buffer + 1, PIECE_BYTES, &got, cancellable, &failure);
        if (!add_piece(&copy, buffer + 1, got, error))
            return FALSE;
    }
    copy.lines += buffer[0] == '\n' || buffer[0] == '\r';
    if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_INVALID_DATA) ||
        g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
        return fail_to_convert(&copy, encoding, error);
    if (failure)
        g_propagate_error(error, g_error_copy(failure));
    return !failure;
}

/* Names the kinds of file that people take for a table of text. */
static gboolean check_kind(GBufferedInputStream *stream, GCancellable *cancellable, GError **error)
{
    const char *workbook = _("This is a workbook or a zip archive, and Adit reads text. In the "
                             "spreadsheet, choose Save As and “CSV UTF-8”, or copy the cells and "
                             "paste them into Adit.");
    const struct {
        const char *start;
        const char *message;
    } kinds[] = {
        {"PK\x03\x04", workbook},
        {"\xd0\xcf\x11\xe0", workbook},
        {"\x1f\x8b", _("The file is compressed. End its name with .gz, or unpack it.")},
    };
    char start[5] = "";

    if (g_buffered_input_stream_fill(stream, -1, cancellable, error) < 0)
        return FALSE;
    g_buffered_input_stream_peek(stream, start, 0, sizeof start - 1);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_str_has_prefix(start, kinds[i].start))
            return adit_fail(error, ADIT_ERROR_DATA, "%s", kinds[i].message);
    }
    return TRUE;
}

static GInputStream *decode(GInputStream *bytes, const char *encoding, GError **error)
{
    g_autoptr(GCharsetConverter) converter = g_charset_converter_new("UTF-8", encoding, error);

    return converter ? g_converter_input_stream_new(bytes, G_CONVERTER(converter)) : NULL;
}

AditFileText *adit_file_text_open(GFile *file, const char *encoding, size_t limit,
                                  AditMonitor *monitor, GError **error)
{
    GCancellable *cancellable = adit_monitor_get_cancellable(monitor);
    g_autoptr(GFileInputStream) raw = g_file_read(file, cancellable, error);

    if (!raw)
        return NULL;

    g_autoptr(GFileInfo) info =
        g_file_query_info(file, G_FILE_ATTRIBUTE_STANDARD_SIZE, 0, cancellable, NULL);
    const goffset size =
        info && g_seekable_can_seek(G_SEEKABLE(raw))
            ? (goffset)g_file_info_get_attribute_uint64(info, G_FILE_ATTRIBUTE_STANDARD_SIZE)
            : 0;
    g_autofree char *basename = g_file_get_basename(file);
    g_autofree char *name = g_ascii_strdown(basename, -1);
    const gboolean is_packed = g_str_has_suffix(name, ".gz");
    const gboolean is_utf8 = g_ascii_strcasecmp(encoding, "UTF-8") == 0;
    g_autoptr(GInputStream) unpacked =
        is_packed ? adit_gunzip(G_INPUT_STREAM(raw)) : g_object_ref(G_INPUT_STREAM(raw));
    g_autoptr(GInputStream) bytes = g_buffered_input_stream_new(unpacked);
    g_autoptr(AditFileText) text = create();

    if (!check_kind(G_BUFFERED_INPUT_STREAM(bytes), cancellable, error))
        return NULL;
    if (size > 0 && limit == 0 && !is_packed && is_utf8 && g_file_is_native(file))
        text->descriptor = g_open(g_file_peek_path(file), O_RDONLY | O_CLOEXEC, 0);
    if (text->descriptor >= 0) {
        text->size = (guint64)size;
        return trim(g_steal_pointer(&text));
    }

    g_autoptr(GInputStream) stream = is_utf8 ? g_object_ref(bytes) : decode(bytes, encoding, error);
    if (!stream ||
        !copy_stream(text, stream, G_SEEKABLE(raw), size, encoding, limit, monitor, error))
        return NULL;
    return trim(g_steal_pointer(&text));
}

static gboolean is_control(guchar byte)
{
    return (byte < ' ') & (byte != '\t') & (byte != '\n') & (byte != '\r');
}

size_t adit_find_bad_byte(const char *text, size_t length)
{
    guchar controls = 0;
    guchar bits = 0;
    const char *end = text + length;

    for (size_t i = 0; i < length; i++) {
        controls |= (guchar)is_control((guchar)text[i]);
        bits |= (guchar)text[i];
    }
    if (bits & 0x80)
        g_utf8_validate_len(text, length, &end);
    for (const char *at = text; controls && at < end; at++) {
        if (is_control((guchar)*at))
            end = at;
    }
    return (size_t)(end - text);
}

gboolean adit_fail_at_bad_byte(const char *cell, size_t length, size_t line, size_t column,
                               GError **error)
{
    const size_t bad = adit_find_bad_byte(cell, length);
    const char *start = cell + bad;

    for (int i = 0; i < 20 && start > cell; i++)
        start = g_utf8_prev_char(start);

    g_autofree char *shown = adit_excerpt(start, length - (size_t)(start - cell));
    return adit_fail(
        error, ADIT_ERROR_DATA,
        (guchar)cell[bad] < ' '
            ? _("Line %zu, column %zu: “%s” holds binary data. If the file is text, choose its "
                "Encoding (--encoding), such as UTF-16.")
            : _("Line %zu, column %zu: “%s” is not UTF-8. Choose the file's Encoding (--encoding), "
                "such as WINDOWS-1252 or UTF-16."),
        line, column, shown);
}
