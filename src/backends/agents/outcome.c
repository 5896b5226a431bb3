#include "backends/agents/outcome.h"

#include <string.h>

#include "backends/agents/prompt.h"
#include "base/str.h"
#include "base/utf8.h"
#include "catalog/secrets.h"
#include "os/path.h"

enum {
    SHORTEST_KEY = 8, /* anything less is a stand-in, and would match ordinary words */
};

enum fault {
    FAULT_OTHER,
    FAULT_TOO_OLD,
    FAULT_QUOTA,
    FAULT_SIGNED_OUT,
    FAULT_BUSY,
};

/* Few CLIs give a code, so most faults are known by their wording. */
static enum fault fault_in(const char *words, int64_t http_status)
{
    if (str_mentions_any(words, LIST("unknown option", "unknown argument", "unexpected argument",
                                     "unknown flag", "flag provided but not defined",
                                     "unknown feature", "unknown configuration field",
                                     "requires a newer version", "no longer supported")))
        return FAULT_TOO_OLD;
    if (str_mentions(words, "please retry in"))
        return FAULT_BUSY; /* Google calls a limit on each minute a quota too */
    if (http_status == 402 ||
        str_mentions_any(words, LIST("quota", "usage limit", "usage_limit", "hit your limit",
                                     "session limit", "weekly limit", "credit balance",
                                     "out of credits", "billing_error", "spending limit")))
        return FAULT_QUOTA;
    if (http_status == 401 ||
        str_mentions_any(words, LIST("not logged in", "not signed in", "/login", "sign in again",
                                     "log in again", "401 unauthorized", "authentication",
                                     "unauthenticated", "no api key", "invalid api key",
                                     "incorrect api key", "api key not valid", "auth method")))
        return FAULT_SIGNED_OUT;
    if (http_status == 429 ||
        str_mentions_any(words, LIST("rate limit", "rate_limit", "too many requests")))
        return FAULT_BUSY;
    return FAULT_OTHER;
}

static const char *without_keys(const struct turn *turn, struct arena *arena, const char *text)
{
    js_each (key, turn->seat->keys)
        if (json_string_length(key) >= SHORTEST_KEY)
            text = secrets_scrub(&(struct secrets){(const char *[]){json_string_value(key), NULL}},
                                 arena, text);
    return text;
}

const char *outcome_excerpt(const struct turn *turn, const char *words, size_t limit)
{
    struct arena *scratch = arena_new();
    words = without_keys(turn, scratch, utf8_repaired(scratch, words));
    words = arena_strdup(turn->arena, str_excerpt(scratch, words, limit));
    arena_free(scratch);
    return words;
}

static void end(struct turn *turn, enum status status, const char *error)
{
    struct attempt *attempt = turn->attempt;
    if (attempt->done)
        return;
    attempt->done = true;
    attempt->status = status;
    attempt->error = error;
    attempt->advice = ADVICE_NONE;
}

void outcome_fail(struct turn *turn, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    end(turn, STATUS_ERROR, arena_vprintf(turn->arena, format, args));
    va_end(args);
}

void outcome_unsafe(struct turn *turn, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    outcome_fail(turn, "%s cannot be %s: %s", turn->seat->agent->name,
                 turn->attempt->work ? "held to its task" : "kept read-only",
                 arena_vprintf(turn->arena, format, args));
    va_end(args);
}

void outcome_check_project(struct turn *turn, const char *path)
{
    if (path)
        outcome_unsafe(turn, "it would run the programs in %s. Ask another panellist.",
                       path_display(turn->arena, path));
}

void outcome_check_tools(struct turn *turn, const json_t *tools, const char *const *allowed)
{
    const char *extra = json_is_array(tools) ? NULL : "tools that it does not name";
    js_each (tool, tools)
        if (!extra && str_index(allowed, json_string_value(tool)) < 0)
            extra = outcome_excerpt(turn, js_dump(turn->arena, tool), OUTCOME_EXCERPT_LIMIT);
    if (extra)
        outcome_unsafe(turn, "it offered its model %s, so it was stopped. Update consult, and %s.",
                       extra, turn->seat->agent->install);
}

void outcome_too_large(struct turn *turn)
{
    end(turn, STATUS_MALFORMED,
        arena_printf(turn->arena,
                     "%s printed more than consult will read, so it was stopped. Ask a narrower "
                     "question.",
                     turn->seat->agent->name));
}

