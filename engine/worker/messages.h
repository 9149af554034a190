/* Settings, figures and reports as the payloads of messages. What is read is checked, and where it
 * makes no sense the wire fails. */
#pragma once

#include "engine/run/job.h"
#include "engine/worker/wire.h"

GVariant *adit_wire_put_settings(const AditJob *job);
gboolean adit_wire_read_settings(AditWire *wire, const char *json, AditJob *job);

void adit_wire_send_failure(AditWire *wire, const GError *error);
GError *adit_wire_read_failure(GVariant *payload);

GVariant *adit_wire_put_figure(AditWire *wire, const AditFigure *figure);
AditFigure *adit_wire_dup_figure(AditWire *wire, GVariant *payload);

/* All that a method adds to a report. Reading adds it to `report`. */
GVariant *adit_wire_put_report(AditWire *wire, const AditReport *report);
gboolean adit_wire_read_report(AditWire *wire, GVariant *payload, AditReport *report);
