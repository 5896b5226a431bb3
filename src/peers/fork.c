#include "peers/fork.h"

#include "backends/agents/agents.h"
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

const struct method method_fork = {resolve, execute};
