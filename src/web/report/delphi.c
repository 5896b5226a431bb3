/* Where a Delphi panel split, and how it moved. */
#include <string.h>

#include "base/str.h"
#include "methods/markup.h"
#include "web/report/parts.h"

struct look {
    const char *stance, *sign, *words, *tone;
};

static struct look look_of(const json_t *entry)
{
    static const struct look looks[] = {
        {"agree", "✓", "agrees", "good"},  {"disagree", "✗", "disagrees", "bad"},
        {"partly", "◐", "partly", "warn"}, {"unsure", "?", "unsure", ""},
        {"none", "–", "no stance", ""},
    };
    for (size_t i = 0; i < COUNT(looks); i++)
        if (str_eq(looks[i].stance, js_str(entry, "stance")))
            return looks[i];
    return (struct look){NULL, "–", "not recorded", ""};
}

static void add_claim(struct html *html, size_t number, const json_t *claim)
{
    html_add(html, "<tr><th class=\"claim\" scope=\"row\"><p>%s. %s</p><p class=\"hint\">",
             format_number(html->arena, (int64_t)number), js_str(claim, "text"));
    html_badge(html, js_str(claim, "strength"));
    html_add(html, " %s of %s agree%s</p></th>", html_int(html, claim, "support"),
             html_int(html, claim, "of"), js_true(claim, "flagged") ? ", so check it" : "");
    js_each (entry, js_at(claim, "stances")) {
        struct look look = look_of(entry);
        html_add(html, "<td class=\"stance %s\"><b aria-hidden=\"true\">%s</b>%s</td>", look.tone,
                 look.sign, look.words);
    }
    html_add(html, "</tr>");
}

void part_claims(struct html *html, const json_t *claims)
{
    const json_t *members = js_at(claims, "0.stances");
    const char **headings = arena_array(html->arena, json_array_size(members) + 2, sizeof(char *));
    headings[0] = "Claim";
    js_each (entry, members)
        headings[entry_index + 1] = js_str(entry, "member");
    html_add(html, "<section class=\"card stack claims\"><h2>Claims</h2>");
    html_table(html, "Each member's stance on each claim", headings);
    js_each (claim, claims)
        add_claim(html, claim_index + 1, claim);
    html_table_end(html);

    html_add(html, "<ul class=\"remarks\">");
    js_each (claim, claims)
        js_each (entry, js_at(claim, "dissent"))
            html_add(html, "<li><strong>%s</strong> %s claim %s: %s</li>", js_str(entry, "member"),
                     str_eq(js_str(entry, "stance"), "partly") ? "partly accepts" : "rejects",
                     format_number(html->arena, (int64_t)claim_index + 1),
                     js_str_or(entry, "reason", "no reason was given."));
    html_add(html, "</ul></section>");
}

static void add_change(struct html *html, const json_t *change)
{
    html_add(html, "<li><strong>%s</strong> ", js_str(change, "member"));
    if (js_at(change, "claim"))
        html_add(html, "went from %s to %s on claim %s", js_str(change, "from"),
                 js_str(change, "to"), html_int(html, change, "claim"));
    else
        html_add(html, "changed position");
    html_add(html, ": %s</li>",
             js_str_or(change, "reason", "no new reason was given, so it was not counted."));
}

static void add_round(struct html *html, const json_t *round, double threshold)
{
    double agreement = js_num(round, "agreement", -1);
    html_add(html, "<div class=\"stack tight entry\"><div class=\"measure\"><h3>Round %s</h3>",
             html_int(html, round, "round"));
    if (agreement < 0) {
        html_add(html, "<span class=\"muted\">Answered blind, with nothing to count yet.</span>");
    } else {
        html_bar(html, 0, agreement, threshold, agreement >= threshold ? "good" : "");
        html_add(html, "<strong class=\"number\">%s</strong>", html_percent(html, agreement));
    }
    html_add(html, "</div><ul class=\"remarks\">");
    js_each (change, js_at(round, "changes"))
        add_change(html, change);
    html_add(html, "</ul><details><summary>Positions</summary><ul class=\"remarks\">");
    const char *slug;
    json_t *position;
    json_object_foreach (js_at(round, "positions"), slug, position)
        html_add(html, "<li><strong>%s</strong>: %s</li>", slug,
                 json_is_string(position) ? json_string_value(position) : "none was given.");
    html_add(html, "</ul></details></div>");
}

void part_agreement(struct html *html, const json_t *agreement)
{
    double threshold = js_num(agreement, "threshold", 1);
    html_section(html, "Agreement by round");
    js_each (round, js_at(agreement, "rounds"))
        add_round(html, round, threshold);
    html_add(html, "<p class=\"hint\">The tick is the threshold, %s.",
             html_percent(html, threshold));
    if (js_str(agreement, "control"))
        html_add(html, " Alone, %s missed or contradicted %s of the claims that most now hold.",
                 js_str(agreement, "control"),
                 html_percent(html, js_num(agreement, "control_drift", 0)));
    html_add(html, "</p></section>");
}

void part_sources(struct html *html, const json_t *sources)
{
    html_section(html, "Sources");
    html_add(html, "<ul class=\"remarks\">");
    js_each (source, sources) {
        const char *url = js_str_or(source, "url", ""), *title = js_str_or(source, "title", url);
        if (markup_is_web_address(url, strlen(url)))
            html_add(html,
                     "<li><a rel=\"nofollow noreferrer\" target=\"_blank\" href=\"%s\">%s</a>", url,
                     title);
        else
            html_add(html, "<li>%s", title);
        html_add(html, " <span class=\"muted\">cited by %s</span></li>",
                 format_names(html->arena, js_at(source, "cited_by")));
    }
    html_add(html, "</ul></section>");
}
