#include "ops/gate.h"

#include "base/str.h"

const char *const gate_groups[] = {"sessions", "messages", "tasks", NULL};

bool gate_guards(const char *group)
{
    return str_index(gate_groups, group) >= 0;
}

bool gate_is_open(struct peer_features features, const char *group)
{
    if (str_eq(group, "sessions"))
        return features.sessions != SCOPE_OFF;
    if (str_eq(group, "messages"))
        return features.messages;
    return features.tasks || !str_eq(group, "tasks");
}

/* Workers outlive the switch, so the user must still be able to watch and end them. */
static bool is_winding_down(const struct op *op, const struct caller *caller)
{
    static const char *const tools[] = {"task_status", "cancel_task", NULL};
    return !caller->is_agent && str_eq(op->group, "tasks") &&
           (!(op->flags & OP_TOOL) || str_index(tools, op->name) >= 0);
}

static const char *remedy(struct peer_features features, const char *group)
{
    if (str_eq(group, "sessions"))
        return "`consult settings sessions repo` (or `machine`)";
    if (str_eq(group, "tasks"))
        return "`consult settings tasks on`";
    return features.sessions != SCOPE_OFF ? "`consult settings messages on`"
                                          : "`consult install --sessions=repo --messages=on`";
}

int gate_check(const struct catalog *catalog, const struct op *op, const struct caller *caller,
               struct error *err)
{
    if (caller->is_remote && gate_guards(op->group))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s is not served over HTTP. Call it on the machine itself.", op->name);
    struct peer_features features = peer_features(catalog);
    if (gate_is_open(features, op->group) || is_winding_down(op, caller))
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "%s are turned off. Only the user can turn them on, with %s in their own "
                     "terminal, or in the web app.",
                     str_eq(op->group, "sessions")   ? "Live sessions"
                     : str_eq(op->group, "messages") ? "Messages"
                                                     : "Tasks",
                     remedy(features, op->group));
}
