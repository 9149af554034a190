/* How to read the tables of the preparation. */
#include "engine/base/error.h"
#include "engine/report/guides.h"

const AditGuide adit_preparation_guides[] = {
    {ADIT_OF_TABLE, "preparation",
     N_("Each line is a step that prepared the table, in order, with the rows and columns that it "
        "removed and left. The results hold for what is left, so check that no step has removed "
        "more than you meant.")},
    {ADIT_OF_TABLE, "loadings_*",
     N_("Each line is an original column, with the mean and divisor that scaled it, and its weight "
        "in each principal component. The weights farthest from 0 say what a component stands for. "
        "Columns with opposite signs pull it in opposite directions.")},
    {0},
};
