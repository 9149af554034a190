/* How to read a map. */
#include "engine/base/error.h"
#include "engine/methods/som/som.h"

const AditGuide adit_som_guides[] = {
    {ADIT_OF_METHOD, "som",
     N_("Each row lands on the unit of the map that is most like it, and units side by side are "
        "alike. Look for dark basins between light ridges in the U-Matrix: they suggest groups. "
        "Then read in the component planes which inputs are high or low in each basin.")},
    {ADIT_OF_FIGURE, "umatrix",
     N_("The shade is the distance between neighbouring units. Dark basins are made of similar "
        "units and light ridges part unlike ones, so a basin that holds rows and has a ridge "
        "around it suggests a group. The map's two directions have no meaning of their own.")},
    {ADIT_OF_FIGURE, "umatrix_colour",
     N_("The colour is the distance between neighbouring units, from dark blue where they are "
        "alike to yellow where they differ. A blue basin that holds rows and has a light ridge "
        "around it suggests a group.")},
    {ADIT_OF_FIGURE, "umatrix_units",
     N_("Each cell is one unit, shaded by its mean distance to its neighbours. Dark units lie "
        "inside a group of similar ones, and light units on a border or among outliers.")},
    {ADIT_OF_FIGURE, "umatrix_clusters",
     N_("The borders of the clusters are drawn over the U-Matrix. Trust a border that follows a "
        "light ridge more than one that crosses dark ground.")},
    {ADIT_OF_FIGURE, "clusters",
     N_("Each colour is a cluster: one basin of the U-Matrix, or several with only weak ridges "
        "between them. Its area is not its number of rows, which the table of clusters gives. "
        "Groups that overlap may come out as one.")},
    {ADIT_OF_FIGURE, "hits",
     N_("The colour is the number of rows that land on each unit. Bands of empty units often mark "
        "the gaps between groups, though a map with more units than rows has empty ones "
        "everywhere.")},
    {ADIT_OF_FIGURE, "classes",
     N_("Each unit has the colour of the commonest class among its rows. Where a class forms one "
        "patch, its rows resemble each other in the inputs; where the colours mingle, the map does "
        "not tell those classes apart.")},
    {ADIT_OF_FIGURE, "planes*",
     N_("Each panel shows one input over the same map, on a scale of its own. Find a basin's place "
        "in each panel to see which inputs are high or low there. Inputs whose panels look alike, "
        "or like each other's negative, vary together.")},
    {ADIT_OF_BOTH, "errors",
     N_("The quantization error is the mean distance from a row to its nearest unit, in each epoch "
        "of training. It should fall as the radius shrinks. A larger map lowers it too, so a low "
        "error does not show that there are groups.")},
    {ADIT_OF_TABLE, "codebook",
     N_("Each line is a unit of the map: its place, its cluster, the rows that land on it (hits), "
        "its height in the U-Matrix, and its value of each input in the data's own units. Read it "
        "as the typical row of that spot.")},
    {ADIT_OF_TABLE, "clusters",
     N_("Each line is a cluster, with the units that it covers and the rows that land on them. A "
        "cluster of very few rows may be outliers rather than a group.")},
    {ADIT_OF_TABLE, "rows",
     N_("Each row of the data has its nearest unit, that unit's place and cluster, and its "
        "distance from the unit. A row with a much larger distance than the others is poorly "
        "represented by the map, and may be an outlier.")},
    {0},
};
