#include "base/lenient.h"

#include <string.h>

#include "base/jsonc.h"
#include "base/str.h"

#define SPACE " \t\r\n"
#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

enum {
    MOST_WRAPPERS = 3,
    /* Each `{` may start a scan to the end, so the total is bounded to stay linear. */
    MOST_PASSES = 16,
};

static const char *skip_space(const char *text)
{
    return text + strspn(text, SPACE);
}

/* Whether what follows a comma is the next member or item, and not more of a sentence. */
static bool starts_item(const char *text)
{
    size_t word = strspn(text, WORD);
    if (!word)
        return true;
    return strchr(":,]", *skip_space(text + word)) != NULL;
}

/* A quote ends its string only if JSON can go on after it. Others were meant as text. */
static bool ends_string(const char *quote)
{
    const char *next = skip_space(quote + 1);
    if (*next == ',')
        return starts_item(skip_space(next + 1));
    return strchr(":}]", *next) || str_starts(next, "//") || str_starts(next, "/*");
}

static bool is_escape(const char *backslash)
{
    char next = backslash[1];
    if (next == 'u')
        return strspn(backslash + 2, "0123456789abcdefABCDEF") >= 4;
    /* Nobody means a backspace or a form feed by \boxed or \frac. */
    if (next == 'b' || next == 'f')
        return !str_is_word_byte(backslash[2]);
    return next && strchr("\"\\/nrt", next);
}

static const char *copy_string(struct buf *out, const char *text)
{
    char quote = *text++;
    buf_putc(out, '"');
    for (; *text && !(*text == quote && ends_string(text)); text++) {
        if (*text == '\\' && is_escape(text))
            buf_add(out, text++, 2);
        else if (*text == '\\' && text[1] == '\'')
            buf_putc(out, *++text);
        else if (*text == '\\' || *text == '"' || (unsigned char)*text < ' ')
            buf_printf(out, "\\u%04x", (unsigned)*text);
        else
            buf_putc(out, *text);
    }
    buf_putc(out, '"');
    return *text ? text + 1 : text;
}

static const char *copy_word(struct buf *out, const char *text)
{
    static const char *const python[][2] = {{"True", "true"}, {"False", "false"}, {"None", "null"}};
    size_t length = strspn(text, WORD);
    for (size_t i = 0; i < COUNT(python); i++)
        if (length == strlen(python[i][0]) && str_starts(text, python[i][0])) {
            buf_puts(out, python[i][1]);
            return text + length;
        }
    const char *quote = *skip_space(text + length) == ':' ? "\"" : "";
    buf_printf(out, "%s%.*s%s", quote, (int)length, text, quote);
    return text + length;
}

/* Rewrites the object at `text` as strict JSON. Returns where it ends, or where the text does. */
static const char *rewrite(struct buf *out, const char *text)
{
    int depth = 0;
    do {
        if (*text == '"' || *text == '\'') {
            text = copy_string(out, text);
        } else if (str_starts(text, "//")) {
            text += strcspn(text, "\n");
        } else if (strchr(WORD, *text)) {
            text = copy_word(out, text);
        } else {
            depth += (*text == '{' || *text == '[') - (*text == '}' || *text == ']');
            buf_putc(out, *text++);
        }
    } while (*text && depth > 0 && depth <= JS_MAX_DEPTH);
    jsonc_blank(out->data);
    return text;
}

/* Reads the object at `text`, and says in `*length` how far it had to look. */
static json_t *read_object(const char *text, size_t available, size_t *length)
{
    json_error_t fault;
    /* A value takes two bytes at least. A longer object is left to js_parse(), which counts. */
    size_t unchecked = MIN(available, (size_t)2 * JS_MAX_VALUES);
    json_t *object = json_loadb(text, unchecked, JSON_DISABLE_EOF_CHECK, &fault);
    size_t strict_length = (size_t)MAX(fault.position, 1);
    if (object) {
        *length = strict_length;
        return object;
    }
    struct buf strict = {0};
    struct error ignored;
    *length = (size_t)(rewrite(&strict, text) - text);
    object = js_parse(strict.data, strict.length, &ignored);
    buf_release(&strict);
    if (!object)
        *length = MAX(*length, strict_length);
    return object;
}

static json_t *unwrap(json_t *value, bool (*fits)(const json_t *), int wrappers)
{
    if (json_is_object(value) && fits(value))
        return value;
    if (!wrappers)
        return NULL;
    if (json_array_size(value) == 1)
        return unwrap(json_array_get(value, 0), fits, wrappers - 1);
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        json_t *inner = unwrap(member, fits, wrappers - 1);
        if (inner)
            return inner;
    }
    return NULL;
}

static bool looks_like_object(const char *brace)
{
    const char *next = skip_space(brace + 1);
    size_t word = strspn(next, WORD);
    return word ? *skip_space(next + word) == ':' : *next && strchr("\"'/", *next);
}

static void widen_to_fence(const char *text, struct found_json *found)
{
    size_t start = found->start;
    while (start && strchr(SPACE, text[start - 1]))
        start--;
    while (start && strchr(WORD, text[start - 1]))
        start--;
    if (start < 3 || !str_starts(text + start - 3, "```"))
        return;
    found->start = start - 3;
    const char *after = skip_space(text + found->end);
    if (str_starts(after, "```"))
        found->end = (size_t)(after + 3 - text);
}

struct found_json lenient_find(struct arena *arena, const char *text,
                               bool (*fits)(const json_t *object))
{
    struct found_json found = {0};
    size_t size = strlen(text), scanned = 0;
    for (const char *at = text; scanned <= size * MOST_PASSES && (at = strchr(at, '{'));) {
        size_t start = (size_t)(at - text), length = 0;
        json_t *value = looks_like_object(at) ? read_object(at, size - start, &length) : NULL;
        json_t *object = unwrap(value, fits, MOST_WRAPPERS);
        if (object) {
            json_decref(found.object);
            found = (struct found_json){json_incref(object), start, start + length};
        }
        scanned += length;
        at += value ? length : 1;
        json_decref(value);
    }
    if (js_own(arena, found.object))
        widen_to_fence(text, &found);
    return found;
}
