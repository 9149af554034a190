/* Decompresses a gzip file to its end. */
#include "engine/import/gunzip.h"

#include "engine/base/error.h"

G_DECLARE_FINAL_TYPE(AditGunzip, adit_gunzip, ADIT, GUNZIP, GObject)

struct _AditGunzip {
    GObject parent;
    GConverter *member;
    gboolean is_between_members;
};

static GConverterResult convert(GConverter *converter, const void *in, gsize in_size, void *out,
                                gsize out_size, GConverterFlags flags, gsize *read, gsize *written,
                                GError **error)
{
    AditGunzip *self = ADIT_GUNZIP(converter);
    const gboolean is_at_end = in_size == 0 && (flags & G_CONVERTER_INPUT_AT_END);
    g_autoptr(GError) cause = NULL;

    if (is_at_end && self->is_between_members)
        return G_CONVERTER_FINISHED;
    /* Tapes and some transfers pad a file with zeros. */
    if (self->is_between_members && in_size > 0 && *(const char *)in == 0) {
        for (*read = *written = 0; *read < in_size && ((const char *)in)[*read] == 0;)
            ++*read;
        return G_CONVERTER_CONVERTED;
    }

    GConverterResult result =
        g_converter_convert(self->member, in, in_size, out, out_size, flags, read, written, &cause);
    if (in_size > 0 || result == G_CONVERTER_FINISHED)
        self->is_between_members = result == G_CONVERTER_FINISHED;
    if (result == G_CONVERTER_FINISHED)
        g_converter_reset(self->member);
    if (!cause)
        return G_CONVERTER_CONVERTED;

    if (is_at_end || g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_INVALID_DATA))
        adit_fail(error, ADIT_ERROR_DATA, _("The file is cut short, damaged, or not gzip at all."));
    else
        g_propagate_error(error, g_steal_pointer(&cause));
    return G_CONVERTER_ERROR;
}

static void init_converter(GConverterIface *iface)
{
    iface->convert = convert;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(AditGunzip, adit_gunzip, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_CONVERTER, init_converter))

static void finalize(GObject *object)
{
    g_object_unref(ADIT_GUNZIP(object)->member);
    G_OBJECT_CLASS(adit_gunzip_parent_class)->finalize(object);
}

static void adit_gunzip_class_init(AditGunzipClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void adit_gunzip_init(AditGunzip *self)
{
    self->member = G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP));
}

GInputStream *adit_gunzip(GInputStream *packed)
{
    g_autoptr(AditGunzip) gunzip = g_object_new(adit_gunzip_get_type(), NULL);

    return g_converter_input_stream_new(packed, G_CONVERTER(gunzip));
}
