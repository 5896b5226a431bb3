/* Setting consult up. These change the user's files, and are never offered to agents. */

#include "base/str.h"
#include "ops/call.h"
#include "ops/settings.h"
#include "ops/table.h"
#include "setup/install.h"
#include "setup/switches.h"

static const struct param host_names = {
    .name = "hosts",
    .type = PARAM_STRINGS,
    .help = "Only these hosts, such as claude, codex, cursor or zed (default: all that are here)",
};

static const struct param dry_run = {
    .name = "dry_run",
    .type = PARAM_BOOLEAN,
    .help = "Show the edits, and make none",
};

static const struct param replace = {
    .name = "replace",
    .type = PARAM_BOOLEAN,
    .help = "Swap the entries of the tools that consult replaces, keeping their environment",
};

static const struct param latest = {
    .name = "latest",
    .type = PARAM_BOOLEAN,
    .help = "Have hosts start the latest release through npx, if consult came from npm",
};

static const char *const off_or_on[] = {"off", "on", NULL};

static const struct param sessions = {
    .name = "sessions",
    .choices = session_scope_names,
    .help = "Whose live sessions agents may list and ask",
};

static const struct param messages = {
    .name = "messages",
    .choices = off_or_on,
    .help = "Whether agents may send messages to those sessions, through hooks",
};

static const struct param tasks = {
    .name = "tasks",
    .choices = off_or_on,
    .help = "Whether agents may start workers that edit files",
};

static json_t *wishes_of(const struct op_call *call)
{
    json_t *wishes = js_own(call->site.arena, json_object());
    js_copy(wishes, call->args, "sessions");
    for (const char *const *name = KEYS("messages", "tasks"); *name; name++)
        if (js_str(call->args, *name))
            js_set_bool(wishes, *name, str_eq(js_str(call->args, *name), "on"));
    return wishes;
}

static enum entry_start start_of(const json_t *args)
{
    if (!js_at(args, "latest"))
        return ENTRY_AS_BEFORE;
    return js_true(args, "latest") ? ENTRY_LATEST : ENTRY_PROGRAM;
}

static struct install_options options_of(const struct op_call *call)
{
    struct arena *arena = call->site.arena;
    const char *names = str_join(arena, js_names(arena, js_at(call->args, "hosts")), ",");
    return (struct install_options){
        .hosts = str_split(arena, str_replace(arena, names, " ", ","), ','),
        .replace = js_true(call->args, "replace"),
        .dry_run = js_true(call->args, "dry_run"),
        .start = start_of(call->args),
        .switches = wishes_of(call),
    };
}

static int install(struct op_call *call, json_t *result, struct error *err)
{
    struct install_options options = options_of(call);
    struct catalog *catalog = op_catalog(call, err);
    return catalog ? install_run(catalog, &options, result, err) : -1;
}

static int uninstall(struct op_call *call, json_t *result, struct error *err)
{
    struct install_options options = options_of(call);
    return uninstall_run(call->site.arena, engine_home(call->site.engine), &options, result, err);
}

const struct op op_install = {
    .name = "install",
    .group = "setup",
    .summary = "Register consult with the coding agents and editors on this machine",
    .params = PARAMS(&host_names, &replace, &latest, &sessions, &messages, &tasks, &dry_run),
    .handler = install,
};

const struct op op_uninstall = {
    .name = "uninstall",
    .group = "setup",
    .summary = "Take consult out of their settings, and put back what it replaced",
    .params = PARAMS(&host_names, &dry_run),
    .handler = uninstall,
};

static const struct param key = {
    .name = "key",
    .help = "A setting, or a dotted path under providers, models or tiers",
};

static const struct param value = {
    .name = "value",
    .help = "Its new value: a word, a number, names with commas between, or JSON",
};

static const struct param unset = {
    .name = "unset",
    .type = PARAM_BOOLEAN,
    .help = "Take the setting out of config.json, so that its default applies",
};

const struct op op_settings = {
    .name = "settings",
    .group = "setup",
    .summary = "Show the settings, or change one",
    .params = PARAMS(&key, &value, &unset),
    .flags = OP_PAGE,
    .handler = settings_run,
};
