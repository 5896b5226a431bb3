/* The `setup` group: for the user's own commands, and never offered to agents. */
#include "ops/models.h"
#include "ops/table.h"

const struct op op_list_models = {
    .name = "list_models",
    .group = "setup",
    .summary = "Show who can be asked now, and what each tier costs",
    .params = (const struct param *const[]){NULL},
    .flags = OP_READ_ONLY | OP_PAGE,
    .handler = models_list,
};

static const struct param from = {
    .name = "from",
    .help = "A URL or file in the format of models.dev (the default source) or of OpenRouter",
};

const struct op op_refresh_models = {
    .name = "refresh_models",
    .group = "setup",
    .summary = "Update model ids and prices from a public list",
    .params = PARAMS(&from),
    .handler = models_refresh,
};
