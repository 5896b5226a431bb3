/* Edits JSON with comments. Places are found in a blanked copy, whose offsets are the same. */
#include <string.h>

#include "base/edit_format.h"
#include "base/jsonc.h"
#include "base/str.h"

#define SPACE " \t\r\n"
#define LONGEST_NUMBER 18

struct source {
    struct arena *arena;
    const char *text;
    const char *blank;
};

/* A member of an object, or an item of an array. An `end` of 0 means that there is none. */
struct member {
    size_t start, value, end;
};

/* An object or array, and what a look through it for one key found. */
struct holder {
    size_t open, close;
    struct member first, last;
    struct member found, before; /* of several with one name the last counts, as in parsers */
    size_t matches;
};

struct style {
    const char *line_end; /* NULL to stay on one line */
    const char *unit;     /* one level of indentation */
    const char *space;    /* after a colon, or a comma within a line */
};

static char *blanked(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_strndup(arena, text, length);
    for (char *at = copy; (at = strchr(at, '\r')); at++)
        *at = at[1] == '\n' ? '\r' : '\n';
    jsonc_blank(copy);
    return copy;
}

/* jansson refuses whole numbers past 64 bits, which JavaScript writes. Their values do not matter.
 */
static void shorten_long_numbers(char *blank)
{
    bool quoted = false;
    for (char *at = blank; *at; at++) {
        if (quoted && *at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        bool starts_value = !quoted && at > blank && strchr(SPACE ":,[-", at[-1]);
        size_t digits = starts_value ? strspn(at, "0123456789") : 0;
        if (digits > LONGEST_NUMBER && at[digits] != '.')
            at[1] = '.';
    }
}

static json_t *read_jsonc(struct arena *arena, const char *text, struct error *err)
{
    char *blank = blanked(arena, text, strlen(text));
    if (!blank[strspn(blank, SPACE)])
        return js_own(arena, json_object());
    shorten_long_numbers(blank);
    json_t *root = js_own(arena, js_parse(blank, strlen(blank), err));
    /* jansson quotes the text at the fault, which may be a key. */
    char *quotation = root ? NULL : strstr(err->message, " near '");
    if (quotation)
        *quotation = '\0';
    if (root && !json_is_object(root))
        return fail_null(err, ERROR_INVALID_INPUT, "line 1: it is not an object, in braces");
    return root;
}

static size_t skip_space(const char *blank, size_t at)
{
    return at + strspn(blank + at, SPACE);
}

static size_t skip_value(const char *blank, size_t at)
{
    if (!strchr("\"{[", blank[at]))
        return at + strcspn(blank + at, SPACE ",}]");
    int depth = 0;
    do {
        if (blank[at] == '"')
            for (at++; blank[at] != '"'; at++)
                at += blank[at] == '\\';
        depth += (blank[at] == '{' || blank[at] == '[') - (blank[at] == '}' || blank[at] == ']');
        at++;
    } while (depth);
    return at;
}

static bool is_named(const char *blank, size_t start, const char *key)
{
    struct error ignored;
    json_t *name = js_parse(blank + start, skip_value(blank, start) - start, &ignored);
    bool same = str_eq(json_string_value(name), key);
    json_decref(name);
    return same;
}

static struct holder look_through(const char *blank, size_t open, const char *key)
{
    struct holder holder = {.open = open};
    bool is_object = blank[open] == '{';
    size_t at = skip_space(blank, open + 1);
    for (size_t index = 0; !strchr("}]", blank[at]); index++) {
        struct member member = {.start = at, .value = at};
        if (is_object)
            member.value = skip_space(blank, skip_space(blank, skip_value(blank, at)) + 1);
        member.end = skip_value(blank, member.value);
        if (is_object ? is_named(blank, at, key) : index == edit_index(key)) {
            holder.found = member;
            holder.before = holder.last;
            holder.matches++;
        }
        holder.first = index ? holder.first : member;
        holder.last = member;
        at = member.end + strspn(blank + member.end, SPACE ",");
    }
    holder.close = at;
    return holder;
}

static struct holder descend(const char *blank, const char *const *keys, size_t count)
{
    struct holder holder = look_through(blank, skip_space(blank, 0), keys[0]);
    for (size_t i = 1; i < count; i++)
        holder = look_through(blank, holder.found.value, keys[i]);
    return holder;
}

/* The comma after a value, which may be a trailing one that `blank` has lost; or 0. */
static size_t comma_after(const struct source *source, size_t end)
{
    size_t length = strspn(source->blank + end, SPACE ",");
    const char *gap = blanked(source->arena, source->text + end, length);
    const char *comma = strchr(gap, ',');
    return comma ? end + (size_t)(comma - gap) : 0;
}

static bool has_break(const char *blank, size_t start, size_t end)
{
    return memchr(blank + start, '\n', end - start) != NULL;
}

static struct style style_of(const struct source *source, const struct holder *holder)
{
    const char *blank = source->blank;
    struct holder root = look_through(blank, skip_space(blank, 0), "");
    struct style style = {edit_line_end(source->text), "  ", " "};
    if (!root.first.end)
        return style;
    const struct holder *model = holder->first.end ? holder : &root;
    if (!has_break(blank, model->open, model->first.start))
        style.line_end = NULL;
    if (blank[root.first.value - 1] == ':')
        style.space = "";
    const char *outer = edit_indent(source->arena, source->text, root.open);
    const char *inner = edit_indent(source->arena, source->text, root.first.start);
    if (has_break(blank, root.open, root.first.start) && str_starts(inner, outer))
        style.unit = inner + strlen(outer);
    return style;
}

static bool is_flat_list(const json_t *value)
{
    js_each (item, value)
        if (json_is_object(item) || json_is_array(item))
            return false;
    return json_is_array(value);
}

/* A value, after its key unless that is NULL, for a line that starts with `indent`. */
static const char *render(struct arena *arena, const struct style *style, const char *indent,
                          const char *key, const json_t *value)
{
    struct buf out = {0};
    if (key)
        buf_printf(&out, "%s:%s", js_dump(arena, js_own(arena, js_text(key))), style->space);
    size_t count = json_object_size(value) + json_array_size(value);
    if (!count) {
        js_write(&out, value, 0);
        return buf_finish(&out, arena);
    }
    const char **names = json_is_object(value) ? js_names(arena, value) : NULL;
    const char *inner = arena_printf(arena, "%s%s", indent, style->unit);
    bool breaks = style->line_end && !is_flat_list(value);
    buf_putc(&out, names ? '{' : '[');
    for (size_t i = 0; i < count; i++) {
        const json_t *item = names ? json_object_get(value, names[i]) : json_array_get(value, i);
        if (i)
            buf_printf(&out, ",%s", breaks ? "" : style->space);
        if (breaks)
            buf_printf(&out, "%s%s", style->line_end, inner);
        buf_puts(&out, render(arena, style, inner, names ? names[i] : NULL, item));
    }
    if (breaks)
        buf_printf(&out, "%s%s", style->line_end, indent);
    buf_putc(&out, names ? '}' : ']');
    return buf_finish(&out, arena);
}

/* Adds a last member on a line of its own, below any comments that close the holder. */
static const char *add_line(const struct source *source, const struct holder *holder,
                            const struct style *style, const char *key, const json_t *value)
{
    struct arena *arena = source->arena;
    const char *text = source->text, *outer = edit_indent(arena, text, holder->open);
    const char *indent = holder->first.end ? edit_indent(arena, text, holder->first.start)
                                           : arena_printf(arena, "%s%s", outer, style->unit);
    size_t at = holder->close;
    while (strchr(SPACE, text[at - 1]))
        at--;
    at += strspn(text + at, " \t");

    bool trails = holder->last.end && comma_after(source, holder->last.end);
    struct buf line = {0};
    buf_printf(&line, "%s%s%s%s", style->line_end, indent, render(arena, style, indent, key, value),
               trails ? "," : "");
    if (!holder->last.end && at == holder->close)
        buf_printf(&line, "%s%s", style->line_end, outer);
    text = edit_splice(arena, text, at, at, buf_finish(&line, arena));
    if (holder->last.end && !trails)
        text = edit_splice(arena, text, holder->last.end, holder->last.end, ",");
    return text;
}

static const char *put_jsonc(struct arena *arena, const char *text, const char *const *keys,
                             size_t count, const json_t *value)
{
    const char *blank = blanked(arena, text, strlen(text));
    if (!blank[skip_space(blank, 0)]) {
        const char *end = edit_line_end(text);
        bool in_line = *text && !edit_break_before(text, strlen(text));
        text = arena_printf(arena, "%s%s{}%s", text, in_line ? end : "", end);
        return put_jsonc(arena, text, keys, count, value);
    }
    struct source source = {arena, text, blank};
    struct holder holder = descend(blank, keys, count);
    struct style style = style_of(&source, &holder);
    if (holder.found.end) {
        const char *indent = edit_indent(arena, text, holder.found.start);
        return edit_splice(arena, text, holder.found.value, holder.found.end,
                           render(arena, &style, indent, NULL, value));
    }
    const char *key = blank[holder.open] == '{' ? keys[count - 1] : NULL;
    if (style.line_end)
        return add_line(&source, &holder, &style, key, value);
    const char *member = render(arena, &style, "", key, value);
    if (!holder.last.end)
        return edit_splice(arena, text, holder.open + 1, holder.open + 1, member);
    return edit_splice(arena, text, holder.last.end, holder.last.end,
                       arena_printf(arena, ",%s%s", style.space, member));
}

/* Takes out the member, one comma, and the line if nothing else is on it. Comments nearby stay. */
static const char *cut(const struct source *source, const struct holder *holder)
{
    struct arena *arena = source->arena;
    const char *text = source->text;
    size_t start = holder->found.start, end = holder->found.end;
    size_t comma = comma_after(source, end);
    if (comma)
        text = edit_splice(arena, text, comma, comma + 1, "");

    size_t left = edit_skip_back(text, start), right = end + strspn(text + end, " \t");
    bool ends_a_list = holder->before.end && strchr("}]", text[right]);
    if (edit_break_before(text, left) && edit_break_at(text, right))
        text = edit_splice(arena, text, left - edit_break_before(text, left), right, "");
    else if (comma && !ends_a_list && !edit_break_at(text, right))
        text = edit_splice(arena, text, start, right, "");
    else
        text = edit_splice(arena, text, left, end, "");

    if (!comma && holder->before.end) {
        comma = comma_after(source, holder->before.end);
        text = edit_splice(arena, text, comma, comma + 1, "");
    }
    size_t inside = holder->open + 1, next = skip_space(text, inside);
    return strchr("}]", text[next]) ? edit_splice(arena, text, inside, next, "") : text;
}

static const char *drop_jsonc(struct arena *arena, const char *text, const char *const *keys,
                              size_t count)
{
    struct holder holder;
    do {
        struct source source = {arena, text, blanked(arena, text, strlen(text))};
        holder = descend(source.blank, keys, count);
        text = cut(&source, &holder);
    } while (holder.matches > 1);
    return text;
}

const struct edit_format edit_jsonc = {read_jsonc, put_jsonc, drop_jsonc};
