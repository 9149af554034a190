/* One order, carried out by all ranks together. */
#include "cluster/service.h"

#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/import/import.h"
#include "engine/run/run.h"
#include "engine/run/shares.h"

#include <string.h>

#define SPREAD G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)

static void deal(const AditService *service, const AditOrder *order, AditOrder *own)
{
    AditPeers *peers = &service->world->peers;

    adit_monitor_begin(service->monitor, N_("Dealing out the rows"), 1);
    for (size_t rank = 1; rank < peers->count; rank++) {
        g_autoptr(AditWire) wire = adit_wire_new_for_rank(peers, rank);
        g_auto(AditOrder) share = {0};

        adit_order_share(&share, order, rank, peers->count);
        adit_wire_send_order(wire, &share);
        adit_monitor_advance(service->monitor, (double)rank / (double)peers->count);
    }
    adit_order_share(own, order, 0, peers->count);
}

static gboolean receive_share(AditPeers *peers, AditOrder *own, GError **error)
{
    g_autoptr(AditWire) wire = adit_wire_new_for_rank(peers, 0);
    AditMessageKind kind = ADIT_MESSAGE_KINDS;
    g_autoptr(GVariant) payload = adit_wire_receive(wire, &kind);

    if (adit_wire_require(wire, kind == ADIT_MESSAGE_JOB))
        adit_wire_read_order(wire, payload, own);
    return adit_wire_check(wire, error);
}

static gboolean join_rows(const AditService *service, AditOrder *own, GError **error)
{
    AditPeers *peers = &service->world->peers;

    if (own->test)
        adit_share_join(peers, own->test, TRUE);
    if (own->dataset) {
        adit_share_join(peers, own->dataset, TRUE);
    } else {
        g_autoptr(GFile) file = g_file_new_for_path(own->path);
        own->dataset =
            adit_import(&(AditImport){file, NULL, own->options, ADIT_IMPORT_STRICT,
                                      adit_job_get_size(own->job, "threads"), .peers = peers},
                        service->monitor, error);
    }
    if (own->dataset)
        own->dataset->attached = g_hash_table_ref(own->attached);
    return own->dataset != NULL;
}

/* A sum over the cells, each mixed with its place, so that the shares' add up to the table's. */
static guint64 mix_cells(const AditDataset *dataset)
{
    guint64 sum = 0;

    for (size_t i = 0; i < adit_table_get_column_count(dataset->table); i++) {
        const AditColumn *column = adit_table_get_column(dataset->table, i);
        const int32_t *keys = adit_column_get_levels(column) ? adit_column_peek_keys(column) : NULL;
        const double *values = adit_column_peek_values(column);
        const size_t rows = adit_column_get_rows(column);
        guint64 place = adit_random(i, 0) + dataset->first_row * SPREAD;

        for (size_t row = 0; row < rows; row++, place += SPREAD) {
            const double value = keys     ? keys[row]
                                 : values ? values[row]
                                          : adit_column_get_number(column, row);
            guint64 bits = 0;

            memcpy(&bits, &value, sizeof bits);
            bits = (bits ^ bits >> 29 ^ place) * SPREAD;
            sum += bits ^ bits >> 32;
        }
    }
    return sum;
}

/* Of the job and all its data, on any number of ranks. */
static guint64 take_fingerprint(AditPeers *peers, const AditOrder *own, const char *identity)
{
    g_autoptr(GList) files = g_hash_table_get_values(own->attached);
    size_t count = 1;
    g_autofree guint64 *shares =
        adit_peers_gather(peers, g_memdup2(&(guint64){mix_cells(own->dataset)}, sizeof(guint64)),
                          &count, sizeof(guint64));
    guint64 sum = g_str_hash(identity);

    for (size_t rank = 0; rank < count; rank++)
        sum += shares[rank];
    for (const GList *file = files; file; file = file->next)
        sum += adit_random(mix_cells(file->data), 0);
    return sum;
}

static void tell_of_resuming(const AditJournal *journal, AditReport *report)
{
    g_autoptr(GDateTime) time =
        journal && adit_journal_get_resumed(journal) > 0
            ? g_date_time_new_from_unix_local(adit_journal_get_resumed(journal))
            : NULL;
    g_autofree char *text = time ? g_date_time_format(time, "%F %R") : NULL;

    if (text)
        adit_report_warn(
            report,
            _("The run has resumed from its checkpoint of %s, so its times cover only the rest."),
            text);
}

static void collect_rows(AditPeers *peers, gboolean are_wanted, AditReport *report)
{
    g_autoptr(GPtrArray) own = g_steal_pointer(&report->row_outputs);

    report->row_outputs = adit_columns_new();
    for (guint i = 0; are_wanted && i < own->len; i++) {
        AditColumn *whole = adit_share_collect(peers, own->pdata[i]);

        adit_column_unref(g_steal_pointer(&own->pdata[i]));
        if (whole)
            g_ptr_array_add(report->row_outputs, whole);
    }
    if (are_wanted)
        g_ptr_array_set_free_func(own, NULL);
}

static AditReport *run_share(const AditService *service, AditOrder *own, GError **error)
{
    AditPeers *peers = &service->world->peers;
    const double interval = adit_job_get_number(own->job, "checkpoint");
    g_autofree char *identity = adit_order_identify_job(own);
    g_autoptr(AditJournal) journal = NULL;

    adit_job_set_number(own->job, "ranks", (double)MIN(peers->count, ADIT_MOST_RANKS));
    if (!adit_job_is_set(own->job, "threads"))
        adit_job_set_number(own->job, "threads", (double)service->world->threads);
    if (!join_rows(service, own, error))
        return NULL;
    if (interval > 0)
        peers->journal = journal =
            adit_journal_new(take_fingerprint(peers, own, identity), own->checkpoint, interval,
                             peers->rank == 0 ? service->save : NULL, service->data);

    AditReport *report = adit_run_as_worker(own, service->driver, peers, service->monitor, error);
    peers->journal = NULL;
    if (!report)
        return NULL;
    tell_of_resuming(journal, report);
    adit_monitor_begin(service->monitor, N_("Collecting the rows"), 1);
    collect_rows(peers, own->wants_rows, report);
    return report;
}

AditReport *adit_service_run(const AditService *service, const AditOrder *order)
{
    AditPeers *peers = &service->world->peers;
    g_auto(AditOrder) own = {0};
    g_autoptr(GError) error = NULL;

    if (peers->rank == 0)
        deal(service, order, &own);

    AditReport *report = peers->rank == 0 || receive_share(peers, &own, &error)
                             ? run_share(service, &own, &error)
                             : NULL;
    if (!report)
        peers->abandon(peers, error);
    return report;
}
