/* How to read the results of a network. */
#include "engine/base/error.h"
#include "engine/methods/mlp/mlp.h"

const AditGuide adit_mlp_guides[] = {
    {ADIT_OF_METHOD, "mlp",
     N_("The network learns from examples to tell the classes apart, and can follow curved borders "
        "between them. It can also learn its training rows by heart, so judge it by its error on "
        "test rows. The importance of the inputs says what it relies on, which need not be a "
        "cause.")},
    {ADIT_OF_FIGURE, "learning",
     N_("The loss measures how wrong the network is, and should fall from epoch to epoch. If the "
        "validation loss rises while the training loss still falls, the network is learning its "
        "training rows by heart. The dashed line marks the epoch whose weights are kept.")},
    {ADIT_OF_FIGURE, "errors",
     N_("The lines are the share of rows put in the wrong class in each epoch. A validation error "
        "far above the training error means that the network does worse on rows that it has not "
        "learned from. The dashed line marks the epoch whose weights are kept.")},
    {ADIT_OF_BOTH, "importance",
     N_("Each input is shuffled in turn, and the more the loss rises, the more the network relies "
        "on it. A rise near or below 0 means that the input is hardly missed. Inputs that can "
        "stand in for each other may all seem unimportant.")},
    {ADIT_OF_FIGURE, "network",
     N_("Each line is a weight from one node to the next, red above 0 and blue below; of a large "
        "layer, only the leading nodes are drawn. A single weight says little, so use the "
        "importance of the inputs to see what matters.")},
    {ADIT_OF_FIGURE, "fitness",
     N_("Fitness is the validation error plus a small cost for size, so lower is better. Once the "
        "best line levels off, the further shapes tried have gained nothing. The winner's score "
        "flatters it, so judge it on test rows.")},
    {ADIT_OF_TABLE, "epochs",
     N_("Each line is one pass over the training rows, with its loss, its error rate and the "
        "learning rate. Where there are validation rows, their loss shows whether further training "
        "still helped.")},
    {ADIT_OF_TABLE, "candidates",
     N_("Each line is a shape of hidden layers that the search has trained, the fittest first; "
        "lower fitness is better. Small differences may be chance. The winner's validation error "
        "flatters it, so judge it on test rows.")},
    {ADIT_OF_TABLE, "generations",
     N_("Each line is a generation of the search, with the fittest hidden layers so far; lower "
        "fitness is better. If the best fitness was still falling at the end, more generations may "
        "help.")},
    {0},
};
