#include "ops/table.h"

#include "base/str.h"

const struct op *const ops[] = {
#define OP(name) &op_##name,
#include "ops/table.def"
#undef OP
    NULL,
};

const struct op *op_find(const char *name, struct error *err)
{
    const char *names[COUNT(ops)] = {0};
    for (size_t i = 0; ops[i]; i++) {
        if (str_eq(ops[i]->name, name))
            return ops[i];
        names[i] = ops[i]->name;
    }
    struct arena *arena = arena_new();
    error_set(err, ERROR_INVALID_INPUT, "There is no tool called \"%s\".%s The tools are %s.",
              str_excerpt(arena, name, 60), str_suggest(arena, name, names),
              str_join(arena, names, ", "));
    arena_free(arena);
    return NULL;
}
