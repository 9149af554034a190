/* Writes a report's table row by row, once for scripts and once for people.
 *
 * Every row puts the same columns in the same order. A column has a `key` for scripts and a
 * translated `label` for people. Without a key only people see it. Without a label it is named by
 * the user, and keeps its name where one of Adit's own would clash with it. */
#pragma once

#include "engine/report/report.h"

/* As a label: only scripts see the column. */
#define ADIT_FOR_SCRIPTS ""

typedef struct AditDraft AditDraft;

AditDraft *adit_draft_new(void);

/* With a row and a column for each of the user's names, after a column that names the rows. */
AditDraft *adit_draft_new_square(const char *key, const char *label, const GPtrArray *names,
                                 const double *matrix);

void adit_draft_number(AditDraft *draft, const char *key, const char *label, double number);

/* People see four digits of it, since clocks give no more. */
void adit_draft_measure(AditDraft *draft, const char *key, const char *label, double number);

/* The user's text, or NULL where there is none. */
void adit_draft_text(AditDraft *draft, const char *key, const char *label, const char *text);

/* A `word` for scripts, which people see as `shown`. */
void adit_draft_word(AditDraft *draft, const char *key, const char *label, const char *word,
                     const char *shown);

void adit_draft_end_row(AditDraft *draft);

/* Each frees the draft. The first adds nothing if it has no row; the others need one. */
void adit_draft_add(AditDraft *draft, AditReport *report, const char *id, const char *title,
                    AditTableRole role);
AditTable *adit_draft_to_table(AditDraft *draft);
AditTable *adit_draft_to_shown_table(AditDraft *draft);

/* As a JSON document of `format` or, without one, as text. `warnings` may be NULL. */
char *adit_draft_print(AditDraft *draft, const char *format, AditChoice name,
                       const GPtrArray *warnings);
