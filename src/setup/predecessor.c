#include "setup/predecessor.h"

#include <string.h>

#include "base/str.h"
#include "os/path.h"

/* The first comes first because its package has a command called consult-mcp. */
static const struct {
    const char *name;
    const char *aliases[3];
} tools[] = {
    {"consult-mcp-server", {"consult_mcp_server", "consult.mcp"}},
    {"ai-consultation-mcp", {0}},
    {"consult-mcp", {0}},
    {"delphi-mcp", {0}},
    {"pi-consult", {0}},
};

/* The only one of them that is published in a scope. */
#define PI_CONSULT_SOURCE "npm:@arcanemachine/pi-consult"

/* Programs, and their verbs, that only start what comes next. */
static const char *const launchers[] = {
    "npx", "npm", "pnpm", "pnpx",   "yarn",   "bun",    "bunx", "node", "tsx",
    "uv",  "uvx", "pipx", "env",    "sh",     "bash",   "zsh",  "run",  "exec",
    "dlx", "x",   "tool", "docker", "podman", "poetry", NULL,
};

/* Their flags whose values say nothing of what is started. */
static const char *const side_flags[] = {
    "-e",     "--env",     "--env-file", "-v",     "--volume",   "--mount", "-w",
    "--name", "--network", "--python",   "--with", "--registry", "--user",  NULL,
};

/* The tool that a package, image, path or URL names: in a whole part of it, and not in a scope. */
static const char *tool_named(struct arena *arena, const char *word)
{
    if (*word == '@' || strstr(word, ":@") || strstr(word, "node_modules/@"))
        return NULL;
    /* What is installed within a checkout is not that checkout's own program. */
    static const char *const installs[] = {"/node_modules/", "venv/bin/"};
    for (size_t i = 0; i < COUNT(installs); i++)
        for (const char *inner; (inner = strstr(word, installs[i]));)
            word = inner + 1;
    char *spaced = arena_strdup(arena, word);
    for (char *at = spaced; (at = strpbrk(at, "/\\@[=:#<>~\"'"));)
        *at = ' ';
    for (size_t i = 0; i < COUNT(tools); i++) {
        for (const char **part = str_split(arena, spaced, ' '); *part; part++) {
            const char *stem = arena_strndup(arena, *part, strcspn(*part, "."));
            if (str_eq(stem, tools[i].name) || str_index(tools[i].aliases, *part) >= 0)
                return tools[i].name;
        }
    }
    return NULL;
}

static bool is_launcher(const char *word)
{
    return str_index(launchers, path_name(word)) >= 0 || str_starts(path_name(word), "python");
}

static bool is_assignment(const char *word)
{
    size_t length = strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return length && word[length] == '=';
}

/* It stops at the program: a file server's arguments may well name a checkout of one of these. */
const char *predecessor_of_command(struct arena *arena, const char *const *words)
{
    for (const char *before = ""; *words; before = *words++) {
        const char *word = *words;
        if (str_eq(before, "-c") || str_eq(before, "-lc"))
            return predecessor_of_command(arena, str_split(arena, word, ' '));
        if (str_index(side_flags, before) >= 0 || is_launcher(word) || is_assignment(word))
            continue;
        const char *tool = tool_named(arena, word);
        if (tool || *word != '-')
            return tool;
    }
    return NULL;
}

const char *predecessor_of_package(struct arena *arena, const char *source)
{
    if (str_starts(source, PI_CONSULT_SOURCE))
        source = strchr(source, '/');
    const char *tool = source ? tool_named(arena, source) : NULL;
    return str_eq(tool, "pi-consult") ? tool : NULL;
}

const char *predecessor_in_packages(struct arena *arena, const json_t *settings)
{
    static const char *const lists[] = {"packages", "extensions"};
    for (size_t i = 0; i < COUNT(lists); i++) {
        js_each (item, js_at(settings, lists[i])) {
            const char *tool =
                predecessor_of_package(arena, js_str_or(item, "source", json_string_value(item)));
            if (tool)
                return tool;
        }
    }
    return NULL;
}
