/*
 * ask_agent and ask_agents: each one's own answer, whole, in a conversation that can go on. With a
 * `source` among the inputs, that conversation is a fork of a live session: see peers/fork.c.
 */
#include <string.h>

#include "backends/agents/agents.h"
#include "base/str.h"
#include "base/template.h"
#include "catalog/advisor.h"
#include "engine/budget.h"
#include "methods/answers.h"
#include "methods/question.h"
#include "store/calls.h"
#include "store/runs.h"

static int resolve_panel(const struct setup *setup, const json_t *names, json_t *inputs,
                         struct error *err)
{
    return answers_seat(setup, panel_seat_agents(setup->catalog, names, err), inputs, err);
}

static int resolve_many(const struct setup *setup, json_t *inputs, struct error *err)
{
    return resolve_panel(setup, js_at(setup->args, "agents"), inputs, err);
}

/* An API model remembers nothing, so its earlier turns are sent again. */
static int add_history(const struct setup *setup, const struct session_record *session,
                       json_t *inputs, struct error *err)
{
    const json_t *earlier = runs_inputs(setup->store, setup->arena, session->run_id, err);
    if (!earlier)
        return -1;
    question_follow(earlier, session->text, inputs);
    return 0;
}

/* A fork reads all of its original's conversation again at every turn. */
static void measure_fork(const struct setup *setup, json_t *inputs)
{
    struct original fork;
    struct error ignored; /* a transcript that has gone is for the CLI to report */
    agents_look_at(setup->catalog, js_str_or(inputs, "source.agent", ""),
                   js_str_or(inputs, "session_id", ""), &fork, &ignored);
    js_set_int(inputs, "remembered", fork.tokens);
}

/* Only a session that consult began can be continued, and only by whoever it was with. */
static int join_session(const struct setup *setup, const struct session_record *session,
                        json_t *inputs, struct error *err)
{
    const struct panellist *who = panellist_from_json(setup->arena, js_at(inputs, "panel.0"));
    const char *rest = str_starts(session->model_id, who->provider)
                           ? session->model_id + strlen(who->provider)
                           : "?";
    bool same =
        panellist_is_advisor(who) ? !*rest || *rest == '/' : !strcmp(session->model_id, who->id);
    if (!same)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "That session is with %s, not %s. Ask that one, or leave session_id out.",
                         session->model_id, who->id);
    js_copy(inputs, setup->args, "session_id");
    if (!panellist_is_advisor(who))
        return add_history(setup, session, inputs, err);
    if (setup->catalog->for_remote && session->cwd &&
        !roots_hold_all_of(setup->arena, setup->roots, session->cwd))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "That session reads %s, which is not all inside the trusted roots, so a "
                         "remote caller cannot go on with it. Leave session_id out.",
                         session->cwd);
    js_set_optional(inputs, "cwd", session->cwd);
    if (js_at(inputs, "source"))
        measure_fork(setup, inputs);
    return 0;
}

static const char *name_with_model(const struct setup *setup, const struct session_record *session,
                                   struct error *err)
{
    const char *name = advisor_id(setup->catalog, js_str(setup->args, "agent"));
    const char *model = js_str(setup->args, "model");
    bool is_bare_agent =
        str_starts(name, ADVISOR_PREFIX) && !strchr(name + strlen(ADVISOR_PREFIX), '/');
    if (model && !is_bare_agent)
        return fail_null(
            err, ERROR_INVALID_INPUT,
            "model chooses an agent CLI's model, and %.80s names one already. Leave it out.", name);
    if (model)
        return arena_printf(setup->arena, "%s/%s", name, model);
    /* A follow-up stays on the model that the session was on. */
    bool goes_on =
        is_bare_agent && str_starts(session->model_id, arena_printf(setup->arena, "%s/", name));
    return goes_on ? session->model_id : name;
}

static int resolve_one(const struct setup *setup, json_t *inputs, struct error *err)
{
    const char *id = js_str(setup->args, "session_id");
    struct session_record session = {0};
    if (id && calls_find_session(setup->store, setup->arena, id, &session, err) < 0)
        return -1;
    if (id && !session.run_id)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "consult has no session \"%s\". Use a session_id from an earlier answer, "
                         "or leave it out.",
                         str_excerpt(setup->arena, id, 80));
    const char *name = name_with_model(setup, &session, err);
    if (!name || resolve_panel(setup, js_own(setup->arena, json_pack("[o]", js_text(name))), inputs,
                               err) < 0)
        return -1;
    if (js_at(inputs, "panel.1"))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "ask_agent asks one agent. For several, use ask_agents.");
    return id ? join_session(setup, &session, inputs, err) : 0;
}

/* A fork is no fresh adviser: it has its original's instructions, which these must outweigh. */
static void address_fork(struct arena *arena, const json_t *inputs, struct request *request)
{
    request->prompt.system_prompt = template_fill(arena, "fork", NULL);
    request->remembered = js_int(inputs, "remembered", 0);
    if (!request->session)
        request->fork_of = js_str(inputs, "source.session_id");
}

