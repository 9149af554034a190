/* What a report of runs says, with nothing about its format. Its text is translated and plain. */
#pragma once

#include "ui/dossier/dossier.h"
#include "ui/dossier/excerpt.h"

/* It has paragraphs, a table or a figure. */
typedef struct {
    guint number;          /* among all of the report's headings, from 0 */
    char *heading;         /* a figure draws its own */
    GPtrArray *paragraphs; /* or NULL */
    gboolean warns;
    AditExcerpt *table;
    char *note; /* what the table leaves out; or NULL */
    const AditFigure *figure;
} AditSection;

/* A chapter. */
typedef struct {
    guint number; /* as a section's */
    char *heading;
    char *byline;
    GPtrArray *sections;
} AditPart;

typedef struct {
    char *title;
    char *byline;
    GPtrArray *parts;
    guint headings; /* of parts and sections */
} AditContent;

/* The chapters lend their figures. */
AditContent *adit_content_new(const char *title, const AditChapter *chapters, size_t count);
void adit_content_free(AditContent *content);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditContent, adit_content_free)

/* Tells the monitor that a back end has come to this section. FALSE if it has been cancelled. */
gboolean adit_content_reach(const AditContent *content, const AditSection *section,
                            AditMonitor *monitor, GError **error);
