/* The flags of the steps of preparation. A kind's id starts a step, and any other of its parameters
 * belongs to the step before. */
#include "app/step-flags.h"

#include "engine/base/error.h"

static gboolean take_flag(const char *flag, const char *value, void *data, GError **error)
{
    GPtrArray *steps = data;
    const char *key = flag + strlen("--");
    const AditStepKind *kind = adit_step_kinds_find(key);

    if (kind)
        g_ptr_array_add(steps, adit_job_new(&kind->form));
    if (kind && !value)
        return TRUE;

    AditJob *step = steps->len > 0 ? steps->pdata[steps->len - 1] : NULL;
    if (!step || !adit_job_find_parameter(step, key))
        return adit_fail(error, ADIT_ERROR_USAGE, _("%s must follow a step that takes it."), flag);

    g_autofree char *earlier = g_str_equal(key, "of") ? adit_job_print(step, key) : NULL;
    g_autofree char *all = earlier ? g_strjoin(",", earlier, value, NULL) : g_strdup(value);
    if (adit_job_set(step, key, all, error))
        return TRUE;
    g_prefix_error(error, "%s: ", flag);
    return FALSE;
}

static void add_flag(GOptionGroup *group, const char *key, GOptionFlags flags)
{
    g_option_group_add_entries(
        group,
        (GOptionEntry[]){{key, 0, (int)flags, G_OPTION_ARG_CALLBACK, (void *)take_flag}, {0}});
}

GOptionContext *adit_step_flags_new(GPtrArray *steps)
{
    GOptionContext *context = g_option_context_new(NULL);
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, steps, NULL);
    g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);

    g_option_context_set_main_group(context, group);
    for (size_t i = 0; steps && adit_step_kinds_get(i); i++) {
        const AditMethod *form = &adit_step_kinds_get(i)->form;

        if (!adit_parameters_find(form->parameters, form->id))
            add_flag(group, form->id, G_OPTION_FLAG_NO_ARG);
        for (const AditParameter *parameter = form->parameters; parameter->key; parameter++) {
            if (g_hash_table_add(added, (char *)parameter->key))
                add_flag(group, parameter->key, G_OPTION_FLAG_FILENAME);
        }
    }
    return context;
}
