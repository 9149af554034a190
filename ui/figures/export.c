/* Figures as PNG, SVG and PDF. */
#include "ui/figures/export.h"

#include "engine/base/error.h"
#include "engine/base/save.h"
#include "engine/report/views.h"
#include "engine/run/cores.h"
#include "engine/run/job.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>
#include <string.h>

/* A larger image is this sheet enlarged, so that its text keeps its proportions. */
enum { SHEET_WIDTH = 760, SHEET_HEIGHT = 660, SMALLEST_SIDE = 16, LARGEST_SIDE = 16384 };

#define POINTS_PER_UNIT 0.75

const AditParameter adit_export_parameters[] = {
    [ADIT_EXPORT_FORMAT] = {.key = "figure-format",
                            .type = ADIT_PARAMETER_CHOICE,
                            .fallback = "png",
                            .choices = (const AditChoice[]){{"png", N_("PNG image")},
                                                            {"svg", N_("SVG drawing")},
                                                            {"pdf", N_("PDF document")},
                                                            {0}},
                            .label = N_("Format"),
                            .help =
                                N_("PNG is made of pixels; SVG and PDF stay sharp at any size.")},
    [ADIT_EXPORT_WIDTH] = {.key = "figure-width",
                           .type = ADIT_PARAMETER_INTEGER,
                           .fallback = "1140",
                           .minimum = SMALLEST_SIDE,
                           .maximum = LARGEST_SIDE,
                           .label = N_("Width"),
                           .help = N_("The width of a figure, in pixels.")},
    [ADIT_EXPORT_HEIGHT] = {.key = "figure-height",
                            .type = ADIT_PARAMETER_INTEGER,
                            .fallback = "990",
                            .minimum = SMALLEST_SIDE,
                            .maximum = LARGEST_SIDE,
                            .label = N_("Height"),
                            .help = N_("The height of a figure, in pixels.")},
    {0},
};

void adit_export_set(AditExport *export, const AditParameter *parameter, JsonNode *value)
{
    if (parameter == &adit_export_parameters[ADIT_EXPORT_FORMAT])
        export->format =
            (AditFormat)adit_parameter_find_choice(parameter, json_node_get_string(value));
    else if (parameter == &adit_export_parameters[ADIT_EXPORT_WIDTH])
        export->width = (int)json_node_get_int(value);
    else
        export->height = (int)json_node_get_int(value);
}

AditExport adit_export_get_defaults(void)
{
    AditExport export = {0};

    for (const AditParameter *parameter = adit_export_parameters; parameter->key; parameter++) {
        g_autoptr(JsonNode) value = adit_parameter_parse(parameter, parameter->fallback, NULL);
        adit_export_set(&export, parameter, value);
    }
    return export;
}

gboolean adit_export_follow_suffix(AditExport *export, const char *path)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *suffix = g_ascii_strdown(dot ? dot + 1 : "", -1);
    int format = adit_parameter_find_choice(&adit_export_parameters[ADIT_EXPORT_FORMAT], suffix);

    if (format >= 0)
        export->format = (AditFormat)format;
    return format >= 0;
}

const char *adit_export_get_suffix(const AditExport *export)
{
    return adit_export_parameters[ADIT_EXPORT_FORMAT].choices[export->format].key;
}

static cairo_status_t append_bytes(void *array, const unsigned char *bytes, unsigned int length)
{
    g_byte_array_append(array, bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *create_surface(AditFormat format, double width, double height,
                                       GByteArray *bytes)
{
    if (format == ADIT_FORMAT_SVG)
        return cairo_svg_surface_create_for_stream(append_bytes, bytes, width, height);
    if (format == ADIT_FORMAT_PDF)
        return cairo_pdf_surface_create_for_stream(append_bytes, bytes, width, height);
    return cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)round(width), (int)round(height));
}

GBytes *adit_export_render(const AditFigure *figure, const AditExport *export, GError **error)
{
    const double aspect = export->is_bare ? adit_figure_get_bare_aspect(figure) : 0;
    const double width =
        aspect > 0 ? CLAMP(round(export->height * aspect), 1, export->width) : export->width;
    const double height =
        aspect > 0 ? CLAMP(round(export->width / aspect), 1, export->height) : export->height;
    const double zoom =
        fmin((double)export->width / SHEET_WIDTH, (double)export->height / SHEET_HEIGHT);
    const AditSheet sheet = {width / zoom, height / zoom, FALSE, aspect > 0};
    const double scale = export->format == ADIT_FORMAT_PNG ? zoom : POINTS_PER_UNIT;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    cairo_surface_t *surface =
        create_surface(export->format, sheet.width * scale, sheet.height * scale, bytes);
    cairo_t *cairo = cairo_create(surface);

    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    cairo_scale(cairo, scale, scale);
    adit_figure_draw(figure, &sheet, cairo);

    cairo_status_t status = cairo_status(cairo);
    cairo_destroy(cairo);
    if (!status && export->format == ADIT_FORMAT_PNG)
        status = cairo_surface_write_to_png_stream(surface, append_bytes, bytes);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);

    if (status) {
        adit_fail(error, ADIT_ERROR_OUTPUT, _("The figure “%s” cannot be drawn: %s."),
                  figure->title, cairo_status_to_string(status));
        return NULL;
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

gboolean adit_export_save(const AditFigure *figure, const AditExport *export, const char *path,
                          GError **error)
{
    g_autoptr(GBytes) bytes = adit_export_render(figure, export, error);

    return bytes && adit_save(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

enum { MOST_PIXELS_AT_ONCE = 1 << 27 };

typedef struct {
    const AditReport *report;
    const AditExport *export;
    const AditBundle *bundle;
    AditTeam *team;
} Saving;

/* Task 0 saves the tables, and each later one a figure. */
static void save_part(void *data, const AditTask *task)
{
    const Saving *saving = data;
    GError *failure = NULL;

    if (task->index == 0) {
        adit_report_bundle_tables(saving->report, saving->bundle, &failure);
    } else {
        const AditFigure *figure = saving->report->figures->pdata[task->index - 1];
        g_autoptr(GBytes) bytes = adit_export_render(figure, saving->export, &failure);
        if (bytes)
            adit_bundle_add(saving->bundle, figure->id, adit_export_get_suffix(saving->export),
                            g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &failure);
    }
    if (failure)
        adit_team_fail(saving->team, failure);
}

gboolean adit_export_save_report(const AditReport *report, const AditExport *export,
                                 const char *folder, GError **error)
{
    g_autoptr(AditBundle) bundle = adit_bundle_new(folder, error);

    if (!bundle || !adit_report_bundle_rows(report, bundle, error))
        return FALSE;

    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    const size_t threads = adit_choose_threads(adit_job_get_size(report->job, "threads"));
    const size_t images = MOST_PIXELS_AT_ONCE / ((size_t) export->width * (size_t) export->height);
    g_autoptr(AditTeam) team = adit_team_new(CLAMP(images, 1, threads), monitor);

    adit_team_run(team, 1 + report->figures->len, 0, save_part,
                  &(Saving){report, export, bundle, team});
    return adit_team_check(team, error) && adit_bundle_commit(bundle, report->data_paths, error);
}
