/* Who said what. */
#include "web/report/parts.h"

static const struct {
    const char *key, *title;
} capsule_lists[] = {
    {"key_points", "Key points"}, {"unique_claims", "Others may miss"},
    {"caveats", "Caveats"},       {"claims", "Claims"},
    {"evidence", "Evidence"},     {"uncertainties", "Uncertainties"},
    {"sources_cited", "Sources"}, {"findings", "Findings"},
};

void part_round_title(struct html *html, const json_t *round)
{
    html_add(html, "<h2 class=\"round\" id=\"round-%s\">%s</h2>", html_int(html, round, "number"),
             js_str(round, "title"));
}

static void add_confidence(struct html *html, const json_t *capsule)
{
    double confidence = js_num(capsule, "confidence", -1);
    if (confidence < 0)
        return;
    html_add(html, "<span class=\"gauge small muted\">");
    html_bar(html, 0, confidence, -1, "");
    html_add(html, "%s sure</span>", html_percent(html, confidence));
}

static void add_item(struct html *html, const json_t *item)
{
    html_add(html, "<li>");
    html_badge(html, js_str(item, "severity"));
    html_add_if(html, " <code>%s</code>", js_str(item, "file"));
    if (js_at(item, "line_range.0"))
        html_add(html, " line %s:", html_int(html, item, "line_range.0"));
    html_add(html, " %s", js_str_or(item, "summary", json_string_value(item)));
    html_add_if(html, " <span class=\"muted\">%s</span>", js_str(item, "suggestion"));
    html_add(html, "</li>");
}

static void add_capsule(struct html *html, const json_t *capsule)
{
    html_add(html, "<div class=\"capsule\">");
    html_badge(html, js_str(capsule, "overall_verdict"));
    html_add_if(html, "<p class=\"position\">%s</p>", js_str(capsule, "position"));
    add_confidence(html, capsule);
    html_add_if(html, "<h4>Next</h4><p>%s</p>", js_str(capsule, "recommendation"));
    for (size_t i = 0; i < COUNT(capsule_lists); i++) {
        const json_t *list = js_at(capsule, capsule_lists[i].key);
        if (!json_array_size(list))
            continue;
        html_add(html, "<h4>%s</h4><ul>", capsule_lists[i].title);
        js_each (item, list)
            add_item(html, item);
        html_add(html, "</ul>");
    }
    html_add(html, "</div>");
}

static void add_answer(struct html *html, const json_t *card)
{
    const char *draft = js_str(card, "draft"), *text = js_str_or(card, "text", draft);
    if (!text && !js_str(card, "data"))
        return;
    html_add(html,
             "<details data-key=\"answer\"%s><summary>%s</summary><div class=\"prose pane%s\" "
             "tabindex=\"0\" role=\"group\" aria-label=\"The answer of %s\">",
             js_true(card, "folded") ? "" : " open",
             draft ? "Streamed so far, and not an answer" : "Full answer", draft ? " draft" : "",
             js_str(card, "slug"));
    html_markdown(html, text);
    html_add_if(html, "<pre class=\"plain\">%s</pre>", js_str(card, "data"));
    html_add(html, "</div></details>");
}

static void add_caveats(struct html *html, const json_t *card)
{
    if (js_str(card, "error")) {
        html_add(html, "<p class=\"notice small plain %s\">", html_tone(js_str(card, "status")));
        html_message(html, js_str(card, "error"));
        html_add(html, "</p>");
    }
    if (js_true(card, "trimmed"))
        html_add(html, "<p class=\"notice small warn\">Its prompt was trimmed to fit.</p>");
    html_add_if(html, "<p class=\"notice small warn\">It did not see the images. %s</p>",
                js_str(card, "images_left_out"));
}

void part_card(struct html *html, const json_t *card)
{
    html_add(html,
             "<article class=\"card stack tight answer\"><header><div class=\"row spread\">"
             "<h3>%s</h3>",
             js_str(card, "slug"));
    html_badge(html, js_str(card, "status"));
    html_add(html, "</div><p class=\"hint\">%s</p>", js_str(card, "model_id"));
    html_add_if(html, "<p class=\"hint\">As: %s</p>", js_str(card, "stance"));
    html_add(html, "</header>");
    add_caveats(html, card);
    if (js_at(card, "capsule"))
        add_capsule(html, js_at(card, "capsule"));
    add_answer(html, card);
    if (js_at(card, "latency_ms"))
        html_add(html, "<footer class=\"hint\">%s · %s tokens in, %s out · cost %s</footer>",
                 format_duration(html->arena, js_int(card, "latency_ms", 0)),
                 html_int(html, card, "tokens_in"), html_int(html, card, "tokens_out"),
                 html_cost(html, card));
    html_add(html, "</article>");
}

void part_positions(struct html *html, const json_t *positions)
{
    html_section(html, "Positions");
    html_table(html, "Positions", HEADINGS("Member", "Position", "Confidence"));
    js_each (row, positions) {
        html_add(html, "<tr><th>%s</th><td class=\"words\">%s</td><td>", js_str(row, "slug"),
                 js_str(row, "position"));
        add_confidence(html, row);
        html_add(html, "</td></tr>");
    }
    html_table_end(html);
    html_add(html, "</section>");
}

void part_seating(struct html *html, const json_t *seating)
{
    html_add(html, "<details class=\"card\"><summary>This panel was blinded. Show who was "
                   "who.</summary>");
    html_table(html, "Who was who", HEADINGS("Member", "Model"));
    js_each (seat, seating)
        html_add(html, "<tr><th>%s</th><td>%s</td></tr>", js_str(seat, "slug"),
                 js_str(seat, "model_id"));
    html_table_end(html);
    html_add(html, "</details>");
}

void part_replies(struct html *html, const json_t *replies)
{
    html_add(html, "<details class=\"card replies\"><summary>The other replies, as they were "
                   "written</summary>");
    js_each (reply, replies)
        html_add(html,
                 "<details><summary>%s <span class=\"muted\">%s</span></summary>"
                 "<pre class=\"plain\">%s</pre></details>",
                 js_str(reply, "slug"), js_str(reply, "role"), js_str(reply, "text"));
    html_add(html, "</details>");
}
