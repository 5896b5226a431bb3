#include "setup/host.h"

#include "base/str.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "os/system.h"
#include "os/user_file.h"

#define EXTENSION(id) "Code/User/globalStorage/" id

/* A minute more than a call's own default deadline. */
#define PATIENT_S 960

const struct host hosts[] = {
    {
        .name = "claude",
        .title = "Claude Code",
        .program = "claude",
        .places = {{BASE_HOME, "", ".claude.json", "CLAUDE_CONFIG_DIR", .sign = ".claude"}},
        .format = &edit_jsonc,
        .key = "mcpServers",
        .type = "stdio",
        .projects = "projects",
    },
    {
        .name = "codex",
        .title = "Codex",
        .program = "codex",
        .places = {{BASE_HOME, ".codex", "config.toml", .variable = "CODEX_HOME"}},
        .format = &edit_toml,
        .key = "mcp_servers",
        .timeout = {"tool_timeout_sec", 1, PATIENT_S},
        /* Headless, it refuses every tool that it would have asked about. One starts a writer. */
        .extras = "{\"default_tools_approval_mode\": \"approve\","
                  " \"tools\": {\"dispatch_task\": {\"approval_mode\": \"prompt\"}}}",
    },
    {
        .name = "grok",
        .title = "Grok",
        .program = "grok",
        .places = {{BASE_HOME, ".grok", "config.toml", .variable = "GROK_HOME"}},
        .format = &edit_toml,
        .key = "mcp_servers",
    },
    {
        .name = "gemini",
        .title = "Gemini CLI",
        .program = "gemini",
        .places = {{BASE_HOME, "", ".gemini/settings.json", "GEMINI_CLI_HOME", .sign = ".gemini"}},
        .format = &edit_jsonc,
        .key = "mcpServers",
        .timeout = {"timeout", 1000, PATIENT_S},
    },
    {
        .name = "pi",
        .title = "Pi",
        .program = "pi",
        .places = {{BASE_HOME, ".pi/agent", "mcp.json", .variable = "PI_CODING_AGENT_DIR"}},
        .format = &edit_jsonc,
        .key = "mcpServers",
        .packages = "settings.json",
    },
    {
        .name = "opencode",
        .title = "OpenCode",
        .program = "opencode",
        .places = {{BASE_XDG, "opencode", .file = "opencode.json"},
                   {BASE_XDG, "opencode", .file = "opencode.jsonc"}},
        .format = &edit_jsonc,
        .key = "mcp",
        .type = "local",
        .command_is_list = true,
        .env_field = "environment",
    },
    {
        .name = "claude-desktop",
        .title = "Claude Desktop",
        .places = {{BASE_APP, "Claude", .file = "claude_desktop_config.json"}},
        .format = &edit_jsonc,
        .key = "mcpServers",
    },
    {
        .name = "cursor",
        .title = "Cursor",
        .places = {{BASE_HOME, ".cursor", .file = "mcp.json"}},
        .format = &edit_jsonc,
        .key = "mcpServers",
    },
    {
        .name = "windsurf",
        .title = "Windsurf",
        .places = {{BASE_HOME, ".codeium/windsurf", .file = "mcp_config.json"}},
        .format = &edit_jsonc,
        .key = "mcpServers",
    },
    {
        .name = "devin",
        .title = "Devin Desktop",
        .places = {{BASE_XDG, "devin", .file = "mcp_config.json"}},
        .format = &edit_jsonc,
        .key = "mcpServers",
    },
    {
        .name = "cline",
        .title = "Cline",
        .places = {{BASE_HOME, ".cline", "data/settings/cline_mcp_settings.json",
                    .variable = "CLINE_DIR"},
                   {BASE_APP, EXTENSION("saoudrizwan.claude-dev"),
                    .file = "settings/cline_mcp_settings.json"}},
        .format = &edit_jsonc,
        .key = "mcpServers",
        .timeout = {"timeout", 1, PATIENT_S},
    },
    {
        .name = "roo",
        .title = "Roo Code",
        .places = {{BASE_APP, EXTENSION("rooveterinaryinc.roo-cline"),
                    .file = "settings/mcp_settings.json"}},
        .format = &edit_jsonc,
        .key = "mcpServers",
        .timeout = {"timeout", 1, PATIENT_S},
    },
    {
        .name = "continue",
        .title = "Continue",
        .places = {{BASE_HOME, ".continue", "mcpServers/consult.json",
                    .variable = "CONTINUE_GLOBAL_DIR"}},
        .format = &edit_jsonc,
        .key = "mcpServers",
    },
    {
        .name = "zed",
        .title = "Zed",
        .places = {{BASE_XDG, "zed", .file = "settings.json"}},
        .format = &edit_jsonc,
        .key = "context_servers",
        .timeout = {"timeout", 1, 600}, /* the most that it allows */
    },
    {
        .name = "vscode",
        .title = "VS Code",
        .places = {{BASE_APP, "Code/User", .file = "mcp.json"}},
        .format = &edit_jsonc,
        .key = "servers",
        .type = "stdio",
    },
    {0},
};

const struct host *host_find(struct arena *arena, const char *name, struct error *err)
{
    const char *names[COUNT(hosts)] = {0};
    for (size_t i = 0; hosts[i].name; i++) {
        if (str_eq(hosts[i].name, name))
            return &hosts[i];
        names[i] = hosts[i].name;
    }
    return fail_null(err, ERROR_INVALID_INPUT,
                     "There is no host called \"%s\".%s The hosts are %s.",
                     str_excerpt(arena, name, 60), str_suggest(arena, name, names),
                     str_join(arena, names, ", "));
}

static const char *moved_to(const struct host_place *place)
{
    return place->variable ? env_get(place->variable) : NULL;
}

static const char *path_in(struct arena *arena, const struct host_place *place, const char *name)
{
    const char *base = place->base == BASE_XDG   ? user_file_xdg_folder(arena)
                       : place->base == BASE_APP ? system_app_folder(arena)
                                                 : "~";
    const char *folder = moved_to(place) ? moved_to(place) : path_join(arena, base, place->folder);
    return path_join(arena, path_absolute(arena, NULL, folder), name);
}

/* The place that is in use, or NULL if there is no sign of the host in any. */
static const struct host_place *find_place(struct arena *arena, const struct host *host)
{
    const struct host_place *likely = NULL;
    for (size_t i = 0; i < COUNT(host->places) && host->places[i].file; i++) {
        const struct host_place *place = &host->places[i];
        if (file_exists(path_in(arena, place, place->file)))
            return place;
        const char *sign = place->sign && !moved_to(place) ? place->sign : "";
        if (!likely && file_is_folder(path_in(arena, place, sign)))
            likely = place;
    }
    return likely;
}

bool host_is_here(struct arena *arena, const struct host *host)
{
    return find_place(arena, host) || (host->program && process_find(arena, host->program));
}

const char *host_file(struct arena *arena, const struct host *host)
{
    const struct host_place *place = find_place(arena, host);
    place = place ? place : host->places;
    return path_in(arena, place, place->file);
}
