/* The first records of a file, from which its form is worked out. */
#pragma once

#include "engine/data/cell.h"
#include "engine/import/span.h"
#include "engine/import/text.h"

typedef struct {
    size_t first; /* among the splitter's bounds */
    size_t count;
    size_t extent; /* the cells up to the last that holds something */
    size_t filled;
    size_t line;
    size_t end; /* where the next record starts, and on which line */
    size_t end_line;
} AditRecord;

typedef struct {
    const AditFileText *text;
    guint64 offset; /* of the window */
    size_t line;    /* its first */
    AditWindow window;
    AditDialect dialect;
    AditSplitter splitter;
    AditSplit last;  /* what ended the splitting */
    GArray *records; /* without blank ones and comments */
    size_t quoted;   /* how many of their cells are */
    GString *buffer;
} AditHead;

/* Starts after `skipped` lines. */
gboolean adit_head_init(AditHead *head, const AditFileText *text, size_t skipped, GError **error);
void adit_head_clear(AditHead *head);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditHead, adit_head_clear)

/* Drops the window's first bytes, and reads on. */
gboolean adit_head_advance(AditHead *head, size_t bytes, GError **error);

/* Finds the records anew. */
void adit_head_split(AditHead *head, const AditDialect *dialect);

/* NULL past the last. */
const AditRecord *adit_head_get(const AditHead *head, size_t index);

/* Past a record's last cell, these find an empty one. The text lasts until the next call. */
AditSpan adit_head_get_span(const AditHead *head, const AditRecord *record, size_t cell);
const char *adit_head_get_text(const AditHead *head, const AditRecord *record, size_t cell);
AditCellKind adit_head_get_kind(const AditHead *head, const AditRecord *record, size_t cell);

/* How many of its first cells are numbers. */
size_t adit_head_count_numbers(const AditHead *head, const AditRecord *record);

/* The number of cells in the records that make up most of the cells. Sets how many those are. */
size_t adit_head_find_width(const AditHead *head, size_t *records);

/* Fails at the first byte before `end` that is not text. */
gboolean adit_head_check_bytes(const AditHead *head, size_t end, GError **error);

/* The cell of a record in which the byte at `at` lies. */
size_t adit_bounds_find(const uint32_t *bounds, size_t count, size_t at);
