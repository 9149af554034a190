/* The tables on offer without a file chooser. */
#include "ui/sources.h"

#include "engine/base/error.h"
#include "engine/project/project.h"
#include "ui/widgets.h"

enum { MOST_RECENT_FILES = 5 };

#define SAMPLE(name) "resource://" ADIT_RESOURCE("samples/" name)

static const struct {
    const char *uri;
    const char *name;
    const char *detail;
    const char *method; /* to start with; NULL for whichever is in the form */
} samples[] = {
    {SAMPLE("shuttle.tsv"), N_("Shuttle"),
     N_("Which state is the radiator in? 43,500 readings of 9 sensors")},
    {SAMPLE("iris.tsv"), N_("Iris"),
     N_("Do petals tell 3 species apart? 150 flowers, 4 measurements")},
    {SAMPLE("wine.tsv"), N_("Wine"), N_("Can chemistry name the grape? 178 wines, 13 analyses")},
    {SAMPLE("pima.tsv"), N_("Pima"), N_("Who develops diabetes? 768 examinations, with gaps")},
    {SAMPLE("planted-synthetic.tsv"), N_("Planted genes (synthetic)"),
     N_("Find 3 hidden biclusters among 60 subjects and 400 genes"), "bicluster"},
};

static void clear_source(void *data)
{
    AditSource *source = data;

    g_free(source->uri);
    g_free(source->name);
    g_free(source->detail);
}

static GArray *make_list(void)
{
    GArray *sources = g_array_new(FALSE, FALSE, sizeof(AditSource));

    g_array_set_clear_func(sources, clear_source);
    return sources;
}

static void add_source(GArray *sources, const char *uri, const char *name, const char *detail)
{
    AditSource source = {g_strdup(uri), g_strdup(name), g_strdup(detail)};

    g_array_append_val(sources, source);
}

GArray *adit_sources_list_samples(void)
{
    GArray *sources = make_list();

    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++)
        add_source(sources, samples[i].uri, _(samples[i].name), _(samples[i].detail));
    return sources;
}

const char *adit_sources_suggest_method(GFile *file)
{
    g_autofree char *uri = g_file_get_uri(file);

    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        if (g_str_equal(samples[i].uri, uri))
            return samples[i].method;
    }
    return NULL;
}

static int compare_newest_first(const void *one, const void *other)
{
    return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)other),
                               gtk_recent_info_get_modified((GtkRecentInfo *)one));
}

GArray *adit_sources_list_recent(void)
{
    g_autolist(GtkRecentInfo) items = g_list_sort(
        gtk_recent_manager_get_items(gtk_recent_manager_get_default()), compare_newest_first);
    GArray *sources = make_list();

    for (const GList *item = items; item && sources->len < MOST_RECENT_FILES; item = item->next) {
        if (!gtk_recent_info_has_application(item->data, ADIT_APP_ID))
            continue;

        const char *uri = gtk_recent_info_get_uri(item->data);
        g_autoptr(GFile) file = g_file_new_for_uri(uri);
        g_autofree char *whole = g_file_get_parse_name(file);
        g_autofree char *name = g_path_get_basename(whole);
        g_autofree char *folder = g_path_get_dirname(whole);
        add_source(sources, uri, name, folder);
    }
    return sources;
}

void adit_sources_remember(GFile *file)
{
    g_autofree char *uri = g_file_get_uri(file);
    GtkRecentData data = {.mime_type = g_str_has_suffix(uri, ADIT_PROJECT_SUFFIX)
                                           ? "application/x-adit-project"
                                           : "text/tab-separated-values",
                          .app_name = ADIT_APP_ID,
                          .app_exec = "adit %u"};

    if (!g_file_has_uri_scheme(file, "resource"))
        gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri, &data);
}

/* Takes `sources`. */
static void add_section(GMenu *menu, const char *title, GArray *sources)
{
    g_autoptr(GMenu) section = g_menu_new();

    for (guint i = 0; i < sources->len; i++) {
        const AditSource *source = &g_array_index(sources, AditSource, i);
        g_autoptr(GString) label = g_string_new(source->name);
        g_string_replace(label, "_", "__", 0); /* a single one would mark a mnemonic */

        g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
        g_menu_item_set_action_and_target(item, "win.open-uri", "s", source->uri);
        g_menu_append_item(section, item);
    }
    if (sources->len > 0)
        g_menu_append_section(menu, title, G_MENU_MODEL(section));
    g_array_unref(sources);
}

void adit_sources_fill_menu(GMenu *menu)
{
    g_menu_remove_all(menu);
    add_section(menu, _("Recent Files"), adit_sources_list_recent());
    add_section(menu, _("Samples"), adit_sources_list_samples());

    g_autoptr(GMenu) last = g_menu_new();
    g_menu_append(last, _("_Paste a Table…"), "win.paste");
    g_menu_append(last, _("_Generate a Table…"), "win.generate");
    g_menu_append(last, _("_Import Options…"), "win.import-options");
    g_menu_append(last, _("_Reload"), "win.reload");
    g_menu_append_section(menu, NULL, G_MENU_MODEL(last));
}
