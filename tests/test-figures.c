/* What the figures look like, what lies where in them, and their files. */
#include "tests/picture.h"

#include <signal.h>
#include <sys/resource.h>

static AditReport *map_iris(const char *settings)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");

    return run_som(iris, "target=Species width=9 height=6 epochs=20 %s", settings);
}

static void test_bare_image_is_the_matrix(void)
{
    enum { ACROSS = 17, DOWN = 11, CELL = 10 };
    g_autoptr(AditReport) report = map_iris("");
    const AditFigure *figure = get_figure(report, "umatrix");
    const AditPanel *panel = &g_array_index(figure->map.panels, AditPanel, 0);
    g_autoptr(Picture) picture =
        picture_of_figure(figure, &(AditExport){ADIT_FORMAT_PNG, ACROSS * CELL, 500, TRUE});

    g_assert_cmpint(cairo_image_surface_get_width(picture), ==, (int)(ACROSS * CELL));
    g_assert_cmpint(cairo_image_surface_get_height(picture), ==, (int)(DOWN * CELL));
    for (int y = 0; y < DOWN * CELL; y++) {
        for (int x = 0; x < ACROSS * CELL; x++) {
            int cell = y / CELL * ACROSS + x / CELL;
            double share = (adit_column_get_number(panel->cells, (size_t)cell) - panel->low) /
                           (panel->high - panel->low);
            g_assert_cmpfloat_with_epsilon(picture_get_level(picture, x, y),
                                           pow(fmin(share, 1), panel->bend), 0.005);
        }
    }
}

/* The colour scale has no white, so a pixel without colour is the page showing through. */
static void test_cells_leave_no_seams(gconstpointer settings)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditReport) report = run_som(iris, "width=100 epochs=2 %s", (const char *)settings);

    for (int side = 535; side < 541; side++) {
        g_autoptr(Picture) picture = picture_of_figure(
            get_figure(report, "umatrix_colour"), &(AditExport){ADIT_FORMAT_PNG, side, side, TRUE});
        const AditBox inside = {10, 10, side - 20, cairo_image_surface_get_height(picture) - 20};
        g_assert_cmpfloat_with_epsilon(picture_measure(picture, &inside).coloured, 1, 1e-9);
    }
}

static void test_outliers_do_not_blacken_shuttle(void)
{
    g_autoptr(AditDataset) shuttle = import_sample("shuttle.tsv");
    g_autoptr(AditReport) report = run_som(shuttle, "epochs=30");
    const AditExport bare = {ADIT_FORMAT_PNG, 236, 236, TRUE};
    g_autoptr(Picture) grey = picture_of_figure(get_figure(report, "umatrix"), &bare);
    g_autoptr(Picture) colour = picture_of_figure(get_figure(report, "umatrix_colour"), &bare);
    Tones tones = picture_measure(grey, NULL);

    g_assert_cmpfloat(tones.mean, >, 0.25);
    g_assert_cmpfloat(tones.dark, <, 0.1);
    g_assert_cmpfloat(tones.light, <, 0.1);
    g_assert_cmpfloat(tones.coloured, ==, 0);
    g_assert_cmpfloat(picture_measure(colour, NULL).coloured, >, 0.99);
}

static void test_borders_follow_the_clusters(void)
{
    g_autoptr(AditReport) report = map_iris("clusters=2");
    const AditFigure *figure = get_figure(report, "umatrix_clusters");
    const AditTable *units = get_table(report, "codebook");
    const AditSheet sheet = {340, 220, FALSE, TRUE};
    g_autoptr(Picture) picture =
        picture_of_figure(figure, &(AditExport){ADIT_FORMAT_PNG, 340, 220, TRUE});
    size_t borders = 0;

    for (size_t unit = 0; unit + 9 < 54; unit++) {
        for (size_t step = unit % 9 < 8 ? 1 : 9; step <= 9; step += 8) {
            AditBox at = adit_figure_locate(figure, &sheet, (AditPick){0, unit});
            AditBox edge = {at.x + at.width * (step == 1 ? 1 : 0.5) - 1,
                            at.y + at.height * (step == 1 ? 0.5 : 1) - 1, 2, 2};
            gboolean differs =
                get_cell(units, "cluster", unit) != get_cell(units, "cluster", unit + step);
            g_assert_cmpint(picture_measure(picture, &edge).coloured > 0, ==, differs);
            borders += differs ? 1 : 0;
        }
    }
    g_assert_cmpuint(borders, >, 0);
}

static void test_what_is_located_is_picked(void)
{
    const AditSheet sheet = {900, 700};

    for (int hexagonal = 0; hexagonal < 2; hexagonal++) {
        g_autoptr(AditReport) report =
            map_iris(hexagonal ? "grid=hexagonal topology=toroidal" : "");
        for (guint i = 0; i < report->figures->len; i++) {
            const AditFigure *figure = report->figures->pdata[i];
            const gboolean is_map = figure->kind == ADIT_FIGURE_MAP;
            AditPick picked;

            for (size_t index = 0; index < (is_map ? 54 : 20); index += 5) {
                AditPick wanted = {is_map ? index % figure->map.panels->len : 0, index};
                AditBox box = adit_figure_locate(figure, &sheet, wanted);
                g_assert_true(adit_figure_pick(figure, &sheet, box.x + box.width * 0.55,
                                               box.y + box.height * 0.55, &picked));
                g_assert_cmpuint(picked.panel, ==, wanted.panel);
                g_assert_cmpuint(picked.index, ==, wanted.index);
            }
            g_assert_false(adit_figure_pick(figure, &sheet, 2, 2, &picked));
        }
    }
}

