/* How to read the tables of the stages that methods share. */
#include "engine/base/error.h"
#include "engine/report/guides.h"

const AditGuide adit_common_guides[] = {
    {ADIT_OF_TABLE, "scaling",
     N_("Before distances are measured, each input has this mean taken off and is divided by this "
        "divisor. Without scaling, the inputs that vary over the largest numbers decide the "
        "result.")},
    {0},
};
