/* A few principal axes of rows with many columns. */
#pragma once

#include "engine/methods/common/principal.h"

/* Only the leading two are accurate. */
AditPrincipalAxes *adit_subspace_find(const AditLoop *loop, const AditSpace *space, GError **error);
