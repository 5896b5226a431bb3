/* Who can be asked. */
#include "ops/models.h"
#include "ops/table.h"

const struct op op_list_models = {
    .name = "list_models",
    .group = "setup",
    .summary = "Show who can be asked now, and what each tier costs",
    .params = NO_PARAMS,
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

const struct op op_list_agents = {
    .name = "list_agents",
    .group = "agents",
    .summary = "Show the agent CLIs, their sign-in and their models",
    .description = "Which agent CLIs can be asked, and their models. Free.",
    .params = NO_PARAMS,
    .flags = OP_TOOL | OP_READ_ONLY,
    .handler = models_list_agents,
};
