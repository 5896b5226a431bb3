/* doctor: a report that is safe to paste into a bug report. */
#include <string.h>

#include "base/str.h"
#include "catalog/secrets.h"
#include "methods/ping.h"
#include "ops/running.h"
#include "ops/table.h"
#include "os/env.h"
#include "setup/checks.h"
#include "setup/registration.h"

static const struct param ping = {
    .name = "ping",
    .type = PARAM_BOOLEAN,
    .help = "Make the smallest call to each provider",
};

static const struct param ask = {
    .name = "ask",
    .type = PARAM_BOOLEAN,
    .help = "Ask each agent CLI for one word",
};

static const struct param config = {
    .name = "config",
    .type = PARAM_BOOLEAN,
    .help = "Only print a block to paste into a host's settings",
};

/* A run like any other, so that the caps hold and the ledger shows it. */
const struct op op_ping = {
    .name = "ping",
    .title = "Ping",
    .group = "setup",
    .summary = "Make the smallest call to each provider or agent CLI",
    .params = PARAMS(&ping, &ask),
    .flags = OP_RUNS | OP_READ_ONLY,
    .method = &method_ping,
};

static void check_by_calling(struct op_call *call, json_t *checks)
{
    struct arena *arena = call->site.arena;
    json_t *run = js_own(arena, json_object());
    struct error err;
    call->op = &op_ping;
    if (running_begin(call, run, &err) < 0)
        checks_add(checks, "calls", "ping", CHECK_FAULT, err.message);
    else if (!js_at(run, "replies.0"))
        checks_add(checks, "calls", "ping", CHECK_NOTE,
                   js_str_or(run, "partial_reason", "There was nobody to call."));
    js_each (reply, js_at(run, "replies"))
        checks_add(checks, "calls", js_str(reply, "model_id"),
                   js_str(reply, "error") ? CHECK_FAULT : CHECK_OK,
                   js_str_or(reply, "error",
                             arena_printf(arena, "Replied in %lld ms",
                                          (long long)js_int(reply, "latency_ms", 0))));
}

/* With a broken config, the rest is still checked, against the built-in catalogue. */
static struct catalog *check_config(struct op_call *call, json_t *checks)
{
    struct error err;
    struct catalog *catalog = op_catalog(call, &err);
    checks_add(checks, "consult", "config", catalog ? CHECK_OK : CHECK_FAULT,
               !catalog                          ? err.message
               : json_object_size(catalog->user) ? "Read without fault"
                                                 : "None, which is fine");
    return catalog ? catalog : op_built_in_catalog(call);
}

static void make_shareable(struct catalog *catalog, json_t *checks)
{
    struct arena *arena = catalog->arena;
    struct secrets secrets = secrets_collect(catalog);
    secrets_scrub_json(&secrets, arena, checks);
    const char *home = env_user_home(arena);
    js_each (check, home && strlen(home) > 1 ? checks : NULL)
        js_set_str(check, "detail",
                   str_replace(arena, js_str_or(check, "detail", ""),
                               arena_printf(arena, "%s/", home), "~/"));
}

static int examine(struct op_call *call, json_t *result, struct error *err)
{
    (void)err;
    json_t *checks = js_own(call->site.arena, json_array());
    struct catalog *catalog = check_config(call, checks);
    if (js_true(call->args, "config"))
        return json_object_update(result, registration_snippet(catalog));
    checks_run(catalog, checks);
    if (js_true(call->args, "ping") || js_true(call->args, "ask"))
        check_by_calling(call, checks);
    make_shareable(catalog, checks);

    int64_t faults = 0;
    js_each (check, checks)
        faults += str_eq(js_str(check, "state"), "fault");
    js_set_int(result, "faults", faults);
    js_set_str(result, "version", CONSULT_VERSION);
    js_set(result, "checks", json_incref(checks));
    return 0;
}

const struct op op_doctor = {
    .name = "doctor",
    .group = "setup",
    .summary = "Check the set-up, with a remedy for every fault",
    .params = PARAMS(&ping, &ask, &config),
    .flags = OP_READ_ONLY,
    .handler = examine,
};
