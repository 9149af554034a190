/* Opening what Adit has saved or sent, after damage. The seeded test and the fuzzer share it. */
#pragma once

#include "tests/support.h"

typedef struct {
    const char *name;
    gboolean (*open)(const char *path, GRand *random, GError **error);
    GBytes *(*record)(const AditReport *report); /* makes a seed of a method's run; or NULL */
    const char *fixtures[8];                     /* further seeds, in tests/data */
} Format;

/* It ends with a zeroed entry. */
extern const Format damageable_formats[];

/* Sound files, as GBytes. */
GPtrArray *format_list_seeds(const Format *format);

/* Changes one byte. */
void damage(guchar *bytes, size_t length, GRand *random);

/* Whether it has opened. Checks that what opens can be shown, and that the rest has a message. */
gboolean format_try(const Format *format, const guchar *bytes, size_t length, GRand *random);
