#include "ops/arguments.h"

#include <string.h>

#include "base/str.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

bool op_takes_secret(const struct op *op)
{
    const struct param *const *param = op->params;
    while (*param && !(*param)->is_secret)
        param++;
    return *param != NULL;
}

json_t *op_read_arguments(const struct op *op, const char *text, struct error *err)
{
    if (str_starts(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    struct error fault;
    json_t *arguments = js_parse(text, strlen(text), &fault);
    if (arguments)
        return arguments;
    return fail_null(err, ERROR_INVALID_INPUT,
                     "The arguments are not valid JSON (%s). Give one JSON object; in a shell, "
                     "put it in single quotes or on stdin.",
                     op_takes_secret(op) ? "they are not quoted here, for they hold a key"
                                         : fault.message);
}
