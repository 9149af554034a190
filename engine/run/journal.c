/* The checkpoints of a run on a cluster. */
#include "engine/run/journal.h"

#include "config.h"
#include "engine/base/format.h"

#include <string.h>

/* States are a model's bytes as they lie in memory, so only the same release can take them. */
#define SIGNATURE "adit-checkpoint 1 " ADIT_VERSION
#define BODY "(stxa(bay))" /* signature, fingerprint, time, and each piece's end and state */
#define CHECKPOINT "(sv)"  /* the body's checksum, and the body */

struct AditMemo {
    GString *stored; /* NULL while recalling. A GByteArray ends at 4 GB */
    const char *left;
    size_t size;
};

struct AditJournal {
    guint64 fingerprint;
    gint64 resumed;
    GPtrArray *states; /* of GVariant */
    size_t opened;
    double interval;
    double saved_at;
    AditCheckpointFunc save;
    void *data;
};

gboolean adit_memo_is_recalling(const AditMemo *memo)
{
    return !memo->stored;
}

void adit_memo_pass(AditMemo *memo, void *bytes, size_t size)
{
    if (size == 0)
        return;
    if (memo->stored) {
        g_string_append_len(memo->stored, bytes, (gssize)size);
        return;
    }
    g_assert(size <= memo->size);
    memcpy(bytes, memo->left, size);
    memo->left += size;
    memo->size -= size;
}

void adit_memo_pass_array(AditMemo *memo, GArray *array)
{
    guint count = array->len;

    ADIT_MEMO_PASS(memo, count);
    g_array_set_size(array, count);
    adit_memo_pass(memo, array->data, (size_t)count * g_array_get_element_size(array));
}

static char *sum_up(GVariant *body)
{
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, g_variant_get_data(body),
                                       g_variant_get_size(body));
}

static void resume(AditJournal *journal, GBytes *earlier)
{
    g_autoptr(GVariant) checkpoint =
        g_variant_new_from_bytes(G_VARIANT_TYPE(CHECKPOINT), earlier, FALSE);
    g_autoptr(GVariant) body = NULL;
    g_autoptr(GVariant) states = NULL;
    const char *checksum = NULL;
    const char *signature = NULL;
    guint64 fingerprint = 0;
    gint64 time = 0;

    g_variant_get(checkpoint, "(&sv)", &checksum, &body);

    g_autofree char *found = sum_up(body);
    if (!g_variant_is_of_type(body, G_VARIANT_TYPE(BODY)) || !g_str_equal(checksum, found))
        return;
    g_variant_get(body, "(&stx@a(bay))", &signature, &fingerprint, &time, &states);
    if (!g_str_equal(signature, SIGNATURE) || fingerprint != journal->fingerprint)
        return;
    journal->resumed = time;
    for (size_t i = 0; i < g_variant_n_children(states); i++)
        g_ptr_array_add(journal->states, g_variant_get_child_value(states, i));
}

AditJournal *adit_journal_new(guint64 fingerprint, GBytes *earlier, double interval,
                              AditCheckpointFunc save, void *data)
{
    AditJournal journal = {
        .fingerprint = fingerprint,
        .states = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref),
        .interval = interval,
        .saved_at = adit_now(),
        .save = save,
        .data = data,
    };

    if (earlier)
        resume(&journal, earlier);
    return g_memdup2(&journal, sizeof journal);
}

void adit_journal_free(AditJournal *journal)
{
    g_ptr_array_unref(journal->states);
    g_free(journal);
}

gint64 adit_journal_get_resumed(const AditJournal *journal)
{
    return journal->resumed;
}

gboolean adit_entry_open(AditEntry *entry)
{
    AditJournal *journal = entry->journal;
    g_autoptr(GVariant) state = NULL;
    gboolean is_finished = FALSE;
    AditMemo memo = {0};

    if (!journal)
        return FALSE;
    entry->index = journal->opened++;
    if (entry->index >= journal->states->len)
        return FALSE;
    g_variant_get(journal->states->pdata[entry->index], "(b@ay)", &is_finished, &state);
    memo.left = g_variant_get_fixed_array(state, &memo.size, 1);
    entry->remember(entry->model, &memo);
    return is_finished;
}

static void save(AditJournal *journal)
{
    g_autoptr(GVariant) body = g_variant_ref_sink(g_variant_new(
        "(stx@a(bay))", SIGNATURE, journal->fingerprint, g_get_real_time() / G_USEC_PER_SEC,
        g_variant_new_array(NULL, (GVariant **)journal->states->pdata, journal->states->len)));
    g_autofree char *checksum = sum_up(body);
    g_autoptr(GVariant) checkpoint = g_variant_ref_sink(g_variant_new(CHECKPOINT, checksum, body));
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(checkpoint);

    journal->save(journal->data, bytes);
    journal->saved_at = adit_now();
}

void adit_entry_note(const AditEntry *entry, gboolean is_finished)
{
    AditJournal *journal = entry->journal;

    if (!journal || !journal->save)
        return;

    const gboolean is_due = adit_now() - journal->saved_at >= journal->interval;
    if (!is_due && !is_finished)
        return;

    AditMemo memo = {g_string_new(NULL)};
    entry->remember(entry->model, &memo);

    g_autoptr(GBytes) state = g_string_free_to_bytes(memo.stored);
    g_ptr_array_set_size(journal->states, (int)entry->index);
    g_ptr_array_add(journal->states,
                    g_variant_ref_sink(g_variant_new(
                        "(b@ay)", is_finished,
                        g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, state, TRUE))));
    if (is_due)
        save(journal);
}
