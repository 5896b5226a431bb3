/* Gives a result's resource URIs the form that the library's caller chose. */
#ifndef LIB_URI_FORM_H
#define LIB_URI_FORM_H

#include "base/json.h"
#include "consult.h"

struct uri_form {
    consult_uri_formatter *format; /* NULL for consult's own form */
    void *data;
};

/* A copy of the result, which the arena owns. */
json_t *uri_form_apply(const struct uri_form *form, struct arena *arena, const json_t *result);

#endif
