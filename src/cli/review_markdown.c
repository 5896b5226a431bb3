/* A review as Markdown, for a pull request's comment. */
#include "cli/review.h"

#include <string.h>

#include "base/format.h"
#include "base/str.h"

/* On one line, where it can start no block, and with no span, tag or link left working. */
static const char *escaped(struct arena *arena, const char *text)
{
    text = str_excerpt(arena, text, SIZE_MAX / 2);
    struct buf out = {0};
    for (const char *at = text; *at; at++) {
        bool makes_link = str_starts(at, "://") || (at - text >= 3 && str_starts(at - 3, "www."));
        if (makes_link || strchr("\\`*_[]<>&|~#$", *at))
            buf_putc(&out, '\\');
        buf_putc(&out, *at);
    }
    return buf_finish(&out, arena);
}

/* The fence outnumbers any line's backticks, since the console may drop what parts them. */
static void add_fenced(struct arena *arena, struct buf *out, const char *text)
{
    size_t longest = 2, in_line = 0;
    for (const char *at = text; *at; at++) {
        in_line = *at == '\n' ? 0 : in_line + (*at == '`');
        longest = MAX(longest, in_line);
    }
    char *fence = memset(arena_alloc(arena, longest + 2), '`', longest + 1);
    buf_printf(out, "\n%s\n%s\n%s\n", fence, text, fence);
}

static void add_finding(struct arena *arena, struct buf *out, const json_t *finding)
{
    buf_printf(out, "\n### %s: %s\n", js_str_or(finding, "severity", ""),
               escaped(arena, review_place(arena, finding)));
    if (js_str(finding, "code"))
        add_fenced(arena, out, js_str(finding, "code"));
    buf_printf(out, "\n- **Problem:** %s\n", escaped(arena, js_str_or(finding, "problem", "")));
    js_each (other, js_at(finding, "also"))
        buf_printf(out, "  - From %s: %s\n", escaped(arena, js_str_or(other, "agent", "")),
                   escaped(arena, js_str_or(other, "problem", "")));
    if (js_str(finding, "fix"))
        buf_printf(out, "- **Fix:** %s\n", escaped(arena, js_str(finding, "fix")));
    buf_printf(out, "- **Found by:** %s\n",
               escaped(arena, format_names(arena, js_at(finding, "found_by"))));
    if (js_str(finding, "doubt"))
        buf_printf(out, "- **Not grounded:** %s.\n", js_str(finding, "doubt"));
}

void render_review_markdown(struct cli *cli, const json_t *result)
{
    struct arena *arena = cli->arena;
    struct buf out = {0};
    buf_puts(&out, "## Review\n");
    if (js_str(result, "partial_reason"))
        buf_printf(&out, "\n**%s**\n", escaped(arena, js_str(result, "partial_reason")));
    buf_printf(&out, "\n%s\n", escaped(arena, js_str_or(result, "summary", "")));
    js_each (finding, js_at(result, "findings"))
        add_finding(arena, &out, finding);
    js_each (reviewer, js_at(result, "results")) {
        if (!js_str(reviewer, "reply"))
            continue;
        buf_printf(&out, "\n### What %s wrote\n", escaped(arena, js_str_or(reviewer, "agent", "")));
        add_fenced(arena, &out, js_str(reviewer, "reply"));
    }
    json_t *remarks = review_remarks(arena, result);
    buf_puts(&out, json_array_size(remarks) ? "\n### Notes\n\n" : "");
    js_each (remark, remarks)
        buf_printf(&out, "- %s\n", escaped(arena, json_string_value(remark)));
    console_print(&cli->out, buf_finish(&out, arena));
}
