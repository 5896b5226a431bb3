#include "peers/hooks.h"

#include "base/alloc.h"
#include "base/str.h"

#define OPENING "test ! -x "
#define SIGNATURE " # consult messages"

enum {
    BRIEF_S = 10
};

const struct peer_hook peer_hooks[] = {
    {"claude", "PostToolUse", "hook claude tool", BRIEF_S, false},
    {"claude", "PostToolUseFailure", "hook claude tool", BRIEF_S, false},
    {"claude", "Stop", "hook claude stop", BRIEF_S, false},
    {"claude", "Stop", "hook claude wait", HOOK_WAIT_S, true},
    {"claude", "SessionStart", "hook claude wait", HOOK_WAIT_S, true},
    {"codex", "PostToolUse", "hook codex tool", BRIEF_S, false},
    {"codex", "Stop", "hook codex stop", BRIEF_S, false},
    {"grok", "PostToolUse", "hook grok tool", BRIEF_S, false},
    {"grok", "PostToolUseFailure", "hook grok tool", BRIEF_S, false},
    {"grok", "Stop", "hook grok stop", BRIEF_S, false},
    {0},
};

static const char *quoted(struct arena *arena, const char *text)
{
    return arena_printf(arena, "'%s'", str_replace(arena, text, "'", "'\\''"));
}

static const char *command_line(struct arena *arena, const struct peer_hook *hook,
                                const char *program, const char *home)
{
    const char *word = quoted(arena, program);
    const char *variable = home ? arena_printf(arena, "CONSULT_HOME=%s ", quoted(arena, home)) : "";
    return arena_printf(arena, OPENING "%s || %sexec %s %s" SIGNATURE, word, variable, word,
                        hook->arguments);
}

json_t *peer_hook_handler(struct arena *arena, const struct peer_hook *hook, const char *program,
                          const char *home)
{
    json_t *handler = js_own(arena, must(json_object()));
    js_set_str(handler, "type", "command");
    js_set_str(handler, "command", command_line(arena, hook, program, home));
    js_set_int(handler, "timeout", hook->timeout_s);
    if (hook->rewakes)
        js_set_bool(handler, "asyncRewake", true);
    return handler;
}

bool peer_hook_is_ours(const char *command)
{
    return str_starts(command, OPENING) && str_ends(command, SIGNATURE);
}