static void test_facts_give_hits_and_values(void)
{
    g_autoptr(AditReport) report = map_iris("");
    g_autoptr(GPtrArray) facts =
        adit_figure_list_facts(get_figure(report, "umatrix"), (AditPick){0, 11});

    for (const char *const *name = (const char *[]){"hits", "Petal.Width", NULL}; *name; name++) {
        guint index = 0;
        g_assert_true(g_ptr_array_find_with_equal_func(facts, *name, g_str_equal, &index));
        g_assert_cmpfloat_with_epsilon(g_ascii_strtod(facts->pdata[index + 1], NULL),
                                       get_cell(get_table(report, "codebook"), *name, 11), 1e-5);
    }
}

static void test_formats_and_sizes(void)
{
    g_autoptr(AditReport) report = map_iris("");
    const AditFigure *figure = get_figure(report, "planes");
    g_autoptr(Picture) png = picture_of_figure(figure, &(AditExport){ADIT_FORMAT_PNG, 1001, 333});
    g_autoptr(GBytes) svg =
        adit_export_render(figure, &(AditExport){ADIT_FORMAT_SVG, 760, 660}, NULL);
    g_autoptr(GBytes) pdf =
        adit_export_render(figure, &(AditExport){ADIT_FORMAT_PDF, 760, 660}, NULL);
    g_autofree char *xml = g_strndup(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));

    g_assert_cmpint(cairo_image_surface_get_width(png), ==, 1001);
    g_assert_cmpint(cairo_image_surface_get_height(png), ==, 333);
    g_assert_cmpfloat(picture_get_level(png, 0, 0), ==, 1);
    assert_contains(xml, "</svg>");
    g_assert_null(strstr(xml, "<image"));
    g_assert_cmpint(memcmp(g_bytes_get_data(pdf, NULL), "%PDF-", 5), ==, 0);
}

/* A limit on the size of files makes the write fail half way, as a full disk does. */
static void test_failed_export_leaves_the_file_whole(void)
{
    g_autoptr(AditReport) report = map_iris("");
    g_autofree char *path = write_file("umatrix.png", "the earlier picture", -1);
    g_autoptr(GError) error = NULL;
    const AditExport export = adit_export_get_defaults();
    struct rlimit before;

    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, before.rlim_max});
    gboolean is_saved = adit_export_save(get_figure(report, "umatrix"), &export, path, &error);
    setrlimit(RLIMIT_FSIZE, &before);

    g_autofree char *kept = read_file(path);
    g_assert_false(is_saved);
    assert_contains(error->message, "umatrix.png”: File too large");
    g_assert_cmpstr(kept, ==, "the earlier picture");
}

/* More cells than pixels, with one that is not 0 in each place in turn. */
static void test_a_shrunken_heat_map_hides_no_cell(void)
{
    enum { SIDE = 500 };
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    AditExport export = adit_export_get_defaults();
    double blank = 0;

    for (size_t i = 0; i < SIDE; i++)
        g_ptr_array_add(names, "a");
    export.width = 500;
    export.height = 400;

    double *values = g_new0(double, (size_t)SIDE *SIDE);
    g_autoptr(AditFigure) figure = adit_figure_new_matrix(
        "m", "M",
        (AditMatrix){
            {g_ptr_array_ref(names), "Row"}, {g_ptr_array_ref(names), "Column"}, values, 1, "r"});
    for (size_t place = 0; place < 6; place++) {
        values[(200 + place) * (SIDE + 1)] = place > 0;

        g_autoptr(Picture) picture = picture_of_figure(figure, &export);
        const double level = picture_measure(picture, NULL).mean;
        blank = place > 0 ? blank : level;
        g_assert_true(place == 0 || level < blank);
        values[(200 + place) * (SIDE + 1)] = 0;
    }
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/figures/bare-image-is-the-matrix", test_bare_image_is_the_matrix);
    g_test_add_data_func("/figures/no-seams/rectangular", "", test_cells_leave_no_seams);
    g_test_add_data_func("/figures/no-seams/hexagonal", "grid=hexagonal",
                         test_cells_leave_no_seams);
    g_test_add_func("/figures/outliers-do-not-blacken", test_outliers_do_not_blacken_shuttle);
    g_test_add_func("/figures/borders-follow-the-clusters", test_borders_follow_the_clusters);
    g_test_add_func("/figures/located-is-picked", test_what_is_located_is_picked);
    g_test_add_func("/figures/facts", test_facts_give_hits_and_values);
    g_test_add_func("/figures/formats-and-sizes", test_formats_and_sizes);
    g_test_add_func("/figures/failed-export", test_failed_export_leaves_the_file_whole);
    g_test_add_func("/figures/a-shrunken-heat-map-hides-no-cell",
                    test_a_shrunken_heat_map_hides_no_cell);
    return g_test_run();
}
