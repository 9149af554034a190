/* Parts a table that is wider than a page. */
#include "ui/dossier/bands.h"

#include "engine/base/error.h"

/* A band takes a second column whether it fits or not. */
static GArray *fill_bands(size_t columns, const double *widths, double room, size_t most)
{
    GArray *bands = g_array_new(FALSE, FALSE, sizeof(AditBand));
    size_t next = 1;

    do {
        AditBand band = {1};
        double used = widths[0];
        while (next < columns &&
               (band.count == 1 || (band.count < most && used + widths[next] <= room))) {
            used += widths[next];
            band.columns[band.count++] = next++;
        }
        g_array_append_val(bands, band);
    } while (next < columns);
    return bands;
}

GArray *adit_bands_new(size_t columns, const double *widths, double room)
{
    g_autoptr(GArray) fewest = fill_bands(columns, widths, room, columns);

    for (size_t most = 1;; most++) {
        g_autoptr(GArray) even = fill_bands(columns, widths, room, most);
        if (even->len == fewest->len)
            return g_steal_pointer(&even);
    }
}

char *adit_band_describe(const AditBand *band)
{
    const guint last = (guint)band->columns[band->count - 1] + 1;

    if (band->count <= 2)
        return g_strdup_printf(_("Continued: column %u"), last);
    return g_strdup_printf(_("Continued: columns %u to %u"), (guint)band->columns[1] + 1, last);
}
