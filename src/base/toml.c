#include "base/toml.h"

#include <errno.h>
#include <string.h>

#include "base/alloc.h"
#include "base/str.h"

#define DIGITS "0123456789"

struct parser {
    struct arena *arena;
    const char *text;
    const char *at;
    const char *fault;
    struct toml *toml;
    json_t *origins; /* how each table and array was made, by its address */
};

/* A table that only a longer header has implied has none of these, and can still be defined. */
enum origin {
    IMPLIED,
    BY_HEADER,
    BY_DOTS,
    BY_VALUE,
};

static json_t *parse_value(struct parser *parser, const json_t *path);

static void *refuse(struct parser *parser, const char *fault)
{
    parser->fault = parser->fault ? parser->fault : fault;
    return NULL;
}

static size_t offset(const struct parser *parser)
{
    return (size_t)(parser->at - parser->text);
}

static bool take(struct parser *parser, const char *token)
{
    bool found = str_starts(parser->at, token);
    parser->at += found ? strlen(token) : 0;
    return found;
}

static void skip_spaces(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t");
}

/* Passes spaces, a comment and a line end. False if something else comes first. */
static bool end_line(struct parser *parser)
{
    skip_spaces(parser);
    if (*parser->at == '#')
        parser->at += strcspn(parser->at, "\r\n");
    return take(parser, "\n") || take(parser, "\r\n");
}

static void skip_lines(struct parser *parser)
{
    while (end_line(parser)) {
    }
}

static enum origin origin_of(const struct parser *parser, const json_t *value)
{
    const char *address = arena_printf(parser->arena, "%p", (const void *)value);
    return (enum origin)js_int(parser->origins, address, IMPLIED);
}

static bool is_open_to_dots(const struct parser *parser, const json_t *value)
{
    enum origin origin = origin_of(parser, value);
    return json_is_object(value) && (origin == IMPLIED || origin == BY_DOTS);
}

static json_t *mark(struct parser *parser, json_t *value, enum origin origin)
{
    js_set_int(parser->origins, arena_printf(parser->arena, "%p", (void *)value), origin);
    return value;
}

/* JSON's own reader turns the code point into UTF-8. */
static bool add_code_point(struct parser *parser, struct buf *out, size_t digits)
{
    const char *hex = arena_printf(parser->arena, "%.*s", (int)digits, parser->at);
    unsigned long code = strtoul(hex, NULL, 16), above = code - 0x10000;
    if (strspn(hex, DIGITS "abcdefABCDEF") != digits || code > 0x10FFFF)
        return false;
    parser->at += digits;
    const char *quoted = code < 0x10000
                             ? arena_printf(parser->arena, "\"\\u%04lx\"", code)
                             : arena_printf(parser->arena, "\"\\u%04lx\\u%04lx\"",
                                            0xD800 + (above >> 10), 0xDC00 + (above & 0x3FF));
    buf_puts(out, json_string_value(js_read(parser->arena, quoted)));
    return true;
}

static bool add_escape(struct parser *parser, struct buf *out, bool is_long)
{
    static const char letters[] = "btnfre\"\\", meanings[] = "\b\t\n\f\r\x1B\"\\";
    const char *after = parser->at + strspn(parser->at, " \t");
    if (is_long && (*after == '\n' || *after == '\r')) {
        parser->at += strspn(parser->at, " \t\r\n");
        return true;
    }
    size_t digits = take(parser, "x") ? 2 : take(parser, "u") ? 4 : take(parser, "U") ? 8 : 0;
    if (digits)
        return add_code_point(parser, out, digits);
    const char *letter = *parser->at ? strchr(letters, *parser->at) : NULL;
    if (letter) {
        buf_putc(out, meanings[letter - letters]);
        parser->at++;
    }
    return letter != NULL;
}

