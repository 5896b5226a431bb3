/* The top of the page: what was asked, what fell short, and the verdict. */
#include "web/report/parts.h"

static void add_fact(struct html *html, const char *name, const char *value)
{
    if (value)
        html_add(html, "<div><dt>%s</dt><dd>%s</dd></div>", name, value);
}

void part_header(struct html *html, const json_t *run)
{
    const char *title = js_str_or(run, "title", "");
    html_add(html, "<header class=\"stack tight\"><div class=\"row small muted\">");
    html_badge(html, js_str(run, "standing"));
    html_add(html, "<strong>%s</strong><span>%s</span><code>%s</code>", js_str(run, "tool"),
             js_str(run, "began"), js_str(run, "run_id"));
    if (js_str(run, "parent_id"))
        html_run_link(html, js_str(run, "parent_id"), "A step of a sequence");
    if (js_str(run, "source_run_id"))
        html_run_link(html, js_str(run, "source_run_id"), "From the answers of another run");
    html_add(html, "</div><h1>%s</h1><dl class=\"facts\">", *title ? title : "(text removed)");
    add_fact(html, "Cost", html_cost(html, run));
    add_fact(html, "Cap", format_usd(html->arena, js_num(run, "max_run_usd", 0), true));
    add_fact(html, "Time", format_duration(html->arena, js_int(run, "wall_ms", 0)));
    add_fact(html, "Calls", html_int(html, run, "calls"));
    add_fact(html, "Workflow", js_str(run, "workflow"));
    add_fact(html, "Mode", js_str(run, "mode"));
    if (js_at(run, "source"))
        add_fact(html, "From a fork of",
                 arena_printf(html->arena, "%s session %.8s", js_str_or(run, "source.agent", ""),
                              js_str_or(run, "source.session_id", "")));
    add_fact(html, "Folder", js_str(run, "source.cwd"));
    html_add(html, "</dl></header>");
}

void part_alerts(struct html *html, const json_t *alerts)
{
    html_add(html, "<div class=\"stack tight\">");
    js_each (alert, alerts) {
        html_add(html, "<p class=\"notice plain %s\">", js_str(alert, "tone"));
        html_message(html, js_str_or(alert, "text", ""));
        html_add(html, "</p>");
    }
    html_add(html, "</div>");
}

static void add_prompt(struct html *html, const char *prompt)
{
    html_add(html, "<div class=\"prose prompt pane\" tabindex=\"0\" role=\"group\" "
                   "aria-label=\"Prompt\">");
    html_markdown(html, prompt);
    html_add(html, "</div>");
}

static void add_material(struct html *html, const json_t *question)
{
    js_each (attachment, js_at(question, "attachments")) {
        int64_t redacted = (int64_t)json_array_size(js_at(attachment, "redacted"));
        html_add(html, "<li><code>%s</code> %s", js_str(attachment, "label"),
                 format_bytes(html->arena, js_int(attachment, "bytes", 0)));
        if (redacted)
            html_add(html, ", %s redacted", format_count(html->arena, redacted, "secret"));
        html_add(html, "</li>");
    }
    js_each (passage, js_at(question, "passages")) {
        const char *unit = js_int(passage, "page", 0) ? "page" : "line";
        html_add(html, "<li>from <code>%s</code>", js_str(passage, "title"));
        if (js_int(passage, unit, 0))
            html_add(html, " %s %s", unit, html_int(html, passage, unit));
        html_add(html, "</li>");
    }
}

void part_question(struct html *html, const json_t *question)
{
    html_section(html, js_str(question, "prompt") ? "Prompt" : "Sent with the prompt");
    if (js_str(question, "prompt"))
        add_prompt(html, js_str(question, "prompt"));
    html_add_if(html, "<p class=\"plain\">Focus: %s</p>", js_str(question, "focus"));
    html_add(html, "<ul class=\"row material small muted\">");
    add_material(html, question);
    html_add(html, "</ul></section>");
}

void part_verdict(struct html *html, const json_t *verdict)
{
    html_add(html, "<section class=\"card stack verdict\"><div class=\"row\"><h2>Verdict</h2>");
    html_badge(html, js_true(verdict, "is_draft") ? "RUNNING" : js_str(verdict, "ruling"));
    html_add_if(html, "<span class=\"small muted\">written by %s</span>", js_str(verdict, "by"));
    html_add(html, "</div>");
    html_add_if(html, "<p class=\"headline plain\">%s</p>", js_str(verdict, "headline"));
    html_add(html, "<div class=\"prose\">");
    html_markdown(html, js_str(verdict, "text"));
    html_add(html, "</div>");
    if (js_true(verdict, "is_draft"))
        html_add(html, "<p class=\"hint\">Its writer sees labels for the members. Their names are "
                       "put back when it ends.</p>");
    html_add(html, "</section>");
}

void part_steps(struct html *html, const json_t *steps)
{
    html_section(html, "Steps");
    js_each (step, steps) {
        const char *number = html_int(html, step, "step"), *id = js_str(step, "run_id");
        html_add(html, "<div class=\"stack tight entry\"><div class=\"row small\"><h3>Step %s</h3>",
                 number);
        html_badge(html, js_str(step, "standing"));
        if (id && !html->is_in_app && js_str(step, "prompt"))
            html_add(html, "<a href=\"#round-%s\">Its answers</a>", number);
        if (id)
            html_run_link(html, id, "Its own run");
        html_add(html, "</div>");
        html_add_if(html, "<p class=\"asked plain\">%s</p>", js_str(step, "prompt"));
        html_add(html, "<div class=\"prose\">");
        html_markdown(html, js_str(step, "synthesis"));
        html_add(html, "</div></div>");
    }
    html_add(html, "</section>");
}

static void add_turn(struct html *html, const json_t *turn)
{
    bool is_this_run = js_true(turn, "is_this_run");
    const char *status = js_str(turn, "status");
    if (js_str(turn, "prompt")) {
        html_add(html, "<div class=\"said\">");
        add_prompt(html, js_str(turn, "prompt"));
        html_add(html, "</div>");
    }
    html_add(html, "<article class=\"card stack tight%s\"><div class=\"row small muted\">",
             is_this_run ? " current" : "");
    html_add_if(html, "<h3>%s</h3>", js_str(turn, "model_id"));
    html_badge(html, status);
    if (is_this_run)
        html_add(html, "<span>This run</span>");
    else if (js_str(turn, "run_id"))
        html_run_link(html, js_str(turn, "run_id"), "Its own run");
    html_add(html, "</div><div class=\"prose\">");
    html_markdown(html, js_str(turn, "answer"));
    if (!js_str(turn, "answer") && !status)
        html_add(html, "<p class=\"muted\">%s</p>",
                 js_int(turn, "pruned", 0) ? "Its text was removed." : "There is no answer.");
    html_add(html, "</div></article>");
}

void part_turns(struct html *html, const json_t *turns)
{
    html_add(html, "<section class=\"stack turns\"><h2>Conversation</h2>");
    js_each (turn, turns)
        add_turn(html, turn);
    html_add(html, "</section>");
}
