/* The checkpoints of a run on a cluster: the latest state of each long piece of its work.
 *
 * A state is of the model alone, which every rank has, so a run resumes on any number of ranks. It
 * takes all its steps again, and each piece of work goes on from its state or is passed over. */
#pragma once

#include <glib.h>

typedef struct AditJournal AditJournal;
typedef struct AditMemo AditMemo;

/* Passes a model's state to a memo, which either stores it or brings it back. */
typedef void (*AditRememberFunc)(void *model, AditMemo *memo);

gboolean adit_memo_is_recalling(const AditMemo *memo);
void adit_memo_pass(AditMemo *memo, void *bytes, size_t size);
void adit_memo_pass_array(AditMemo *memo, GArray *array);

#define ADIT_MEMO_PASS(memo, value) adit_memo_pass(memo, &(value), sizeof(value))

typedef void (*AditCheckpointFunc)(void *data, GBytes *checkpoint);

/* It resumes from `earlier`, unless that is NULL, damaged, or of other data or another release.
 * Unless `save` is NULL, that gets a checkpoint every `interval` seconds. */
AditJournal *adit_journal_new(guint64 fingerprint, GBytes *earlier, double interval,
                              AditCheckpointFunc save, void *data);
void adit_journal_free(AditJournal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditJournal, adit_journal_free)

/* When the checkpoint that it resumes from was made, in seconds since 1970; or 0. */
gint64 adit_journal_get_resumed(const AditJournal *journal);

/* One piece of work. Its journal may be NULL. */
typedef struct {
    AditJournal *journal;
    AditRememberFunc remember;
    void *model;
    size_t index;
} AditEntry;

/* Begins the next piece, and brings back its state if it has one. Returns whether it is finished.
 */
gboolean adit_entry_open(AditEntry *entry);

/* Call it whenever the state is whole. */
void adit_entry_note(const AditEntry *entry, gboolean is_finished);
