/* Which rows of the data stand behind the figures and tables of a report.
 *
 * It goes by names alone, so it holds for a report from a cluster or a project too: the per-row
 * outputs `row`, `unit`, `cluster`, `actual`, `predicted` and `axis_N`, and the columns of those
 * names, or `bicluster`, in a table. The first figure is the one that shows the axes. Each function
 * takes a time in proportion to the rows, and is safe on any thread. */
#pragma once

#include "engine/data/row-set.h"
#include "engine/report/report.h"

typedef struct {
    AditReport *report;
    AditDataset *dataset; /* that a histogram or a scatter plot was drawn from; or NULL */
    size_t rows;          /* of the table as it was read */
} AditLink;

/* With references of its own. */
AditLink adit_link_copy(const AditLink *link);
void adit_link_clear(AditLink *link);

/* The rows of those units of a map whose flag is set. */
AditRowSet *adit_link_find_units(const AditLink *link, const guint8 *is_chosen, size_t units);

/* For each unit, the share of its rows that are selected; release with g_free(). */
double *adit_link_share_units(const AditLink *link, const AditRowSet *selected, size_t units);

/* Calls `function` with each row's place in a chart. Where the chart shows a sample, those that it
 * leaves out are included if their places are known. In a histogram only x counts. */
void adit_link_visit_points(const AditLink *link, const AditFigure *chart,
                            void (*function)(void *data, const AditPoint *point), void *data);

/* The rows of the cluster, or else of the class, of this name; NULL if the report has neither. */
AditRowSet *adit_link_find_group(const AditLink *link, const char *name);

/* The rows of the bicluster that a layer is of or, in another heat map, of the first with this
 * gene; or NULL. */
AditRowSet *adit_link_find_bicluster(const AditLink *link, const AditFigure *figure,
                                     const char *gene);

/* The rows behind some lines of a table, in the columns from `left` to `right`; NULL if that table
 * stands for no rows. The id of the per-row outputs is "rows". */
AditRowSet *adit_link_find_cells(const AditLink *link, const char *id, const GArray *lines,
                                 size_t left, size_t right);

/* The numbers of the rows that a table's lines stand for one by one; or NULL. */
const AditColumn *adit_report_find_numbers(const AditReport *report, const char *id);

/* What a run has put each row in: "predicted", "cluster" or "bicluster"; or NULL. */
const char *adit_report_name_grouping(const AditReport *report);

/* That, as a categorical column of this name with a cell for each row as it was read. A row that is
 * in several biclusters gets the first. */
AditColumn *adit_link_dup_grouping(const AditLink *link, const char *name);