static struct request *make_requests(struct run *run, const json_t *inputs, size_t *count)
{
    struct arena *arena = run_arena(run);
    const struct panel *panel = panel_from_json(arena, js_at(inputs, "panel"));
    struct request *requests = arena_array(arena, panel->count, sizeof *requests);
    for (size_t i = 0; i < panel->count; i++) {
        const struct panellist *who = panel->members[i];
        requests[i] = question_request(arena, inputs, who, ROLE_MEMBER);
        requests[i].session = js_str(inputs, "session_id");
        if (js_at(inputs, "source")) {
            address_fork(arena, inputs, &requests[i]);
            continue;
        }
        prompt_add(arena, &requests[i].prompt, template_fill(arena, "ask", NULL));
        question_invite_reading(arena, &requests[i]);
        if (!requests[i].session && !panellist_is_advisor(who))
            requests[i].session = arena_printf(arena, "%s-%zu", run_id(run), i + 1);
    }
    *count = panel->count;
    return requests;
}

static const char *agent_name(const char *name)
{
    return str_starts(name, ADVISOR_PREFIX) ? name + strlen(ADVISOR_PREFIX) : name;
}

static void describe(const struct seat *seat, json_t *entry)
{
    const struct panellist *who = seat->who;
    const struct answer *answer = seat->answer;
    js_set_optional(entry, "answer", answer->text);
    js_set_str(entry, "agent", agent_name(panellist_is_advisor(who) ? who->provider : who->name));
    js_set_optional(entry, "error", answer->error);
    js_set_str(entry, "model",
               !panellist_is_advisor(who) ? who->id
               : *who->model              ? who->model
                                          : NULL);
    js_set_str(entry, "session_id", answer->text ? answer->session : NULL);
    js_set_int(entry, "duration_ms", answer->latency_ms);
    js_set_str(entry, "slug", who->slug);
    js_set_str(entry, "status", status_names[answer->status]);
    js_set_str(entry, "privacy_tier", privacy_names[who->privacy]);
    if (answer->trimmed)
        js_set(entry, "trimmed", json_incref(answer->trimmed));
}

/* NULL if the run is to call nobody. */
static const struct answers *ask(struct run *run, const json_t *inputs)
{
    size_t count;
    struct request *requests = make_requests(run, inputs, &count);
    if (!run_afford(run, requests, count))
        return NULL;
    run_share(run, requests, count, count);
    return answers_collect(run, inputs, requests, count);
}

static int execute_one(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    const struct answers *answers = ask(run, inputs);
    if (answers && !answers->usable)
        return fail_with(err, ERROR_UPSTREAM, "%s (%s): %s", answers->seats[0].who->slug,
                         status_names[answers->seats[0].answer->status],
                         answers->seats[0].answer->error);
    if (answers)
        describe(&answers->seats[0], outcome);
    if (js_at(inputs, "source")) {
        js_set_str(outcome, "source_session_id", js_str(inputs, "source.session_id"));
        js_copy(outcome, inputs, "cwd");
    }
    question_describe(run_arena(run), inputs, run_id(run), outcome);
    return 0;
}

static int execute_many(struct run *run, const json_t *inputs, json_t *outcome, struct error *err)
{
    struct arena *arena = run_arena(run);
    const struct answers *answers = ask(run, inputs);
    json_t *results = js_set(outcome, "results", json_array());
    for (size_t i = 0; answers && i < answers->count; i++)
        describe(&answers->seats[i], js_push(results, json_object()));
    js_each (note, js_at(inputs, "left_out"))
        js_push(results, json_pack("{sssO}", "agent", agent_name(js_str_or(note, "name", "")),
                                   "error", js_at(note, "reason")));
    question_describe(arena, inputs, run_id(run), outcome);
    if (!answers)
        return 0;

    if (answers->usable < json_array_size(results))
        run_shortfall(run, arena_printf(arena, "%zu of %zu answered.", answers->usable,
                                        json_array_size(results)));
    if (answers->usable)
        return 0;
    struct buf causes = {0};
    js_each (entry, results)
        buf_printf(&causes, "\n- %s: %s", js_str(entry, "agent"), js_str_or(entry, "error", ""));
    return fail_with(err, ERROR_UPSTREAM, "0 of %zu answered.%s", json_array_size(results),
                     buf_finish(&causes, arena));
}

const struct method method_ask = {resolve_one, execute_one};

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

static const struct param session_id = {
    .name = "session_id",
    .help = "Go on with this conversation",
    .hint = "From an earlier answer, to follow up",
};

const struct op op_ask_agent = {
    .name = "ask_agent",
    .title = "Agent",
    .group = "agents",
    .summary = "Ask one agent CLI or model, in a conversation that can go on",
    .description =
        "Asks another coding agent, which reads the project itself and changes nothing. Use "
        "when the answer needs the code; prefer another vendor. Not for edits.",
    .params = PARAMS(&agent, &param_question, &param_agent_model, &session_id, &param_effort,
                     &param_cwd, &param_attachments, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &method_ask,
};

const struct op op_ask_agents = {
    .name = "ask_agents",
    .title = "Agents",
    .group = "agents",
    .summary = "Ask several agent CLIs at once",
    .description =
        "ask_agent for several at once, with the answers side by side. For one verdict use "
        "consult with cli/NAME models.",
    .params =
        PARAMS(&agents, &param_question, &param_effort, &param_cwd, &param_attachments, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &(const struct method){resolve_many, execute_many},
};
