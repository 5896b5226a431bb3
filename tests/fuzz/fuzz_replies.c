/* What is made of a model's text: HTML, terminal output, a vote, and the same without secrets. */
#include "cli/glyph.h"
#include "cli/markdown.h"
#include "context/screen.h"
#include "fuzz.h"
#include "methods/markup.h"
#include "methods/vote/meaning.h"
#include "methods/vote/stated.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyz123456"

static const char *const tags[] = {"a",  "blockquote", "br",     "code",  "del",   "em", "h1",
                                   "h2", "h3",         "h4",     "h5",    "h6",    "hr", "li",
                                   "ol", "p",          "pre",    "table", "tbody", "td", "th",
                                   "tr", "thead",      "strong", "ul",    NULL};
static const char *const attributes[] = {"align", "class",    "href",   "rel",
                                         "start", "tabindex", "target", NULL};

/* Checks the attributes at `at`, and gives the end of their tag. */
static const char *check_attributes(struct arena *arena, const char *at)
{
    while (*at == ' ') {
        const char *name = arena_strndup(arena, at + 1, strspn(at + 1, LETTERS));
        at += 1 + strlen(name);
        require(str_index(attributes, name) >= 0 && str_starts(at, "=\""));
        at += 2;
        if (str_eq(name, "href"))
            require(!strncasecmp(at, "http://", 7) || !strncasecmp(at, "https://", 8));
        at += strcspn(at, "\"<>");
        require(*at == '"');
        at++;
    }
    require(*at == '>');
    return at;
}

/* Only harmless tags and attributes, properly nested, and links only to the web. */
static void check_html(struct arena *arena, const char *html)
{
    require(fuzz_is_text(html));
    const char **open = arena_array(arena, strlen(html) + 1, sizeof *open);
    size_t depth = 0;
    for (const char *at = html; (at = strchr(at, '<'));) {
        bool closes = at[1] == '/';
        at += 1 + closes;
        const char *name = arena_strndup(arena, at, strspn(at, LETTERS));
        require(str_index(tags, name) >= 0);
        at = check_attributes(arena, at + strlen(name));
        if (closes)
            require(depth && str_eq(open[--depth], name));
        else if (!str_eq(name, "br") && !str_eq(name, "hr"))
            open[depth++] = name;
    }
    require(depth == 0);
}

static void check_terminal(struct input *input)
{
    const char *shown =
        markdown_render(input->arena, input->text, 1 + fuzz_pick(input, 100), fuzz_pick(input, 2));
    struct buf unmarked = {0};
    for (const char *at = shown; *at; at += glyph_at(at).length) {
        struct glyph glyph = glyph_at(at);
        if (glyph.kind == GLYPH_TEXT)
            require((glyph.code >= ' ' && glyph.code != 0x7F) || *at == '\n' || *at == '\t');
        if (glyph.kind != GLYPH_MARK)
            buf_add(&unmarked, at, glyph.length);
    }
    require(fuzz_is_text(buf_finish(&unmarked, input->arena)));
}

/* The text serves as the question too, so that its lettered options are read. */
static void check_vote(const struct input *input)
{
    const char *answer = stated_answer(input->arena, input->text);
    if (!answer)
        return;
    require(fuzz_is_text(answer) && !str_blank(answer) && strlen(answer) <= STATED_LIMIT);
    require(fuzz_is_text(meaning_of(input->arena, input->text, answer)));
}

static void check_screen(const struct input *input)
{
    json_t *found = js_own(input->arena, json_array());
    const char *screened = screen_text(input->arena, input->text, found);
    size_t breaks = fuzz_count(input->bytes, input->length, '\n');
    require(fuzz_is_text(screened) && fuzz_count(screened, strlen(screened), '\n') == breaks);
    require(json_array_size(found) || str_eq(screened, input->text));
    js_each (find, found)
        require(js_int(find, "line", 0) >= 1 && js_int(find, "line", 0) <= (int64_t)breaks + 1);
}

void fuzz_one(struct input *input)
{
    check_html(input->arena, markup_to_html(input->arena, input->text, 1 + fuzz_pick(input, 3)));
    require(fuzz_is_text(markup_to_text(input->arena, input->text)));
    check_terminal(input);
    check_vote(input);
    check_screen(input);
}
