/* Time and money. */
#include "base/str.h"
#include "web/report/parts.h"

void part_plan(struct html *html, const json_t *plan)
{
    html_section(html, "Who would be asked");
    html_table(html, "Plan", HEADINGS("Model", "Role", "Privacy", "#Calls", "#Estimate"));
    js_each (line, plan) {
        html_add(html, "<tr><th>%s</th><td>%s</td><td>%s</td>", js_str(line, "model_id"),
                 js_str(line, "role"), js_str(line, "privacy_tier"));
        html_number_cell(html, html_int(html, line, "calls"));
        html_number_cell(html, format_usd(html->arena, js_num(line, "estimated_usd", 0), true));
        html_add(html, "</tr>");
    }
    html_table_end(html);
    html_add(html, "</section>");
}

static void add_call(struct html *html, const json_t *row, double span)
{
    const char *status = js_str(row, "status");
    bool is_usual = str_eq(status, "OK");
    html_add(html, "<tr><th title=\"%s\">%s <span class=\"muted\">%s</span> ",
             js_str(row, "model_id"), js_str(row, "slug"), js_str(row, "role"));
    html_badge(html, is_usual ? NULL : status);
    html_add(html, "</th><td class=\"chart\">");
    html_bar(html, js_num(row, "from_ms", 0) / span, js_num(row, "to_ms", 0) / span, -1,
             is_usual ? "" : html_tone(status));
    html_add(html, "</td>");
    html_number_cell(html, js_at(row, "latency_ms")
                               ? format_duration(html->arena, js_int(row, "latency_ms", 0))
                               : NULL);
    html_number_cell(html, html_cost(html, row));
    html_add(html, "</tr>");
    html_add_if(html, "<tr class=\"cause\"><td class=\"hint\" colspan=\"4\">%s</td></tr>",
                js_str(row, "error"));
}

void part_timeline(struct html *html, const json_t *timeline)
{
    int64_t span = js_int(timeline, "span_ms", 0);
    html_add(html, "<section class=\"card stack timeline\"><h2>Timeline</h2>");
    html_table(html, "Timeline",
               HEADINGS("Call",
                        arena_printf(html->arena, "0 to %s", format_duration(html->arena, span)),
                        "#Time", "#Cost"));
    js_each (row, js_at(timeline, "rows"))
        add_call(html, row, (double)MAX(span, 1));
    html_table_end(html);
    if (js_int(timeline, "more", 0))
        html_add(html, "<p class=\"hint\">%s more are in <code>consult export</code>.</p>",
                 html_int(html, timeline, "more"));
    html_add(html, "</section>");
}

static void add_costs(struct html *html, const char *heading, const json_t *lines, double total)
{
    html_table(html, arena_printf(html->arena, "Costs: %s", heading),
               HEADINGS(heading, "#Calls", "#Tokens in", "#Out", "#Cost"));
    js_each (line, lines) {
        html_add(html, "<tr><th class=\"share\">%s", js_str(line, "name"));
        if (total > 0)
            html_bar(html, 0, js_num(line, "cost_usd", 0) / total, -1, "");
        html_add(html, "</th>");
        html_number_cell(html, html_int(html, line, "calls"));
        html_number_cell(html, html_int(html, line, "tokens_in"));
        html_number_cell(html, html_int(html, line, "tokens_out"));
        html_number_cell(html, html_cost(html, line));
        html_add(html, "</tr>");
    }
    html_table_end(html);
}

void part_costs(struct html *html, const json_t *costs)
{
    double total = js_num(costs, "cost_usd", 0);
    html_section(html, arena_printf(html->arena, "Cost: %s", html_cost(html, costs)));
    html_add(html, "<div class=\"halves\">");
    if (js_at(costs, "by_member"))
        add_costs(html, "Member", js_at(costs, "by_member"), total);
    else
        add_costs(html, "Model", js_at(costs, "by_model"), total);
    add_costs(html, "Role", js_at(costs, "by_role"), total);
    html_add(html, "</div>");
    if (!js_true(costs, "cost_known"))
        html_add(html, "<p class=\"hint\">A cost is not known when its model has no listed price, "
                       "or its call ended with no report of usage. The amount after ~ is what the "
                       "caps counted.</p>");
    html_add(html, "</section>");
}
