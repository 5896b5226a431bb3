/* Methods that end in numbers: refine, peer ranking, vote and eval. */
#include "web/report/parts.h"

static void add_bar_cell(struct html *html, double from, double to, double mark, const char *tone)
{
    html_add(html, "<td class=\"chart\">");
    html_bar(html, from, to, mark, tone);
    html_add(html, "</td>");
}

static void add_score(struct html *html, const json_t *verdict, double threshold)
{
    double score = js_num(verdict, "score", -1);
    html_add(html, "<div class=\"stack tight entry\"><div class=\"measure\"><h3>Round %s</h3>",
             html_int(html, verdict, "round"));
    if (score < 0) {
        html_add(html, "<span class=\"error\">No score. %s</span>", js_str(verdict, "error"));
    } else {
        html_bar(html, 0, score, threshold, score >= threshold ? "good" : "");
        html_add(html, "<strong class=\"number\">%s</strong>",
                 arena_printf(html->arena, "%g", score));
    }
    html_add(html, "</div><dl class=\"facts small\">");
    const char *name;
    json_t *value;
    json_object_foreach (js_at(verdict, "scores"), name, value)
        html_add(html, "<div><dt>%s</dt><dd>%s</dd></div>", name,
                 arena_printf(html->arena, "%.2f", json_number_value(value)));
    html_add(html, "</dl>");
    if (*js_str_or(verdict, "reasoning", ""))
        html_add(html, "<p><strong>%s</strong>: %s</p>", js_str(verdict, "arbiter"),
                 js_str(verdict, "reasoning"));
    html_add(html, "<ul class=\"remarks\">");
    js_each (gap, js_at(verdict, "gaps"))
        html_add(html, "<li>Gap: %s</li>", json_string_value(gap));
    html_add(html, "</ul></div>");
}

void part_scores(struct html *html, const json_t *scores)
{
    double threshold = js_num(scores, "threshold", 1);
    html_section(html, "Scores by round");
    js_each (verdict, js_at(scores, "verdicts"))
        add_score(html, verdict, threshold);
    html_add(html, "<p class=\"hint\">The tick is the threshold, %s.</p></section>",
             arena_printf(html->arena, "%g", threshold));
}

void part_ranking(struct html *html, const json_t *ranking)
{
    html_section(html, "Peer ranking");
    html_table(html, "Peer ranking",
               HEADINGS("Member", "Share of the points it could get", "#Share", "#Ballots"));
    js_each (row, ranking) {
        html_add(html, "<tr><th>%s. %s</th>", html_int(html, row, "rank"), js_str(row, "slug"));
        add_bar_cell(html, 0, js_num(row, "score", 0), -1, "");
        html_number_cell(html, html_percent(html, js_num(row, "score", 0)));
        html_number_cell(html, html_int(html, row, "ballots"));
        html_add(html, "</tr>");
    }
    html_table_end(html);
    html_add(html, "<p class=\"hint\">Each member ranked the others' answers without their "
                   "names.</p></section>");
}

void part_votes(struct html *html, const json_t *votes)
{
    double total = 0;
    js_each (vote, votes)
        total += js_num(vote, "count", 0);
    html_section(html, "Votes");
    html_table(html, "Votes", HEADINGS("Answer", "Share", "#Votes", "From"));
    js_each (vote, votes) {
        html_add(html, "<tr><td class=\"plain\"><strong>%s</strong></td>", js_str(vote, "answer"));
        add_bar_cell(html, 0, js_num(vote, "count", 0) / total, -1, vote_index ? "" : "good");
        html_number_cell(html, html_int(html, vote, "count"));
        html_add(html, "<td>%s</td></tr>", format_names(html->arena, js_at(vote, "members")));
    }
    html_table_end(html);
    html_add(html, "</section>");
}

void part_evaluation(struct html *html, const json_t *evaluation)
{
    struct arena *arena = html->arena;
    html_section(html, "Scores");
    html_table(html, "Scores",
               HEADINGS("Panel", "#Right", "95% range", "#Blank", "#Calls", "#Time", "#Cost"));
    js_each (row, js_at(evaluation, "rows")) {
        double low = js_num(row, "interval.0", 0), high = js_num(row, "interval.1", 0);
        html_add(html, "<tr><td class=\"words\">%s%s ", js_at(row, "members.1") ? "Vote: " : "",
                 format_names(arena, js_at(row, "members")));
        html_badge(html, js_str(row, "mark"));
        html_add(html, "</td>");
        html_number_cell(html, arena_printf(arena, "%.1f%%", 100 * js_num(row, "accuracy", 0)));
        html_add(html, "<td class=\"chart\"><span class=\"gauge small muted\">");
        html_bar(html, low, high, js_num(row, "accuracy", 0), html_tone(js_str(row, "mark")));
        html_add(html, "<span>%s–%s</span></span></td>", html_percent(html, low),
                 html_percent(html, high));
        html_number_cell(html, html_int(html, row, "unanswered"));
        html_number_cell(html, arena_printf(arena, "%.2f", js_num(row, "calls_per_question", 0)));
        html_number_cell(html, format_duration(arena, js_int(row, "ms_per_question", 0)));
        html_number_cell(html, html_cost(html, row));
        html_add(html, "</tr>");
    }
    html_table_end(html);
    html_add(html,
             "<p class=\"hint\">Calls and time are for one question, and cost for all %s.</p>"
             "</section>",
             html_int(html, evaluation, "scored"));
}
