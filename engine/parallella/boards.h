/* Parallellas as the user has described them. */
#pragma once

#include "engine/hosts/profile-store.h"

extern const AditProfileKind adit_boards;

/* The command that starts adit-parallella on a board. */
GStrv adit_board_make_command(const AditJob *profile);
