/* Reads a coding's variables from a table, whose columns it finds by name. */
#pragma once

#include "engine/methods/common/coding.h"

enum { ADIT_CHUNK_ROWS = 128 };

typedef struct {
    const AditCoding *coding;
    size_t rows;
    GPtrArray *columns;    /* one for each input */
    GPtrArray *categories; /* for each input, the int32_t category of each key; or NULL */
} AditReader;

/* Borrows the coding. Fails, with its name, if a column is absent or holds text for numbers. */
AditReader *adit_reader_new(const AditCoding *coding, const AditDataset *dataset, GError **error);
void adit_reader_free(AditReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditReader, adit_reader_free)

/* Writes a variable in some rows, with its mean for a gap or an unseen category. */
void adit_reader_read(const AditReader *reader, size_t variable, const uint32_t *rows, size_t count,
                      double *values);

/* The variable in every row, if the table holds it as it is; or NULL. The rows that the coding was
 * fitted on have no gap there. */
const double *adit_reader_peek(const AditReader *reader, size_t variable);

/* What is amiss with a row. A flag is one of these, plus ADIT_FLAG_KINDS times the input. */
enum {
    ADIT_FLAG_FILLED,
    ADIT_FLAG_MISSING,
    ADIT_FLAG_UNSEEN,
    ADIT_FLAG_EXTREME,
    ADIT_FLAG_KINDS,
};

/* Up to ADIT_CHUNK_ROWS rows. */
typedef struct {
    const AditReader *reader;
    const AditShard *shard; /* of the reader's columns */
    const uint32_t *rows;
    size_t count;
    const double *lines; /* each variable less its mean, in lines of ADIT_CHUNK_ROWS */
    int32_t *flags;      /* ADIT_NO_KEY where all is well */
    void *scratch;
} AditChunk;

static inline gboolean adit_flag_allows_scoring(int32_t flag)
{
    return flag == ADIT_NO_KEY || flag % ADIT_FLAG_KINDS == ADIT_FLAG_FILLED;
}

/* Marks a row as too far out to score, and blames its largest value. */
void adit_chunk_flag_extreme(const AditChunk *chunk, size_t i);

typedef struct {
    const char *name;     /* marked with N_(), and shown as progress */
    const uint32_t *rows; /* NULL for every row of the table */
    size_t count;
    size_t scratch_size;
    void (*function)(void *data, const AditChunk *chunk);
    void *data;
    int32_t *flags; /* takes each visited row's flag at its number; or NULL */
} AditVisit;

/* Runs on the team of `like`, in as many shards. */
gboolean adit_reader_visit(const AditReader *reader, const AditLoop *like, const AditVisit *visit,
                           GError **error);

/* Takes a flag for each row of the table, and makes the column "flag" of them. */
AditColumn *adit_reader_describe_flags(const AditReader *reader, int32_t *flags);

/* Counts the rows of that column in the summary, and warns of those that are flagged. */
void adit_report_flags(const AditColumn *flags, const AditRun *run);
