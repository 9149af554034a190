/* How to read biclusters. */
#include "engine/base/error.h"
#include "engine/methods/bicluster/bicluster.h"

const AditGuide adit_bicluster_guides[] = {
    {ADIT_OF_METHOD, "bicluster",
     N_("A bicluster is a set of genes that are high or low together in a set of subjects, and "
        "comes from one pattern over the subjects, called an atom. A gene or a subject may be in "
        "several biclusters, or in none. No test of significance is made, so trust most those that "
        "come back with other settings or in other data.")},
    {ADIT_OF_FIGURE, "heatmap",
     N_("Each cell is a gene in a subject: red above the gene's mean, and blue below. The "
        "strongest genes and the subjects are sorted by bicluster, so each bicluster shows as "
        "blocks of colour. If there are classes along the edge, see whether the blocks follow "
        "them.")},
    {ADIT_OF_FIGURE, "subjects-*",
     N_("Each dot is a subject, placed by its weights in the atoms. Subjects far from 0 along an "
        "atom belong to its bicluster, and those on opposite sides have opposite expression of its "
        "genes. A class that lies apart along an atom is marked by those genes.")},
    {ADIT_OF_FIGURE, "layer-*",
     N_("This is only the part of the expression that one atom accounts for, in its strongest "
        "genes: red above the gene's mean, and blue below. It is the fitted pattern, and so looks "
        "cleaner than the data. Check it against the heat map.")},
    {ADIT_OF_BOTH, "learning",
     N_("The error is the share of the expression that the atoms have failed to explain in each "
        "stretch of genes, as they came. It should fall and then level off, with some jitter. If "
        "it is still falling at the end, allow more passes.")},
    {ADIT_OF_TABLE, "biclusters",
     N_("Each line is a bicluster, with its numbers of subjects and genes, and the share of the "
        "table's variation that it explains. Biclusters overlap, so the shares do not add up to "
        "the total. One without genes suggests too many atoms, or too much sparsity.")},
    {ADIT_OF_TABLE, "classes",
     N_("The up and the down subjects of each bicluster are counted by class. A line with one "
        "class only suggests that the bicluster's genes mark that class. A mixed line may reflect "
        "something else, such as a subtype or a batch.")},
    {ADIT_OF_TABLE, "subjects",
     N_("These subjects belong to each bicluster, and more strongly the farther their weight is "
        "from 0. The bicluster's up genes are high in its up subjects, and low in its down "
        "subjects.")},
    {ADIT_OF_TABLE, "genes",
     N_("These genes belong to each bicluster, the strongest first. An up gene is high in the up "
        "subjects and low in the down ones, and a down gene is the reverse. The share says how "
        "much of the gene's variation the bicluster explains.")},
    {ADIT_OF_TABLE, "atoms",
     N_("Each line is a subject, with its weight in each atom. A weight near 0 means that the "
        "subject takes little part in that pattern, and opposite signs mean opposite expression of "
        "its genes.")},
    {ADIT_OF_TABLE, "codes",
     N_("Each line is a gene, with how much of each atom's pattern it has. A code of 0 means none, "
        "and a negative one means the pattern in reverse.")},
    {0},
};
