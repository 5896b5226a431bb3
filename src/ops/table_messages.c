/* The `messages` group. */
#include "backends/agents/agents.h"
#include "ops/call.h"
#include "ops/table.h"
#include "peers/send.h"

static const struct param session_id = {
    .name = "session_id",
    .required = true,
    .help = "The session, from `consult sessions`",
    .hint = "From list_sessions",
};

static const struct param message = {
    .name = "message",
    .required = true,
    .help = "What to tell it, in at most 4,000 characters",
    .hint = "At most 4,000 characters",
};

static int send_message(struct op_call *call, json_t *result, struct error *err)
{
    if (agents_are_above())
        return fail_with(err, ERROR_INVALID_INPUT,
                         "An advisor or worker cannot send messages. Say it in your answer.");
    struct catalog *catalog = op_catalog(call, err);
    const struct viewpoint *viewpoint =
        catalog ? viewpoint_find(catalog, call->caller.thread_id, err) : NULL;
    struct store *store = viewpoint ? op_store(call, err) : NULL;
    if (!store)
        return -1;
    return send_to_session(viewpoint, store, js_str(call->args, "session_id"),
                           js_str(call->args, "message"), result, err);
}

/* Not read-only: it starts a turn in an agent that can write. */
const struct op op_send_message = {
    .name = "send_message",
    .group = "messages",
    .summary = "Send a message to a live session",
    .description = "Queues a note for another live session, waking it if it can, when you have "
                   "news that affects its work. No receipt; 10 an hour. Not for thanks or "
                   "acknowledgements. For an answer use ask_session.",
    .params = PARAMS(&session_id, &message),
    .flags = OP_TOOL,
    .handler = send_message,
};
