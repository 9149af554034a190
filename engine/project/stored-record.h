/* Records and roles as a project's file has them. What is read is checked, and where it makes no
 * sense the wire fails. */
#pragma once

#include "engine/project/record.h"
#include "engine/worker/wire.h"

void adit_wire_send_record(AditWire *wire, const AditRecord *record);
AditRecord *adit_wire_receive_record(AditWire *wire);

/* Takes `object`. */
GVariant *adit_wire_put_object(JsonObject *object);

JsonObject *adit_roles_write(AditRoles *roles);

/* NULL unless `object`, which may be NULL, is sound. */
AditRoles *adit_roles_read(JsonObject *object);
