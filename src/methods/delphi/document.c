#include "methods/delphi/document.h"

#include <string.h>

#include "base/str.h"
#include "methods/markup.h"

const char *const document_formats[] = {"markdown", "json", "html", "text", NULL};

/* A model's line goes into a list as text: it cannot start a link, a tag or emphasis. */
static void add_literal(struct buf *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("\\`*[]<", *text))
            buf_putc(out, '\\');
        buf_putc(out, *text);
    }
}

static void add_claim(struct buf *out, size_t number, const json_t *claim)
{
    long long support = js_int(claim, "support", 0);
    buf_printf(out, "%zu. **%s, %lld of %lld:** ", number, js_str(claim, "strength"), support,
               (long long)js_int(claim, "of", 0));
    add_literal(out, js_str(claim, "text"));
    if (js_true(claim, "flagged"))
        buf_puts(out, support ? " *(Flagged: one member alone holds this, so check it.)*"
                              : " *(Flagged: no member holds this.)*");
    js_each (entry, js_at(claim, "dissent")) {
        buf_printf(out, "\n   - %s %s: ", js_str(entry, "member"),
                   str_eq(js_str(entry, "stance"), "partly") ? "agrees only in part" : "disagrees");
        add_literal(out, js_str_or(entry, "reason", "no reason was given."));
    }
    buf_putc(out, '\n');
}

static const char *claims_section(struct arena *arena, const json_t *outcome)
{
    struct buf out = {0};
    buf_puts(&out, "## Claims\n\n");
    js_each (claim, js_at(outcome, "claims"))
        add_claim(&out, claim_index + 1, claim);
    if (js_str(outcome, "control"))
        buf_printf(&out,
                   "\nControl drift: alone, %s missed or contradicted %.0f%% of the claims that "
                   "most members now hold.\n",
                   js_str(outcome, "control"), js_num(outcome, "control_drift", 0) * 100);
    return buf_finish(&out, arena);
}

static const char *sources_section(struct arena *arena, const json_t *outcome)
{
    struct buf out = {0};
    buf_puts(&out, "## Sources\n\n");
    js_each (source, js_at(outcome, "sources")) {
        const char *url = js_str(source, "url");
        bool is_link = markup_is_web_address(url, strlen(url)) && !strpbrk(url, " <>\t\r\n");
        buf_puts(&out, "- ");
        add_literal(&out, js_str_or(source, "title", "Untitled"));
        if (is_link)
            buf_printf(&out, " <%s>", url);
        buf_putc(&out, '\n');
    }
    return buf_finish(&out, arena);
}

/* Each is converted alone, so that a code fence left open in one cannot swallow the next. */
static void add_section(struct arena *arena, struct buf *out, const char *format,
                        const char *markdown)
{
    const char *text = str_eq(format, "html")   ? markup_to_html(arena, markdown, 1)
                       : str_eq(format, "text") ? markup_to_text(arena, markdown)
                                                : markdown;
    buf_separate(out, "\n\n");
    buf_puts(out, str_trim(arena, text));
}

const char *document_write(struct arena *arena, const char *lead, const char *prose,
                           const struct answers *answers, const json_t *outcome)
{
    const char *format = js_str(outcome, "format");
    bool has_claims = js_at(outcome, "claims.0"), has_lists = !str_eq(format, "json");
    struct buf out = {0};
    add_section(arena, &out, format, lead);
    if (prose)
        add_section(arena, &out, format, prose);
    if (has_claims && has_lists)
        add_section(arena, &out, format, claims_section(arena, outcome));
    for (const struct seat *seat = answers->seats; seat < answers->seats + answers->count; seat++)
        if (!has_claims && answer_is_usable(seat->answer))
            add_section(arena, &out, format,
                        arena_printf(arena, "## %s\n\n%s", seat->who->slug, seat->prose));
    if (js_at(outcome, "sources.0") && has_lists)
        add_section(arena, &out, format, sources_section(arena, outcome));
    return buf_finish(&out, arena);
}
