/* Where a file's rows start, how they are written, and what their columns are called. */
#pragma once

#include "engine/import/dialect.h"

typedef struct {
    char *name; /* as the file has it; may be empty */
    AditReadType type;
    AditRole role;
} AditHeading;

typedef struct {
    AditDialect dialect;
    guint64 start; /* of the first row, and its line */
    size_t line;
    size_t first_line; /* of the header, or without one of the first row */
    gboolean has_header;
    GArray *headings;
    size_t kept;          /* an empty column without a name is dropped from here on */
    size_t labels;        /* how many of a row's first cells describe it */
    size_t declared_rows; /* or 0 */
    AditJob *found;       /* the options, with what was guessed filled in */
    GPtrArray *notices;
} AditLayout;

AditLayout *adit_layout_find(const AditFileText *text, const AditJob *options, GError **error);
void adit_layout_free(AditLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditLayout, adit_layout_free)

void adit_layout_notice(AditLayout *layout, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For the readers of the formats. */

AditHeading *adit_layout_add(AditLayout *layout, const char *name);
AditHeading *adit_layout_get(const AditLayout *layout, size_t column);

/* Adds a heading for each cell of a record. */
void adit_layout_take_header(AditLayout *layout, const AditHead *head, const AditRecord *header);
void adit_layout_start_after(AditLayout *layout, const AditHead *head, const AditRecord *record);

/* Each returns FALSE, and changes nothing, unless the head is in its format. ARFF comes before the
 * head is split, and may also fail. */
gboolean adit_layout_read_arff(AditLayout *layout, AditHead *head, GError **error);
gboolean adit_layout_read_orange(AditLayout *layout, const AditHead *head);
gboolean adit_layout_read_gct(AditLayout *layout, const AditHead *head);
gboolean adit_layout_read_lrn(AditLayout *layout, const AditHead *head);

/* Takes any head that has a record. */
gboolean adit_layout_read_text(AditLayout *layout, const AditHead *head);
