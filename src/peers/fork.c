/*
 * ask_session: a question for a read-only copy of a live session. It is ask_agent, with a `source`
 * among the run's inputs: {session_id, agent, cwd} of the original. Every run that is built on such
 * a run carries the same `source`, by which ops/scope.h keeps all of them within the scope.
 */
#include "backends/agents/agents.h"
#include "methods/method.h"
#include "peers/sessions.h"

/* What ask_agent would be given to ask the session's own agent and model, in its own folder. */
static json_t *as_question(const struct setup *setup, const struct live_session *session,
                           const struct original *original)
{
    json_t *args = js_own(setup->arena, json_object());
    js_copy(args, setup->args, "question");
    js_copy(args, setup->args, "effort");
    js_set_str(args, "agent", session->agent);
    js_set_optional(args, "model", original->model);
    js_set_str(args, "cwd", session->cwd);
    return args;
}

static int resolve(const struct setup *setup, json_t *inputs, struct error *err)
{
    const struct viewpoint *viewpoint = viewpoint_find(setup->catalog, setup->thread_id, err);
    const struct live_session *session =
        viewpoint ? sessions_find(viewpoint, js_str(setup->args, "session_id"), err) : NULL;
    struct original original;
    if (!session || agents_look_at(setup->catalog, session->agent, session->id, &original, err) < 0)
        return -1;

    json_t *source = js_set(inputs, "source", json_object());
    js_set_str(source, "session_id", session->id);
    js_set_str(source, "agent", session->agent);
    js_set_str(source, "cwd", session->cwd);
    js_set_int(inputs, "remembered", original.tokens);
    struct setup question = *setup;
    question.args = as_question(setup, session, &original);
    return method_ask.resolve(&question, inputs, err);
}

static int execute(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    return method_ask.execute(run, inputs, outcome, err);
}

static const struct param session_id = {
    .name = "session_id",
    .required = true,
    .help = "The live session, as `consult sessions` lists it",
    .hint = "From list_sessions",
};

const struct op op_ask_session = {
    .name = "ask_session",
    .title = "Live session",
    .group = "sessions",
    .summary = "Ask a read-only copy of a live session",
    .description =
        "Asks a read-only fork of another live session, which knows its whole conversation. Use "
        "for what it did, found or plans; the original never hears of it. Follow up with "
        "ask_agent and the result's agent and session_id.",
    .params = PARAMS(&session_id, &param_question, &param_effort, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &(const struct method){resolve, execute},
};
