/* The list of methods, in the order in which they are offered. */
#include "engine/methods/method.h"

extern const AditMethod adit_som_method, adit_lda_method, adit_qda_method, adit_kmeans_method,
    adit_mlp_method, adit_bicluster_method, adit_describe_method, adit_correlate_method,
    adit_plot_method, adit_predict_method, adit_prepare_method;

static const AditMethod *const methods[] = {
    &adit_som_method,     &adit_lda_method,       &adit_qda_method,      &adit_kmeans_method,
    &adit_mlp_method,     &adit_bicluster_method, &adit_describe_method, &adit_correlate_method,
    &adit_predict_method, &adit_plot_method,      &adit_prepare_method};

const AditMethod *adit_methods_get(size_t index)
{
    return index < G_N_ELEMENTS(methods) ? methods[index] : NULL;
}

const AditMethod *adit_methods_find(const char *id)
{
    for (size_t i = 0;; i++) {
        const AditMethod *method = adit_methods_get(i);
        if (!method || g_str_equal(method->id, id))
            return method;
    }
}