static void explain(struct turn *turn, enum fault fault, const char *words)
{
    const struct agent *agent = turn->seat->agent;
    const char *cause = "failed", *remedy = "Run it by hand in that folder to see more";
    if (fault == FAULT_TOO_OLD) {
        cause = "is too old for what consult asks of it";
        remedy = arena_printf(turn->arena, "To update it, %s", agent->install);
    } else if (fault == FAULT_SIGNED_OUT) {
        bool on_key = turn->seat->advisor.access != ACCESS_SIGNED_IN;
        cause = on_key ? "is not signed in, or its key was refused" : "is not signed in";
        remedy = arena_printf(turn->arena, "To sign in, %s", agent->sign_in);
    } else if (fault != FAULT_OTHER) {
        cause = fault == FAULT_QUOTA ? "is out of quota" : "has reached a rate limit";
        remedy = "Wait for its limit to reset, raise the limit, or ask another panellist";
    }
    if (!turn->worked)
        turn->attempt->billing = BILLING_NONE;
    end(turn, fault == FAULT_QUOTA || fault == FAULT_BUSY ? STATUS_RATE_LIMITED : STATUS_ERROR,
        arena_printf(turn->arena, "%s %s (%s). %s.", agent->name, cause,
                     outcome_excerpt(turn, words, OUTCOME_EXCERPT_LIMIT), remedy));
}

void outcome_check_retry(struct turn *turn, const char *words, int64_t http_status)
{
    enum fault fault = fault_in(words, http_status);
    if (fault == FAULT_QUOTA || fault == FAULT_SIGNED_OUT)
        explain(turn, fault, words ? words : "it gave no reason");
    else
        turn_activity(turn, "trying again:", words);
}

/* Some colour their errors though nobody is at a terminal. */
static const char *without_colours(struct arena *arena, const char *text)
{
    struct buf plain = {0};
    while (*text) {
        size_t length = str_starts(text, "\x1b[") ? 2 + strspn(text + 2, "0123456789;") : 0;
        if (length && text[length] == 'm')
            text += length + 1;
        else
            buf_putc(&plain, *text++);
    }
    return buf_finish(&plain, arena);
}

/* Copies that start together race to set up the CLI's own database, and the losers exit. */
static bool lost_a_race(const struct turn *turn, const char *noise)
{
    return !turn->attempt->done && !turn->finished && !turn->worked &&
           str_mentions_any(noise, LIST("failed query", "database is locked"));
}

/* Warnings come first and stack traces last, so the line that matters may be anywhere. */
static const char *telling_line(struct arena *arena, const char *noise, int code)
{
    const char *last = NULL, *error = NULL;
    for (const char **line = str_split(arena, noise, '\n'); *line; line++) {
        if (fault_in(*line, 0) != FAULT_OTHER)
            return *line;
        if (str_starts(*line, "at "))
            continue;
        last = *line;
        error = !error && str_mentions(*line, "error") ? *line : error;
    }
    return error ? error : last ? last : arena_printf(arena, "it ended with code %d", code);
}

static void accept_answer(struct turn *turn)
{
    struct buf *text = &turn->attempt->text;
    const char *answer = without_keys(turn, turn->arena, buf_finish(text, turn->arena));
    buf_puts(text, prompt_unmask(turn, answer));
    const char *name = turn->seat->agent->name;
    if (turn->status == STATUS_ERROR)
        outcome_fail(turn,
                     "%s spent all that was set aside for it. Raise max_run_usd, ask a narrower "
                     "question, or sign it in.",
                     name);
    else if (turn->status == STATUS_REFUSED)
        end(turn, STATUS_REFUSED,
            arena_printf(turn->arena, "%s declined to answer. Reword the question.", name));
    else if (str_blank(answer))
        end(turn, STATUS_EMPTY,
            arena_printf(turn->arena,
                         "%s ended without an answer, perhaps because it wanted to change "
                         "something. Ask for what it can find by reading.",
                         name));
    else
        end(turn, turn->status, NULL);
}

void outcome_settle(struct turn *turn, int code, const char *noise)
{
    struct attempt *attempt = turn->attempt;
    if (turn->finished) {
        usage_record(attempt, turn->counts, true);
        attempt->has_cost = attempt->billing == BILLING_REPORTED && turn->cost_usd > 0;
        attempt->cost = attempt->has_cost ? money_from_usd(turn->cost_usd) : 0;
    }
    if (turn->finished && !turn->complaint) {
        accept_answer(turn);
        return;
    }
    noise = without_colours(turn->arena, noise);
    const char *words =
        str_blank(turn->complaint) ? telling_line(turn->arena, noise, code) : turn->complaint;
    /* One that died without a word may have had a request under way. */
    bool may_owe = !turn->finished && attempt->heard_ms && attempt->session_id;
    enum fault fault = fault_in(words, turn->http_status);
    turn->worked = turn->worked || (may_owe && fault == FAULT_OTHER);
    bool is_worth_repeating = lost_a_race(turn, noise);
    explain(turn, fault, words);
    if (is_worth_repeating) {
        attempt->advice = ADVICE_RETRY;
        attempt->retry_after_ms = -1;
    }
}
