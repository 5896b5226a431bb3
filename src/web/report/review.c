/* A review's findings, by file. */
#include "web/report/parts.h"

static void add_finding(struct html *html, const json_t *finding)
{
    html_add(html, "<div class=\"stack tight finding %s\"><div class=\"row small muted\">",
             html_tone(js_str(finding, "severity")));
    html_badge(html, js_str(finding, "severity"));
    if (js_int(finding, "line", 0))
        html_add(html, "<strong>Line %s</strong>", html_int(html, finding, "line"));
    html_add(html, "<span>Found by %s</span></div><p class=\"plain\">%s</p>",
             format_names(html->arena, js_at(finding, "found_by")), js_str(finding, "problem"));
    html_add_if(html, "<pre tabindex=\"0\">%s</pre>", js_str(finding, "code"));
    html_add_if(html, "<p class=\"plain\"><strong>Fix:</strong> %s</p>", js_str(finding, "fix"));
    js_each (other, js_at(finding, "also"))
        html_add(html, "<p class=\"small muted\"><strong>%s</strong> (%s): %s</p>",
                 js_str(other, "agent"), js_str(other, "severity"), js_str(other, "problem"));
    html_add_if(html, "<p class=\"notice small warn\">Not grounded: %s.</p>",
                js_str(finding, "doubt"));
    html_add(html, "</div>");
}

void part_review(struct html *html, const json_t *review)
{
    html_section(html, "Findings by file");
    js_each (file, js_at(review, "files")) {
        const char *name = js_str_or(file, "file", "");
        html_add(html, "<div class=\"stack entry\"><h3><code>%s</code></h3>",
                 *name ? name : "(no file)");
        js_each (finding, js_at(file, "findings"))
            add_finding(html, finding);
        html_add(html, "</div>");
    }
    html_add(html, "<ul class=\"remarks muted\">");
    js_each (file, js_at(review, "skipped"))
        html_add(html, "<li>Skipped <code>%s</code>: %s</li>", js_str(file, "file"),
                 js_str(file, "reason"));
    js_each (secret, js_at(review, "redactions"))
        html_add(html, "<li>Redacted from <code>%s</code>, line %s: %s</li>",
                 js_str(secret, "file"), html_int(html, secret, "line"), js_str(secret, "kind"));
    html_add(html, "</ul></section>");
}
