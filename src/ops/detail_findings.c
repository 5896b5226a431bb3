/* What each method made of its answers. */
#include <string.h>

#include "base/str.h"
#include "ops/detail.h"

/* Delphi's document ends with lists that the page draws for itself, in the format asked for. */
static const char *without_lists(struct arena *arena, const json_t *outcome, const char *text)
{
    const char *format = js_str(outcome, "format"), *last = NULL;
    const char *heading = str_eq(format, "html")   ? "\n\n<h2>Claims</h2>"
                          : str_eq(format, "text") ? "\n\nClaims\n\n1. "
                                                   : "\n\n## Claims\n\n1. **";
    bool has_lists = js_at(outcome, "claims.0") && !str_eq(format, "json");
    for (const char *at = text; has_lists && (at = strstr(at, heading)); at++)
        last = at;
    return last ? arena_strndup(arena, text, (size_t)(last - text)) : text;
}

/* No stored HTML is trusted. Its words, whose entities are Markdown too, are rendered afresh. */
static const char *without_tags(struct arena *arena, const char *html)
{
    struct buf text = {0};
    for (bool is_tag = false; *html; html++) {
        if (str_starts(html, "<li"))
            buf_puts(&text, "- ");
        if (str_starts(html, "</p>") || str_starts(html, "</h") || str_starts(html, "</ul>"))
            buf_putc(&text, '\n');
        is_tag = is_tag || *html == '<';
        if (!is_tag)
            buf_putc(&text, *html);
        is_tag = is_tag && *html != '>';
    }
    return buf_finish(&text, arena);
}

const char *detail_synthesis(struct arena *arena, const json_t *outcome)
{
    const char *text = js_str(outcome, "synthesis");
    if (!text)
        return NULL;
    text = without_lists(arena, outcome, text);
    if (str_eq(js_str(outcome, "format"), "html"))
        text = without_tags(arena, text);
    const char *gap = strstr(text, "\n\n"), *notice = js_str(outcome, "notice");
    if (!gap)
        return text;
    const char *lead = arena_strndup(arena, text, (size_t)(gap - text));
    lead = str_trim(arena, notice ? str_replace(arena, lead, notice, "") : lead);
    return !*lead || str_mentions(js_str(outcome, "partial_reason"), lead) ? gap + 2 : text;
}

static const char *conclusion(const struct detail *detail)
{
    const json_t *outcome = detail->outcome;
    if (js_str(outcome, "final_synthesis")) {
        const json_t *steps = js_at(detail->out, "steps");
        return js_str(json_array_get(steps, json_array_size(steps) - 1), "synthesis");
    }
    /* Several outputs of a workflow are better read side by side, on their cards. */
    if (json_array_size(js_at(outcome, "outputs")) == 1)
        return js_str(outcome, "outputs.0.text");
    return detail_synthesis(detail->arena, outcome);
}

static const char *headline(const struct detail *detail)
{
    const json_t *outcome = detail->outcome, *replies = js_at(outcome, "replies");
    size_t working = 0;
    js_each (reply, replies)
        working += !js_str(reply, "error");
    if (replies)
        return arena_printf(detail->arena, "%zu of %zu can be reached.", working,
                            json_array_size(replies));
    if (js_at(outcome, "votes"))
        return js_str(outcome, "answer");
    return js_str_or(outcome, "recommendation", js_str(outcome, "summary"));
}

/* The page has a heading of the same name. */
static const char *without_heading(const char *text)
{
    static const char heading[] = "## Verdict\n";
    return str_starts(text, heading) ? text + strlen(heading) : text;
}

static void add_verdict(struct detail *detail)
{
    json_t *verdict = js_set(detail->out, "verdict", json_object());
    if (js_at(detail->outcome, "plan"))
        return;
    js_set_optional(verdict, "headline", headline(detail));
    js_set_optional(verdict, "text", without_heading(conclusion(detail)));
    js_set_optional(verdict, "ruling", js_str(detail->outcome, "verdict"));
    js_set_optional(verdict, "by", js_str(detail->outcome, "synthesiser"));

    const json_t *last = json_array_get(detail->calls, json_array_size(detail->calls) - 1);
    if (str_eq(js_str(last, "role"), "synthesis") && detail->record.state == RUN_RUNNING &&
        !js_at(detail->out, "steps.0")) {
        js_set_str(verdict, "text",
                   without_heading(js_str_or(last, "text", js_str_or(last, "draft", ""))));
        js_set_str(verdict, "by", js_str(last, "slug"));
        js_set_bool(verdict, "is_draft", true);
    }
}

