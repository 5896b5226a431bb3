/* The keys commands, and how their results read. */
#include "cli/command_keys.h"

#include <unistd.h>

#include "base/alloc.h"
#include "base/format.h"
#include "base/str.h"
#include "cli/command.h"
#include "cli/parse.h"
#include "cli/prompt.h"
#include "cli/render.h"
#include "cli/table.h"
#include "ops/table.h"

static const char *master_phrase(const json_t *result)
{
    return str_eq(js_str(result, "master_key.place"), "keychain")
               ? "The master key is in the system keychain."
               : "The master key is in a file that only you can read.";
}

static void print_note(struct cli *cli, const json_t *result)
{
    if (js_str(result, "note"))
        console_say(&cli->err, YELLOW "Warning:" PLAIN " %s", js_str(result, "note"));
}

/* Each once: a master key that cannot be had is every stored key's problem. */
static const char **problems_of(struct arena *arena, const json_t *result)
{
    json_t *problems = js_own(arena, must(json_object()));
    if (js_str(result, "master_key.problem"))
        js_set_bool(problems, js_str(result, "master_key.problem"), true);
    js_each (row, js_at(result, "keys"))
        if (js_str(row, "problem"))
            js_set_bool(problems, js_str(row, "problem"), true);
    return js_names(arena, problems);
}

static const char *source_phrase(struct arena *arena, const json_t *row)
{
    const char *source = js_str(row, "source");
    const char *stored = js_str(row, "problem") ? RED "stored but unreadable" PLAIN : "stored";
    if (!js_true(row, "stored"))
        return source ? source : DIM "not set" PLAIN;
    return !source || str_eq(source, "stored")
               ? stored
               : arena_printf(arena, "%s (also %s)", source, stored);
}

static void render_keys(struct cli *cli, const json_t *result)
{
    struct arena *arena = cli->arena;
    struct table table = {.align = "lll", .has_header = true};
    table_row(&table, "Provider", "Variable", "Key");
    js_each (row, js_at(result, "keys"))
        table_row(&table, js_str_or(row, "provider", "(none)"), js_str(row, "variable"),
                  source_phrase(arena, row));
    render_table(cli, &table);
    if (!js_str(result, "master_key.problem"))
        console_say(&cli->out, "\n" DIM "%s" PLAIN,
                    js_str(result, "master_key.place")
                        ? master_phrase(result)
                        : "`consult keys set PROVIDER` stores a key, encrypted.");
    for (const char **problem = problems_of(arena, result); *problem; problem++)
        console_say(&cli->err, "\n" RED "Problem:" PLAIN " %s", *problem);
}

static int run_list(struct cli *cli, const json_t *args)
{
    const json_t *result = cli_watch(cli, &op_list_keys, (json_t *)args);
    int code = cli_present(cli, &op_list_keys, result, render_keys);
    return *problems_of(cli->arena, result) ? EXIT_FAILED : code;
}

static void render_stored_key(struct cli *cli, const json_t *result)
{
    console_say(&cli->out, "%s " BOLD "%s" PLAIN ", encrypted. %s",
                js_true(result, "replaced") ? "Replaced" : "Stored",
                js_str_or(result, "variable", ""), master_phrase(result));
    print_note(cli, result);
}

int command_keys_store(struct cli *cli, const char *provider, const char *key)
{
    json_t *args = js_own(cli->arena, must(json_object()));
    js_set_str(args, "provider", provider);
    js_set_str(args, "key", key);
    return cli_perform(cli, &op_set_key, args, render_stored_key);
}

static int run_set(struct cli *cli, const json_t *args)
{
    /* Nobody should paste a key, and only then learn that it has nowhere to go. */
    struct error err;
    const json_t *known = cli_fetch(cli, &op_list_keys, (json_t *)args, &err);
    if (known && js_str(known, "master_key.problem"))
        known = fail_null(&err, ERROR_INTERNAL, "%s", js_str(known, "master_key.problem"));
    if (!known)
        return cli_fail(cli, &err);

    const char *provider = js_str_or(args, "provider", "");
    if (!isatty(STDIN_FILENO)) {
        const char *key = parse_stdin(cli->arena, &err);
        return key ? command_keys_store(cli, provider, key) : cli_fail(cli, &err);
    }
    const char *key =
        prompt_secret(cli, arena_printf(cli->arena, "Key for %s (not shown): ", provider));
    return key ? command_keys_store(cli, provider, key) : EXIT_FAILED;
}

static void render_removed_keys(struct cli *cli, const json_t *result)
{
    if (js_at(result, "removed.0"))
        console_say(&cli->out, "Removed %s.", format_names(cli->arena, js_at(result, "removed")));
    else
        console_say(&cli->out, "No such key was stored, so nothing was removed.");
    print_note(cli, result);
}

static void render_trial(struct cli *cli, const json_t *result)
{
    console_say(js_true(result, "works") ? &cli->out : &cli->err, "%s",
                js_str_or(result, "message", ""));
}

static int run_test(struct cli *cli, const json_t *args)
{
    const json_t *result = cli_watch(cli, &op_test_key, (json_t *)args);
    int code = cli_present(cli, &op_test_key, result, render_trial);
    return code == EXIT_DONE && !js_true(result, "works") ? EXIT_FAILED : code;
}

static void render_master(struct cli *cli, const json_t *result)
{
    console_say(&cli->out, "%s", master_phrase(result));
}

static void render_reset(struct cli *cli, const json_t *result)
{
    console_say(&cli->out,
                "The stored keys were set aside as %s, and their master key was left where it "
                "was. `consult keys set PROVIDER` starts afresh.",
                js_str_or(result, "set_aside", ""));
}

static const struct param *const no_params[] = {NULL};
static const struct param *const provider_params[] = {&param_key_provider, NULL};

const struct command command_keys = {
    .name = "keys",
    .op = "list_keys",
    .run = run_list,
    .may_be_given_keys = true,
    .examples = {"keys"},
};

const struct command command_keys_list = {
    .name = "keys list",
    .summary = "The same as `consult keys`",
    .params = no_params,
    .run = run_list,
    .may_be_given_keys = true,
    .examples = {"keys list --json"},
};

const struct command command_keys_set = {
    .name = "keys set",
    .words = {{"PROVIDER", "provider", 0}},
    .summary = "Store a provider's key, encrypted: typed without echo, or piped in",
    .params = provider_params,
    .run = run_set,
    .may_be_given_keys = true,
    .examples = {"keys set openrouter", "keys set anthropic < .env"},
};

const struct command command_keys_rm = {
    .name = "keys rm",
    .words = {{"PROVIDER", "provider", 0}},
    .op = "remove_key",
    .render = render_removed_keys,
    .may_be_given_keys = true,
    .examples = {"keys rm openai"},
};

const struct command command_keys_test = {
    .name = "keys test",
    .words = {{"PROVIDER", "provider", 0}},
    .op = "test_key",
    .run = run_test,
    .may_be_given_keys = true,
    .examples = {"keys test openai"},
};

const struct command command_keys_master = {
    .name = "keys master",
    .words = {{"keychain|file", "place", 0}},
    .op = "move_master_key",
    .render = render_master,
    .examples = {"keys master file"},
};

const struct command command_keys_reset = {
    .name = "keys reset",
    .op = "reset_keys",
    .render = render_reset,
    .examples = {"keys reset"},
};
