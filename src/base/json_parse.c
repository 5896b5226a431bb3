/* JSON from outside: checked for depth and size, and repaired where jansson would refuse it. */
#include "base/json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/utf8.h"

enum {
    ESCAPE_LENGTH = sizeof "\\u0000" - 1
};

/* Before any memory is spent. Each value but the first follows a comma or an opening bracket. */
static int check_shape(const char *text, size_t length, struct error *err)
{
    if (length <= JS_MAX_DEPTH) /* too short to pass either limit */
        return 0;
    int depth = 0, values = 1;
    bool quoted = false;
    for (size_t i = 0; i < length && depth <= JS_MAX_DEPTH && values <= JS_MAX_VALUES; i++) {
        char byte = text[i];
        if (byte == '"') {
            quoted = !quoted;
        } else if (quoted) {
            i += byte == '\\';
        } else {
            bool opens = byte == '[' || byte == '{', closes = byte == ']' || byte == '}';
            bool was_empty = closes && i && (text[i - 1] == '[' || text[i - 1] == '{');
            depth += opens - closes;
            values += (opens || byte == ',') - was_empty;
        }
    }
    if (depth > JS_MAX_DEPTH)
        return fail_with(err, ERROR_INVALID_INPUT, "it is nested more than %d levels deep",
                         JS_MAX_DEPTH);
    if (values > JS_MAX_VALUES)
        return fail_with(err, ERROR_INVALID_INPUT, "it holds more than %d values", JS_MAX_VALUES);
    return 0;
}

/* The UTF-16 unit of a \uXXXX escape at `text`, or -1. */
static long escaped_unit(const char *text)
{
    if (text[0] != '\\' || text[1] != 'u')
        return -1;
    char digits[5] = {0};
    for (size_t i = 0; i < 4; i++) {
        if (!text[2 + i] || !strchr("0123456789abcdefABCDEF", text[2 + i]))
            return -1;
        digits[i] = text[2 + i];
    }
    return strtol(digits, NULL, 16);
}

static bool is_surrogate(long unit, long first)
{
    return unit >= first && unit < first + 0x400;
}

static void replace_bad_escapes(char *text)
{
    while ((text = strchr(text, '\\')) && text[1]) {
        long unit = escaped_unit(text);
        if (is_surrogate(unit, 0xD800) &&
            is_surrogate(escaped_unit(text + ESCAPE_LENGTH), 0xDC00)) {
            text += 2 * ESCAPE_LENGTH;
            continue;
        }
        if (unit == 0 || is_surrogate(unit, 0xD800) || is_surrogate(unit, 0xDC00))
            for (size_t i = 0; i < 4; i++)
                text[2 + i] = "FFFD"[i];
        text += 2;
    }
}

/* jansson reports a lack of memory as some fault in the text. Only malloc()'s errno tells. */
static json_t *load(const char *text, size_t length, json_error_t *fault)
{
    errno = 0;
    json_t *value = json_loadb(text, length, JSON_DECODE_ANY, fault);
    return errno == ENOMEM ? must(value) : value;
}

json_t *js_parse(const char *text, size_t length, struct error *err)
{
    if (check_shape(text, length, err) < 0)
        return NULL;
    json_error_t fault;
    json_t *value = load(text, length, &fault);
    if (value)
        return value;

    struct buf repaired = {0};
    utf8_repair(&repaired, text, length);
    replace_bad_escapes(repaired.data);
    value = load(repaired.data, repaired.length, &fault);
    buf_release(&repaired);
    if (!value)
        error_set(err, ERROR_INVALID_INPUT, "line %d: %s", MAX(fault.line, 1), fault.text);
    return value;
}

json_t *js_read(struct arena *arena, const char *text)
{
    struct error ignored;
    return text ? js_own(arena, js_parse(text, strlen(text), &ignored)) : NULL;
}
