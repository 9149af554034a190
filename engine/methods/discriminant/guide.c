/* How to read a discriminant analysis, linear or quadratic. */
#include "engine/base/error.h"
#include "engine/methods/discriminant/discriminant.h"

const AditGuide adit_discriminant_guides[] = {
    {ADIT_OF_METHOD, "lda",
     N_("Each class gets a score that is a weighted sum of the inputs, and a row goes to the class "
        "that scores highest, unless costs are set. Wilks' lambda is near 0 if the classes are "
        "well apart, and near 1 if they are not. Judge the model by its error on test rows, and "
        "remember that it assumes the same spread in every class.")},
    {ADIT_OF_METHOD, "qda",
     N_("Each class has its own spread, so the borders between classes can curve, but each needs "
        "many more rows than there are inputs. Prefer it to the linear analysis only if its test "
        "error is lower. Wilks' lambda, the tests of the variables and the canonical axes still "
        "pool the spread of all classes.")},
    {ADIT_OF_FIGURE, "canonical",
     /* xgettext:no-c-format */
     N_("The rows are drawn on the axes that best part the classes, and each ellipse would hold "
        "95% of a class that is normally distributed; with a single axis, each class has a "
        "histogram. Classes that do not overlap are easy to tell apart. With many variables and "
        "few rows, the gaps look wider than they would be for new rows.")},
    {ADIT_OF_TABLE, "functions",
     N_("To score a row for a class, multiply each variable by its coefficient in that class's "
        "column, and add them all to the constant; without costs, the highest score wins. "
        "Coefficients depend on the variables' units, so their size is not their importance. Where "
        "tests are shown, a large F with a small p marks a variable that adds to what the others "
        "tell.")},
    {ADIT_OF_TABLE, "variables",
     N_("The columns marked “alone” say how well a variable parts the classes by itself, and the "
        "others what it adds to the rest; a large F with a small p means that it helps. A "
        "tolerance near 0 means that other variables nearly duplicate it. The p-values are not "
        "corrected for testing many variables, and are too small after a selection.")},
    {ADIT_OF_TABLE, "steps",
     N_("Each line is a variable that the selection added or removed, and a last line may show a "
        "step that it declined. Wilks' lambda falls as the classes are better parted. The p-values "
        "are too small, since the same rows chose the variables, so check the model by "
        "cross-validation.")},
    {ADIT_OF_TABLE, "tests",
     N_("Bartlett's and Rao's tests ask whether the class means differ at all, and a small p says "
        "that they do, though not by how much. In Box's test, if it was asked for, a small p says "
        "that the classes differ in spread, or are not normally distributed. The quadratic "
        "analysis allows for different spreads.")},
    {ADIT_OF_TABLE, "classes",
     N_("Each class has its rows and its prior: how likely it is taken to be before a row's inputs "
        "are seen. A larger prior draws more predictions to the class. The last column grows with "
        "the spread, and differs between classes only in the quadratic analysis.")},
    {ADIT_OF_TABLE, "means",
     N_("Each line gives a variable's mean in each class and in all rows. A gap between classes "
        "that is large beside the pooled standard deviation marks a variable that parts them.")},
    {ADIT_OF_TABLE, "distances",
     N_("Each cell is the squared Mahalanobis distance between two class means, which allows for "
        "the spread and the correlations of the variables. The pairs with the smallest distances "
        "are the likeliest to be confused.")},
    {ADIT_OF_TABLE, "distance_tests",
     N_("Each line tests whether two classes have the same means, and a small p says that they "
        "differ. They may still overlap widely, so look at the distance too. The p-values are not "
        "corrected for the number of pairs.")},
    {ADIT_OF_TABLE, "generalised_distances",
     N_("Each cell is the squared distance from the mean of the line's class to the column's "
        "class, adjusted for that class's prior and, in the quadratic analysis, its spread. "
        "Without costs, a row at that mean goes to the class with the smallest value in the "
        "line.")},
    {ADIT_OF_TABLE, "canonical",
     N_("Each axis is a combination of the variables that parts the classes, the best first, and "
        "its proportion is its share of the separation. A small p says that this axis and the "
        "later ones together still part the classes.")},
    {ADIT_OF_TABLE, "canonical_raw",
     N_("To place a row on an axis, multiply each variable by its coefficient, and add them all to "
        "the constant. These depend on the variables' units, so compare variables by the "
        "standardised coefficients instead.")},
    {ADIT_OF_TABLE, "canonical_standardised",
     N_("These are the variables' weights on each axis, per standard deviation within the classes. "
        "One far from 0, of either sign, contributes much, given the other variables. Weights are "
        "unstable among variables that are strongly correlated.")},
    {ADIT_OF_TABLE, "canonical_total_standardised",
     N_("These are the variables' weights on each axis, per standard deviation over all rows. "
        "Compared with the coefficients standardised within the classes, they favour variables "
        "whose class means differ widely.")},
    {ADIT_OF_TABLE, "canonical_structure",
     N_("Each cell is the correlation of a variable with an axis, over all rows. Use the variables "
        "nearest to 1 or −1 to say what the axis stands for.")},
    {ADIT_OF_TABLE, "canonical_within_structure",
     N_("Each cell is the correlation of a variable with an axis, once the differences between the "
        "class means are taken out. Values near 1 or −1 mark the variables that follow the axis "
        "among rows of the same class.")},
    {ADIT_OF_TABLE, "canonical_centres",
     N_("Each line is a class's mean place on the axes, in standard deviations within the classes. "
        "An axis parts the classes whose centres lie far apart on it.")},
    {ADIT_OF_TABLE, "within_products",
     N_("These sums of squares and cross-products measure how rows vary around the mean of their "
        "own class. They are the noise against which the classes are compared, and serve to check "
        "the calculation.")},
    {ADIT_OF_TABLE, "between_products",
     N_("These sums of squares and cross-products measure how the class means vary around the "
        "overall mean. A variable parts the classes well if its value on the diagonal is large "
        "beside the one within the classes.")},
    {ADIT_OF_TABLE, "total_products",
     N_("These sums of squares and cross-products measure how all rows vary around the overall "
        "mean. Each is the sum of those within and between the classes.")},
    {0},
};
