#include "ops/scope.h"

#include "base/str.h"
#include "ops/table.h"
#include "peers/sessions.h"
#include "store/calls.h"

#define FROM_A_FORK "That comes from a fork of a live session, "

static int check_source(struct op_call *call, const json_t *source, struct error *err)
{
    if (!json_object_size(source))
        return 0;
    if (call->caller.is_remote)
        return fail_with(err, ERROR_INVALID_INPUT,
                         FROM_A_FORK "which is not served over HTTP. Ask on the machine itself.");
    struct catalog *catalog = op_catalog(call, err);
    if (!catalog)
        return -1;
    if (peer_features(catalog).sessions == SCOPE_OFF)
        return fail_with(err, ERROR_INVALID_INPUT,
                         FROM_A_FORK "and live sessions are turned off. Only the user can turn "
                                     "them on, with `consult settings sessions repo`.");
    const struct viewpoint *viewpoint = viewpoint_find(catalog, call->caller.thread_id, err);
    if (!viewpoint)
        return -1;
    if (viewpoint_covers(viewpoint, js_str_or(source, "cwd", "")))
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     FROM_A_FORK "which is outside the scope that the user has set. Ask from that "
                                 "session's own repository.");
}

int scope_check_reading(struct op_call *call, const char *run_id, struct error *err)
{
    if (!call->caller.is_agent && !call->caller.is_remote)
        return 0;
    const json_t *source = runs_source(call->site.store, call->site.arena, run_id, err);
    return source ? check_source(call, source, err) : -1;
}

int scope_check_asking(struct op_call *call, const json_t *inputs, struct error *err)
{
    return check_source(call, js_at(inputs, "source"), err);
}

static int inherit(struct op_call *call, const char *run_id, json_t *inputs, struct error *err)
{
    json_t *source = runs_source(call->site.store, call->site.arena, run_id, err);
    if (!source || check_source(call, source, err) < 0)
        return -1;
    if (json_object_size(source))
        json_object_set(inputs, "source", source);
    return 0;
}

/* Even one that consult began may be live, if the user has since opened it. */
static bool is_live(struct op_call *call, const char *id)
{
    struct error ignored;
    const struct viewpoint *viewpoint =
        call->caller.is_remote
            ? NULL
            : viewpoint_find(call->site.catalog, call->caller.thread_id, &ignored);
    if (!viewpoint)
        return false;
    return (viewpoint->self && str_eq(viewpoint->self->id, id)) ||
           sessions_find(viewpoint, id, &ignored);
}

static int inherit_from_session(struct op_call *call, const char *id, json_t *inputs,
                                struct error *err)
{
    if (is_live(call, id))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "That is a live session, which consult never adds to. Use ask_session "
                         "(`consult sessions ask`) to ask a copy of it.");
    struct session_record session;
    if (calls_find_session(call->site.store, call->site.arena, id, &session, err) < 0)
        return -1;
    return session.run_id ? inherit(call, session.run_id, inputs, err) : 0;
}

int scope_inherit(struct op_call *call, json_t *inputs, struct error *err)
{
    const char *session = js_str(call->args, "session_id");
    if (call->op == &op_ask_agent && session)
        return inherit_from_session(call, session, inputs, err);

    const char *key = js_at(call->args, "run_id") ? "run_id" : "continuation_id";
    if (!js_str(call->args, key))
        return 0;
    struct run_record earlier;
    if (runs_find(call->site.store, call->site.arena, js_str(call->args, key), &earlier, err) < 0)
        return -1;
    /* The method must get the run that was checked, and "last" may come to mean another. */
    json_t *args = js_own(call->site.arena, json_copy((json_t *)call->args));
    js_set_str(args, key, earlier.id);
    call->args = args;
    return inherit(call, earlier.id, inputs, err);
}
