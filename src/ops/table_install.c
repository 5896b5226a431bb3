/* Setting consult up. These change the user's files, and are never offered to agents. */
#include "ops/table_install.h"

#include "base/str.h"
#include "ops/call.h"
#include "ops/settings.h"
#include "setup/install.h"

static const struct param hosts = {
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

static struct install_options options_of(const struct op_call *call)
{
    struct arena *arena = call->site.arena;
    const char *names = str_join(arena, js_names(arena, js_at(call->args, "hosts")), ",");
    return (struct install_options){
        .hosts = str_split(arena, str_replace(arena, names, " ", ","), ','),
        .replace = js_true(call->args, "replace"),
        .dry_run = js_true(call->args, "dry_run"),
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

const struct param *const install_params[] = {&hosts, &replace, &dry_run, NULL};
const struct param *const uninstall_params[] = {&hosts, &dry_run, NULL};

const struct op op_install = {
    .name = "install",
    .group = "setup",
    .summary = "Register consult with the coding agents and editors on this machine",
    .params = install_params,
    .handler = install,
};

const struct op op_uninstall = {
    .name = "uninstall",
    .group = "setup",
    .summary = "Take consult out of their settings, and put back what it replaced",
    .params = uninstall_params,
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
