#include "lib/crossing.h"

#include <stdlib.h>
#include <string.h>

#include "consult.h"
#include "ops/arguments.h"
#include "os/locale.h"

#define ARGUMENTS_LIMIT (16 * MIB)

json_t *crossing_read(const struct op *op, const char *arguments, struct error *err)
{
    if (arguments && strnlen(arguments, ARGUMENTS_LIMIT + 1) > ARGUMENTS_LIMIT)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "The arguments are over %zu MiB. Pass long texts as attachments.",
                         ARGUMENTS_LIMIT / MIB);
    locale_t callers = locale_use_plain();
    json_t *parsed = op_read_arguments(op, arguments ? arguments : "{}", err);
    locale_restore(callers);
    return parsed;
}

char *crossing_write(const json_t *value)
{
    struct buf text = {0};
    locale_t callers = locale_use_plain();
    js_write(&text, value, 0);
    locale_restore(callers);
    return text.data;
}

void consult_free(char *text)
{
    free(text);
}
