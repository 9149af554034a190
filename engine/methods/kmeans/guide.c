/* How to read the results of k-means. */
#include "engine/base/error.h"
#include "engine/methods/kmeans/kmeans.h"

const AditGuide adit_kmeans_guides[] = {
    {ADIT_OF_METHOD, "kmeans",
     N_("Each row joins the cluster whose centre is nearest. k-means gives clusters even where the "
        "data has no groups, so check the silhouette first: below about 0.25 they are hardly "
        "distinct. Then read in the profiles what sets each cluster apart.")},
    {ADIT_OF_FIGURE, "clusters",
     N_("The rows and centres are drawn on the two directions in which the data varies most, with "
        "a colour for each cluster. Clusters that lie apart here do differ. Those that overlap may "
        "still be apart in directions that the plot leaves out.")},
    {ADIT_OF_FIGURE, "profiles",
     N_("Each cell shows how far a cluster's centre lies above (red) or below (blue) the mean of "
        "an input, in standard deviations. Read down a column to describe a cluster; its strongest "
        "colours are what sets it apart.")},
    {ADIT_OF_FIGURE, "silhouette",
     N_("The height is each row's silhouette: near 1 deep inside its cluster, near 0 on a border, "
        "and below 0 if another cluster suits it better. A cluster whose rows are mostly low is "
        "poorly separated.")},
    {ADIT_OF_FIGURE, "elbow",
     N_("The line is the spread left within the clusters, for each number of clusters tried. More "
        "clusters nearly always lower it, so look for a bend after which they gain little. The "
        "dashed line marks the number with the best silhouette.")},
    {ADIT_OF_FIGURE, "silhouettes",
     N_("The line is the mean silhouette for each number of clusters tried, and the highest is "
        "kept. A clear peak supports that number. If even the best is below 0.25, the rows may not "
        "form distinct groups.")},
    {ADIT_OF_BOTH, "convergence",
     N_("The sum of squares within the clusters should fall with each iteration, and level off as "
        "rows stop changing cluster. If it is still falling at the end, allow more iterations.")},
    {ADIT_OF_TABLE, "range",
     N_("Each line is a number of clusters that was tried, and the one with the best silhouette is "
        "kept. The share explained tends to rise with every added cluster, so it cannot choose the "
        "number alone.")},
    {ADIT_OF_TABLE, "clusters",
     N_("Each line is a cluster, with its size and the inputs that set it apart. A small distance "
        "to the centre means a tight cluster, and a silhouette near 1 a well separated one. A very "
        "small cluster may be outliers.")},
    {ADIT_OF_TABLE, "centres",
     N_("Each line is the centre of a cluster, in the data's own units. Read it as the cluster's "
        "average row.")},
    {ADIT_OF_TABLE, "classes",
     N_("Each line is a cluster, with its rows counted by class. A line whose rows are nearly all "
        "in one column is a cluster that matches that class.")},
    {ADIT_OF_TABLE, "traits",
     N_("For each cluster, these are up to five inputs in which its centre is farthest from the "
        "mean of all rows. The difference is in standard deviations: above 0 the cluster is high "
        "in that input, and below 0 it is low.")},
    {ADIT_OF_TABLE, "separation",
     N_("The inputs are ranked by the share of their variance that lies between the clusters, and "
        "those at the top part them most. This is no test of significance, since the clusters were "
        "made to differ in these inputs.")},
    {ADIT_OF_TABLE, "rows",
     N_("Each row of the data has its cluster, and its distance from that cluster's centre. A row "
        "with a much larger distance than the others fits no cluster well, and may be an "
        "outlier.")},
    {0},
};
