/* What the library can say of itself without a handle. */
#include "base/alloc.h"
#include "consult.h"
#include "lib/crossing.h"

const char *consult_version(void)
{
    return CONSULT_VERSION;
}

char *consult_tools(void)
{
    json_t *tools = must(json_array());
    for (const struct op *const *row = ops, *op; (op = *row); row++)
        if (op->flags & OP_TOOL)
            js_push(tools,
                    json_pack("{ssssssso}", "name", op->name, "group", op->group, "description",
                              op->description, "inputSchema", params_schema_exact(op->params)));
    char *text = crossing_write(tools);
    json_decref(tools);
    return text;
}