/* A plan has a line for every call, which for an evaluation is thousands. */
static void add_plan(struct detail *detail)
{
    json_t *plan = js_set(detail->out, "plan", json_array());
    json_t *lines = js_own(detail->arena, json_object());
    js_each (call, js_at(detail->outcome, "plan")) {
        const char *key = arena_printf(detail->arena, "%s %s", js_str_or(call, "role", ""),
                                       js_str_or(call, "model_id", ""));
        json_t *line = json_object_get(lines, key);
        if (!line) {
            line = js_push(plan, detail_pick(call, KEYS("role", "model_id", "privacy_tier")));
            json_object_set(lines, key, line);
        }
        js_set_int(line, "calls", js_int(line, "calls", 0) + 1);
        js_set_num(line, "estimated_usd",
                   js_num(line, "estimated_usd", 0) + js_num(call, "estimated_usd", 0));
    }
}

static json_t *new_stance(const json_t *claim, const char *slug)
{
    const char *abstained = json_string_value(json_object_get(js_at(claim, "abstained"), slug));
    js_each (entry, js_at(claim, "dissent"))
        if (str_eq(js_str(entry, "member"), slug))
            return json_incref(entry);
    return json_pack("{ssss}", "member", slug, "stance", abstained ? abstained : "agree");
}

/* Whoever neither dissents nor abstains agrees, provided that this gives the stored count. */
static json_t *new_stances(const struct detail *detail, const json_t *claim)
{
    json_t *stances = json_array();
    int64_t support = 0;
    js_each (member, detail->panel) {
        const json_t *stance = js_push(stances, new_stance(claim, js_str_or(member, "slug", "")));
        support += str_eq(js_str(stance, "stance"), "agree");
    }
    js_each (stance, support != js_int(claim, "support", 0) ? stances : NULL)
        if (str_eq(js_str(stance, "stance"), "agree"))
            js_set_str(stance, "stance", "unknown");
    return stances;
}

static void add_delphi(struct detail *detail)
{
    json_t *claims = js_set(detail->out, "claims", json_array());
    js_each (claim, js_at(detail->outcome, "claims"))
        js_set(js_push(claims, json_copy(claim)), "stances", new_stances(detail, claim));
    if (js_at(detail->outcome, "rounds.1"))
        js_copy(js_set(detail->out, "agreement",
                       detail_pick(detail->outcome, KEYS("rounds", "control", "control_drift"))),
                detail->inputs, "threshold");
    js_copy(detail->out, detail->outcome, "sources");
}

/* The findings are worst first, so the files come in the order of their worst. */
static void add_review(struct detail *detail)
{
    json_t *review =
        js_set(detail->out, "review", detail_pick(detail->outcome, KEYS("skipped", "redactions")));
    json_t *files = js_set(review, "files", json_array());
    json_t *by_name = js_own(detail->arena, json_object());
    js_each (finding, js_at(detail->outcome, "findings")) {
        const char *name = js_str_or(finding, "file", "");
        json_t *file = json_object_get(by_name, name);
        if (!file) {
            file = js_push(files, json_pack("{sss[]}", "file", name, "findings"));
            json_object_set(by_name, name, file);
        }
        json_array_append(js_at(file, "findings"), finding);
    }
}

static void add_evaluation(struct detail *detail)
{
    const json_t *outcome = detail->outcome;
    json_t *evaluation = js_set(detail->out, "evaluation", detail_pick(outcome, KEYS("scored")));
    json_t *rows = js_set(evaluation, "rows", json_deep_copy(js_at(outcome, "models")));
    js_each (panel, js_at(outcome, "panels"))
        js_push(rows, json_copy(panel));
    js_each (row, rows)
        if (json_equal(js_at(row, "members"), js_at(outcome, "recommended")))
            js_set_str(row, "mark",
                       js_true(outcome, "conclusive") ? "recommended" : "choice so far");
        else if (json_equal(js_at(row, "members"), js_at(outcome, "best")))
            js_set_str(row, "mark", "best");
}

void detail_add_findings(struct detail *detail)
{
    const json_t *outcome = detail->outcome;
    add_verdict(detail);
    add_plan(detail);
    js_copy(detail->out, outcome, "peer_ranking");
    js_copy(detail->out, outcome, "votes");
    if (js_at(outcome, "claims"))
        add_delphi(detail);
    if (js_at(outcome, "verdicts.0"))
        js_copy(js_set(detail->out, "scores", detail_pick(outcome, KEYS("verdicts"))),
                detail->inputs, "threshold");
    if (js_at(outcome, "findings.0") || js_at(outcome, "skipped.0") ||
        js_at(outcome, "redactions.0"))
        add_review(detail);
    if (js_at(outcome, "models.0"))
        add_evaluation(detail);
}
