/* Jobs, figures and reports as the payloads of messages. What is read is checked, and where it
 * makes no sense the wire fails. */
#pragma once

#include "engine/run/job.h"
#include "engine/worker/wire.h"

/* With those of the table's columns that the run uses, and its test table if it has one. */
GVariant *adit_wire_put_job(AditWire *wire, const AditRun *run);
AditJob *adit_wire_dup_job(AditWire *wire, GVariant *payload, AditDataset **dataset,
                           AditDataset **test);

GVariant *adit_wire_put_figure(AditWire *wire, const AditFigure *figure);
AditFigure *adit_wire_dup_figure(AditWire *wire, GVariant *payload);

/* All that a method adds to a report. Reading adds it to the report of `run`. */
GVariant *adit_wire_put_report(AditWire *wire, const AditReport *report);
gboolean adit_wire_read_report(AditWire *wire, GVariant *payload, const AditRun *run);
