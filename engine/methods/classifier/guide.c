/* How to read the evaluation of any classifier. */
#include "engine/base/error.h"
#include "engine/report/guides.h"

const AditGuide adit_classifier_guides[] = {
    {ADIT_OF_TABLE, "evaluation",
     /* xgettext:no-c-format */
     N_("Each line gives the share of rows put in the wrong class, with its 95% interval. "
        "Resubstitution counts on the rows that the model was fitted on, and flatters it, so quote "
        "an error on rows that it has not seen. Compare that with the error of always guessing the "
        "commonest class.")},
    {ADIT_OF_TABLE, "confusion",
     N_("Each line is an actual class and each column a predicted one. Where the two are the same "
        "the rows are right, and the other cells show which classes are taken for which. Rows that "
        "the model was fitted on make it look better than it is.")},
    {ADIT_OF_TABLE, "test_confusion",
     N_("Each line is an actual class and each column a predicted one, for rows that the model was "
        "not fitted on. Where the two are the same the rows are right, and the other cells show "
        "the mistakes to expect on similar new data.")},
    {ADIT_OF_TABLE, "per_class",
     N_("Recall is the share of a class's rows that the model finds, and precision the share of "
        "its predictions of that class that are right. A rare class can have a poor recall even "
        "when the overall error is low. Rows that the model was fitted on flatter both.")},
    {ADIT_OF_TABLE, "test_per_class",
     N_("For rows that the model was not fitted on, recall is the share of a class that it finds, "
        "and precision the share of its predictions of that class that are right. Precision will "
        "be lower where the class is rarer than it is here.")},
    {ADIT_OF_FIGURE, "roc",
     N_("The curve shows the share of positive rows found (sensitivity) against the share of "
        "negative rows taken for positive, as the threshold moves. An area of 1 is perfect, and "
        "0.5, the diagonal, is chance. Rely on a curve from rows that the model was not fitted "
        "on.")},
    {ADIT_OF_TABLE, "roc",
     N_("Each line is a point of the ROC curve: the shares of positive and of negative rows that "
        "are called positive from that posterior upwards. A lower threshold finds more positives, "
        "and raises more false alarms.")},
    {ADIT_OF_TABLE, "test_roc",
     N_("Each line is a point of the ROC curve for rows that the model was not fitted on. Use it "
        "to see how many false alarms a threshold costs for the share of positives that it "
        "finds.")},
    {ADIT_OF_TABLE, "costs",
     N_("Each cell is the cost that you have set on taking a row of the line's class for the "
        "column's. The model picks the class of least expected cost, so it may make more errors in "
        "all to avoid the costly ones.")},
    {ADIT_OF_TABLE, "predicted",
     N_("These are the numbers of rows that the model puts in each class, without those that it "
        "could not score. They are predictions, so they need not match the true sizes of the "
        "classes.")},
    {ADIT_OF_TABLE, "rows",
     N_("Each row of the data has its predicted class and, in the columns p_, the model's "
        "probability of each class; close probabilities mean a doubtful call. Under "
        "cross-validation or leave-one-out, the columns test_ come from a model that did not see "
        "the row. A flag says what is amiss with a row.")},
    {0},
};