static json_t *parse_string(struct parser *parser)
{
    const char *triple = *parser->at == '"' ? "\"\"\"" : "'''";
    bool is_long = take(parser, triple);
    const char *closer = is_long ? triple : triple + 2;
    if (!is_long)
        parser->at++;
    else if (!take(parser, "\n"))
        take(parser, "\r\n");

    struct buf out = {0};
    /* In a run of more than three quotes, the last three are the end. */
    while (!parser->fault &&
           (!str_starts(parser->at, closer) || (is_long && parser->at[3] == *closer))) {
        if (!*parser->at || (!is_long && *parser->at == '\n'))
            refuse(parser, "a string has no closing quote");
        else if (*closer != '"' || !take(parser, "\\"))
            buf_putc(&out, take(parser, "\r\n") ? '\n' : *parser->at++);
        else if (!add_escape(parser, &out, is_long))
            refuse(parser, "a backslash in a string starts no known escape");
    }
    const char *text = buf_finish(&out, parser->arena);
    return !parser->fault && take(parser, closer) ? js_own(parser->arena, js_text(text)) : NULL;
}

static json_t *parse_keys(struct parser *parser)
{
    json_t *keys = js_own(parser->arena, must(json_array()));
    do {
        skip_spaces(parser);
        size_t length = strspn(parser->at, TOML_BARE_KEY);
        if (length)
            js_push(keys, json_stringn(parser->at, length));
        else if (!*parser->at || !strchr("\"'", *parser->at) ||
                 json_array_append(keys, parse_string(parser)) < 0)
            return refuse(parser, "a key is expected");
        parser->at += length;
        skip_spaces(parser);
    } while (take(parser, "."));
    return json_array_size(keys) > JS_MAX_DEPTH ? refuse(parser, "it is nested too deeply") : keys;
}

static json_t *new_number(const char *word)
{
    int base = str_starts(word, "0x") ? 16 : str_starts(word, "0o") ? 8 : 10;
    base = str_starts(word, "0b") ? 2 : base;
    const char *digits = base == 10 ? word : word + 2;
    char *end;
    errno = 0;
    long long whole = strtoll(digits, &end, base);
    if (end > digits && !*end)
        return errno ? json_string(word) : json_integer(whole);
    double real;
    return str_to_number(word + (*word == '+'), &real) ? json_real(real) : NULL;
}

static json_t *parse_word(struct parser *parser)
{
    static const char letters[] = TOML_BARE_KEY "+.:";
    const char *start = parser->at;
    size_t digits = strspn(start, DIGITS), length = strspn(start, letters);
    bool is_date = digits == 4 && start[4] == '-', is_time = digits == 2 && start[2] == ':';
    if (is_date && start[length] == ' ' && strspn(start + length + 1, DIGITS))
        length += 1 + strspn(start + length + 1, letters);
    parser->at += length;

    const char *word = arena_strndup(parser->arena, start, length);
    const char *unsigned_word = word + (*word == '+' || *word == '-');
    if (str_eq(word, "true") || str_eq(word, "false"))
        return json_boolean(*word == 't');
    if (is_date || is_time || str_eq(unsigned_word, "inf") || str_eq(unsigned_word, "nan"))
        return js_own(parser->arena, js_text(word));
    json_t *number = js_own(parser->arena, new_number(str_replace(parser->arena, word, "_", "")));
    return number ? number : refuse(parser, "a value is expected, and text needs quotes");
}

static json_t *extend(struct parser *parser, const json_t *path, json_t *keys)
{
    json_t *longer = js_own(parser->arena, must(json_copy((json_t *)path)));
    if (keys)
        json_array_extend(longer, keys);
    else
        js_push(longer, json_null());
    return longer;
}

static struct toml_item *add_item(struct parser *parser, struct toml_item item)
{
    item.previous = parser->toml->last;
    parser->toml->last = arena_alloc(parser->arena, sizeof item);
    *parser->toml->last = item;
    return parser->toml->last;
}

static struct toml_item *parse_pair(struct parser *parser, json_t *table, const json_t *path)
{
    struct toml_item item = {.start = offset(parser), .table_depth = json_array_size(path)};
    json_t *keys = parse_keys(parser);
    if (!keys || !take(parser, "="))
        return refuse(parser, "= is expected after a key");
    skip_spaces(parser);
    item.path = extend(parser, path, keys);
    item.value = offset(parser);
    json_t *value = parse_value(parser, item.path);
    if (!value)
        return NULL;
    item.end = item.value_end = offset(parser);

