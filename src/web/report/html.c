#include "web/report/html.h"

#include <math.h>
#include <string.h>

#include "base/str.h"
#include "methods/markup.h"

enum {
    TOP_HEADING = 4 /* beneath the page's, a section's and a card's */
};

static const struct {
    const char *word, *tone, *label;
} badges[] = {
    {"done", "good", NULL},
    {"running", "busy", NULL},
    {"partial", "warn", NULL},
    {"cancelled", "warn", NULL},
    {"interrupted", "warn", NULL},
    {"failed", "bad", NULL},
    {"OK", "good", "answered"},
    {"RUNNING", "busy", "writing"},
    {"WAITING", "", "waiting"},
    {"NOT_ASKED", "", "not asked"},
    {"UNFINISHED", "warn", "unfinished"},
    {"TRUNCATED", "warn", "cut off"},
    {"EMPTY", "bad", "empty"},
    {"REFUSED", "bad", "refused"},
    {"CONTENT_FILTERED", "bad", "filtered"},
    {"RATE_LIMITED", "bad", "rate limited"},
    {"TIMEOUT", "bad", "timed out"},
    {"MALFORMED", "bad", "malformed"},
    {"ERROR", "bad", "failed"},
    {"critical", "bad", NULL},
    {"high", "bad", NULL},
    {"medium", "warn", NULL},
    {"ship", "good", NULL},
    {"discuss", "warn", NULL},
    {"changes_requested", "bad", "changes requested"},
    {"supported", "good", NULL},
    {"refuted", "bad", NULL},
    {"mixed", "warn", NULL},
    {"unanimous", "good", NULL},
    {"strong", "good", NULL},
    {"disputed", "warn", NULL},
    {"single", "bad", NULL},
    {"recommended", "good", NULL},
};

static void add_text(struct html *html, const char *text)
{
    if (text)
        markup_escape(&html->out, text, strlen(text));
}

/* Adds the markup up to its next %s, and gives what follows that, or NULL if there is none. */
static const char *add_to_gap(struct html *html, const char *markup)
{
    const char *gap = strstr(markup, "%s");
    buf_add(&html->out, markup, gap ? (size_t)(gap - markup) : strlen(markup));
    return gap ? gap + strlen("%s") : NULL;
}

void html_add(struct html *html, const char *markup, ...)
{
    va_list texts;
    va_start(texts, markup);
    while ((markup = add_to_gap(html, markup)))
        add_text(html, va_arg(texts, const char *));
    va_end(texts);
}

void html_add_if(struct html *html, const char *markup, const char *text)
{
    while (text && (markup = add_to_gap(html, markup)))
        add_text(html, text);
}

void html_markdown(struct html *html, const char *markdown)
{
    if (markdown)
        buf_puts(&html->out, markup_to_html(html->arena, markdown, TOP_HEADING));
}

void html_message(struct html *html, const char *text)
{
    for (const char *open, *close; (open = strchr(text, '`')) && (close = strchr(open + 1, '`'));
         text = close + 1)
        html_add(html, "%s<code>%s</code>", arena_strndup(html->arena, text, (size_t)(open - text)),
                 arena_strndup(html->arena, open + 1, (size_t)(close - open - 1)));
    add_text(html, text);
}

void html_section(struct html *html, const char *title)
{
    html_add(html, "<section class=\"card stack\"><h2>%s</h2>", title);
}

void html_table(struct html *html, const char *label, const char *const *headings)
{
    html_add(html,
             "<div class=\"scroll\" tabindex=\"0\" role=\"group\" aria-label=\"%s\">"
             "<table><thead><tr>",
             label);
    for (; *headings; headings++) {
        bool is_number = **headings == '#';
        html_add(html, "<th class=\"%s\">%s</th>", is_number ? "number" : "",
                 *headings + is_number);
    }
    html_add(html, "</tr></thead><tbody>");
}

void html_table_end(struct html *html)
{
    html_add(html, "</tbody></table></div>");
}

void html_number_cell(struct html *html, const char *text)
{
    html_add(html, "<td class=\"number\">%s</td>", text);
}

const char *html_tone(const char *word)
{
    for (size_t i = 0; i < COUNT(badges); i++)
        if (str_eq(badges[i].word, word))
            return badges[i].tone;
    return "";
}

void html_badge(struct html *html, const char *word)
{
    const char *label = word;
    for (size_t i = 0; i < COUNT(badges); i++)
        if (str_eq(badges[i].word, word) && badges[i].label)
            label = badges[i].label;
    if (word)
        html_add(html, "<span class=\"badge %s\">%s</span>", html_tone(word), label);
}

/* In whole thousandths, since a locale may write a decimal with a comma. */
static const char *width_of(struct html *html, double share)
{
    long thousandths = lround(fmin(fmax(share, 0), 1) * 1000);
    return arena_printf(html->arena, "%ld.%ld%%", thousandths / 10, thousandths % 10);
}

void html_bar(struct html *html, double from, double to, double mark, const char *tone)
{
    html_add(html,
             "<svg class=\"bar %s\" aria-hidden=\"true\">"
             "<rect x=\"%s\" width=\"%s\" height=\"10\" rx=\"2\"/>",
             tone, width_of(html, from), width_of(html, to - from));
    if (mark >= 0)
        html_add(html, "<line x1=\"%s\" x2=\"%s\" y1=\"-3\" y2=\"13\"/>", width_of(html, mark),
                 width_of(html, mark));
    html_add(html, "</svg>");
}

void html_run_link(struct html *html, const char *id, const char *words)
{
    if (html->is_in_app)
        html_add(html, "<a href=\"#/runs/%s\">%s</a>", id, words);
    else
        html_add(html, "<span>%s <code>%s</code></span>", words, id);
}

const char *html_int(struct html *html, const json_t *object, const char *path)
{
    return format_number(html->arena, js_int(object, path, 0));
}

const char *html_percent(struct html *html, double share)
{
    return arena_printf(html->arena, "%.0f%%", share * 100);
}

const char *html_cost(struct html *html, const json_t *object)
{
    if (!js_at(object, "cost_usd"))
        return NULL;
    const char *amount = format_cost(html->arena, object);
    if (!json_is_false(js_at(object, "cost_known")))
        return amount;
    return js_num(object, "cost_usd", 0) > 0 ? arena_printf(html->arena, "not known (%s)", amount)
                                             : "not known";
}
