/* The list of methods, which meson.build collects from their folders. */
#include "engine/methods/method.h"
#include "engine/methods/registered.h"

#define DECLARE(id) extern const AditMethod adit_##id##_method;
#define ADDRESS(id) &adit_##id##_method,

ADIT_EACH_METHOD(DECLARE)

static const AditMethod *const methods[] = {ADIT_EACH_METHOD(ADDRESS)};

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
