#include "peers/hook_call.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "backends/agents/agents.h"
#include "base/str.h"
#include "os/clock.h"
#include "peers/wake.h"

/* An event holds the tool's whole result, images included. */
#define EVENT_LIMIT (32 * MIB)
#define EVENT_PATIENCE_MS 1000

/* It is read even when it is not needed, since a host may report a broken pipe. */
static const char *read_event(struct arena *arena, int fd)
{
    struct buf event = {0};
    char chunk[16 * KIB];
    int64_t deadline = clock_steady_ms() + EVENT_PATIENCE_MS;
    for (int64_t left; event.length < EVENT_LIMIT && (left = deadline - clock_steady_ms()) > 0;) {
        struct pollfd input = {.fd = fd, .events = POLLIN};
        ssize_t length = poll(&input, 1, (int)left) > 0 ? read(fd, chunk, sizeof chunk) : 0;
        if (length <= 0)
            break;
        buf_add(&event, chunk, (size_t)length);
    }
    return buf_finish(&event, arena);
}

/* Far quicker than parsing it. */
static bool may_have_mail(const struct hook_call *call, const char *event)
{
    const char **session = mailbox_flagged(call->arena, call->home);
    while (*session && !strstr(event, *session))
        session++;
    return *session != NULL;
}

/* Grok runs Claude Code's hooks as well as its own, and a sub-agent's calls run its parent's. */
static bool is_for_us(const struct hook_call *call, const json_t *event)
{
    bool is_grok = js_at(event, "hookEventName") != NULL;
    return is_grok == str_eq(call->agent, "grok") && !js_str(event, "agent_id") &&
           !js_str(event, "subagentType") && !agents_are_above();
}

static json_t *as_context(const char *event_name, const char *text)
{
    return json_pack("{s{ssss}}", "hookSpecificOutput", "hookEventName", event_name,
                     "additionalContext", text);
}

static void answer_tool(struct hook_answer *answer, const json_t *event)
{
    const char *name = js_str_or(event, "hook_event_name", "PostToolUse");
    answer->delivery = mailbox_take(&answer->mailbox, OCCASION_ANY);
    if (answer->delivery)
        answer->reply = js_own(answer->mailbox.arena, as_context(name, answer->delivery->text));
}

static void answer_stop(struct hook_answer *answer, const json_t *event, const char *agent)
{
    /* Grok also stops when it exits, and then heeds no answer. */
    if (!str_eq(js_str_or(event, "reason", "end_turn"), "end_turn"))
        return;
    bool again = js_true(event, "stop_hook_active") || js_true(event, "stopHookActive");
    answer->delivery = mailbox_take(&answer->mailbox, again ? OCCASION_STOP_AGAIN : OCCASION_STOP);
    if (!answer->delivery)
        return;
    /* Only Codex needs a block. Claude Code would give the model a block's reason twice. */
    const char *text = answer->delivery->text;
    answer->reply =
        js_own(answer->mailbox.arena, str_eq(agent, "codex")
                                          ? json_pack("{ssss}", "decision", "block", "reason", text)
                                          : as_context("Stop", text));
}

static void answer_wait(struct hook_answer *answer)
{
    answer->delivery = wake_claude_wait(&answer->mailbox);
    answer->alarm = answer->delivery ? answer->delivery->text : NULL;
}

const struct hook_answer *hook_answer(const struct hook_call *call)
{
    bool waits = str_eq(call->moment, "wait");
    if (waits && str_eq(call->agent, "codex") && mailbox_can_name(call->session)) {
        wake_codex_wait(&(struct mailbox){call->arena, call->home, call->session});
        return NULL;
    }

    const char *text = read_event(call->arena, call->input);
    const json_t *event = waits || may_have_mail(call, text) ? js_read(call->arena, text) : NULL;
    const char *session = js_str_or(event, "session_id", js_str(event, "sessionId"));
    if (!mailbox_can_name(session) || !is_for_us(call, event))
        return NULL;

    struct hook_answer *answer = arena_alloc(call->arena, sizeof *answer);
    answer->mailbox = (struct mailbox){call->arena, call->home, session};
    if (str_eq(call->moment, "tool"))
        answer_tool(answer, event);
    else if (str_eq(call->moment, "stop"))
        answer_stop(answer, event, call->agent);
    else if (waits && str_eq(call->agent, "claude"))
        answer_wait(answer);
    return answer->delivery ? answer : NULL;
}
