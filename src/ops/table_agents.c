/* The `agents` group, apart from review_changes. */
#include "backends/agents/agents.h"
#include "catalog/panel.h"
#include "methods/method.h"
#include "ops/models.h"
#include "ops/table.h"

static const struct param agent = {
    .name = "agent",
    .required = true,
    .help = "An agent CLI, as `consult agents` lists them, or any other panellist",
    .hint = agents_in_words,
};

static const struct param agents = {
    .name = "agents",
    .type = PARAM_STRINGS,
    .required = true,
    .min = 1,
    .max = PANEL_LIMIT,
    .help = "The agents, or other panellists, to ask",
};

static const struct param question = {
    .name = "question",
    .required = true,
    .help = "The question",
};

static const struct param model = {
    .name = "model",
    .help = "The agent CLI's model, if not its default",
};

static const struct param session_id = {
    .name = "session_id",
    .help = "Go on with this conversation",
    .hint = "From an earlier answer, to follow up",
};

const struct op op_ask_agent = {
    .name = "ask_agent",
    .group = "agents",
    .summary = "Ask one agent CLI or model, in a conversation that can go on",
    .description =
        "Asks another coding agent, which reads the project itself and changes nothing. Use "
        "when the answer needs the code; prefer another vendor. Not for edits.",
    .params = PARAMS(&agent, &question, &model, &session_id, &param_effort, &param_cwd,
                     &param_attachments, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &method_ask,
};

const struct op op_ask_agents = {
    .name = "ask_agents",
    .group = "agents",
    .summary = "Ask several agent CLIs at once",
    .description =
        "ask_agent for several at once, with the answers side by side. For one verdict use "
        "consult with cli/NAME models.",
    .params = PARAMS(&agents, &question, &param_effort, &param_cwd, &param_attachments, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &method_ask_many,
};

const struct op op_list_agents = {
    .name = "list_agents",
    .group = "agents",
    .summary = "Show the agent CLIs, their sign-in and their models",
    .description = "Which agent CLIs can be asked, and their models. Free.",
    .params = (const struct param *const[]){NULL},
    .flags = OP_TOOL | OP_READ_ONLY,
    .handler = models_list_agents,
};
