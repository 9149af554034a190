/* Reads PNG images back, for tests that look at them. */
#include "tests/picture.h"

Picture *picture_read(const char *path)
{
    Picture *picture = cairo_image_surface_create_from_png(path);

    g_assert_cmpint(cairo_surface_status(picture), ==, CAIRO_STATUS_SUCCESS);
    return picture;
}

Picture *picture_of_figure(const AditFigure *figure, const AditExport *export)
{
    g_autoptr(GBytes) png = adit_export_render(figure, export, NULL);
    g_autofree char *path =
        write_file("figure.png", g_bytes_get_data(png, NULL), (gssize)g_bytes_get_size(png));

    return picture_read(path);
}

static guint32 get_pixel(Picture *picture, int x, int y)
{
    const guchar *line = cairo_image_surface_get_data(picture) +
                         (gsize)y * (gsize)cairo_image_surface_get_stride(picture);

    return ((const guint32 *)line)[x] & 0xffffff;
}

double picture_get_level(Picture *picture, double x, double y)
{
    return (get_pixel(picture, (int)x, (int)y) >> 8 & 0xff) / 255.0;
}

Tones picture_measure(Picture *picture, const AditBox *box)
{
    const AditBox area = box ? *box
                             : (AditBox){0, 0, cairo_image_surface_get_width(picture),
                                         cairo_image_surface_get_height(picture)};
    const double share = 1 / (floor(area.width) * floor(area.height));
    Tones tones = {0};

    for (int y = (int)area.y; y < (int)area.y + (int)area.height; y++) {
        for (int x = (int)area.x; x < (int)area.x + (int)area.width; x++) {
            guint32 pixel = get_pixel(picture, x, y);
            double level = picture_get_level(picture, x, y);
            tones.mean += share * level;
            tones.dark += level < 0.1 ? share : 0;
            tones.light += level > 0.9 ? share : 0;
            tones.coloured += pixel != (pixel & 0xff) * 0x010101 ? share : 0;
        }
    }
    return tones;
}

void assert_same_picture(Picture *actual, Picture *expected)
{
    const int height = cairo_image_surface_get_height(expected);

    g_assert_cmpint(cairo_image_surface_get_width(actual), ==,
                    cairo_image_surface_get_width(expected));
    g_assert_cmpint(cairo_image_surface_get_height(actual), ==, height);
    g_assert_cmpint(memcmp(cairo_image_surface_get_data(actual),
                           cairo_image_surface_get_data(expected),
                           (size_t)height * (size_t)cairo_image_surface_get_stride(expected)),
                    ==, 0);
}
