/* The part of the `sessions` group that calls a model. */
#include "ops/table.h"
#include "peers/fork.h"

static const struct param session_id = {
    .name = "session_id",
    .required = true,
    .help = "The live session, as `consult sessions` lists it",
    .hint = "From list_sessions",
};

static const struct param question = {
    .name = "question",
    .required = true,
    .help = "The question",
};

const struct op op_ask_session = {
    .name = "ask_session",
    .group = "sessions",
    .summary = "Ask a read-only copy of a live session",
    .description =
        "Asks a read-only fork of another live session, which knows its whole conversation. Use "
        "for what it did, found or plans; the original never hears of it. Follow up with "
        "ask_agent and the result's agent and session_id.",
    .params = PARAMS(&session_id, &question, &param_effort, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &method_fork,
};