    js_each (key, keys) {
        bool is_last = key_index + 1 == json_array_size(keys);
        json_t *old = json_object_get(table, json_string_value(key));
        if (old && (is_last || !is_open_to_dots(parser, old)))
            return refuse(parser, "a key is defined twice");
        if (is_last)
            js_set(table, json_string_value(key), json_incref(value));
        else
            table =
                old ? old
                    : mark(parser, js_set(table, json_string_value(key), json_object()), BY_DOTS);
    }
    return add_item(parser, item);
}

static json_t *parse_members(struct parser *parser, const json_t *path, bool is_table)
{
    json_t *holder = js_own(parser->arena, must(is_table ? json_object() : json_array()));
    const json_t *inner = is_table ? path : extend(parser, path, NULL);
    const char *closer = is_table ? "}" : "]";
    for (skip_lines(parser); !take(parser, closer); skip_lines(parser)) {
        struct toml_item *item = is_table ? parse_pair(parser, holder, inner) : NULL;
        if (item)
            item->is_inline = true;
        else if (is_table || json_array_append(holder, parse_value(parser, inner)) < 0)
            return NULL;
        skip_lines(parser);
        if (!take(parser, ",") && *parser->at != *closer)
            return refuse(parser, "a comma or a closing bracket is expected");
    }
    return mark(parser, holder, BY_VALUE);
}

static json_t *parse_value(struct parser *parser, const json_t *path)
{
    if (json_array_size(path) > JS_MAX_DEPTH)
        return refuse(parser, "it is nested too deeply");
    if (*parser->at == '"' || *parser->at == '\'')
        return parse_string(parser);
    if (take(parser, "{"))
        return parse_members(parser, path, true);
    return take(parser, "[") ? parse_members(parser, path, false) : parse_word(parser);
}

/* The table that a header names. Its way from the top is added to `path`. */
static json_t *open_table(struct parser *parser, const json_t *keys, bool is_list, json_t *path)
{
    json_t *table = parser->toml->root;
    js_each (key, keys) {
        bool is_last = key_index + 1 == json_array_size(keys), adds_item = is_last && is_list;
        json_t *next = json_object_get(table, json_string_value(key));
        if (!next)
            next = js_set(table, json_string_value(key), adds_item ? json_array() : json_object());
        enum origin origin = origin_of(parser, next);
        if (origin == BY_VALUE || !(json_is_array(next) || json_is_object(next)) ||
            (is_last && (json_is_array(next) != is_list || origin != IMPLIED)))
            return refuse(parser, "a table is defined twice");
        if (adds_item)
            js_push(next, json_object());
        json_array_append(path, key);
        if (json_is_array(next))
            js_push(path, json_null());
        table = json_is_array(next) ? json_array_get(next, json_array_size(next) - 1) : next;
    }
    return mark(parser, table, BY_HEADER);
}

static json_t *parse_header(struct parser *parser, json_t *path)
{
    bool is_list = take(parser, "[");
    const json_t *keys = parse_keys(parser);
    if (!keys || !take(parser, is_list ? "]]" : "]"))
        return refuse(parser, "a table's name has no closing bracket");
    add_item(parser, (struct toml_item){.path = path, .is_header = true});
    return open_table(parser, keys, is_list, path);
}

static void parse_lines(struct parser *parser)
{
    json_t *table = parser->toml->root, *path = js_own(parser->arena, must(json_array()));
    while (*parser->at) {
        size_t start = offset(parser);
        if (end_line(parser) || !*parser->at)
            continue;
        if (take(parser, "[")) {
            path = js_own(parser->arena, must(json_array()));
            table = parse_header(parser, path);
        } else {
            parse_pair(parser, table, path);
        }
        if (!parser->fault && !end_line(parser) && *parser->at)
            refuse(parser, "the line should end here");
        if (parser->fault)
            return;
        parser->toml->last->start = start;
        parser->toml->last->end = offset(parser);
    }
}

struct toml *toml_parse(struct arena *arena, const char *text, struct error *err)
{
    struct parser parser = {
        .arena = arena,
        .text = text,
        .at = text,
        .toml = arena_alloc(arena, sizeof *parser.toml),
        .origins = js_own(arena, must(json_object())),
    };
    parser.toml->root = js_own(arena, must(json_object()));
    parse_lines(&parser);
    if (!parser.fault)
        return parser.toml;
    return fail_null(err, ERROR_INVALID_INPUT, "line %zu: %s", 1 + str_count_lines(text, parser.at),
                     parser.fault);
}
