/* The board's end of the line to Adit. The program ends once Adit is gone. */
#pragma once

#include "protocol.h"

#include <stddef.h>

double line_now(void);

void line_send(BoardFrameKind kind, const void *payload, size_t bytes);

/* Sends a pulse, unless something has been sent a moment ago. */
void line_keep_alive(void);

int line_has_input(void);
void line_read(void *buffer, size_t bytes);

/* Tells Adit, and ends the program. */
__attribute__((noreturn)) void line_fail(BoardFault fault, uint32_t core);
