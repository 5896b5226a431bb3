#include "catalog/key_text.h"

#include <string.h>

#include "base/str.h"
#include "catalog/dotenv.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static const char *unquote(struct arena *arena, const char *text)
{
    size_t length = strlen(text);
    bool is_quoted = length >= 2 && strchr("\"'", *text) && text[length - 1] == *text;
    return is_quoted ? str_trim(arena, arena_strndup(arena, text + 1, length - 2)) : text;
}

/* A bare key in base64 ends in `=` or `==`, and is no assignment. */
static bool is_assignment(const char *name, const char *value)
{
    bool is_upper_case = !strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
    bool has_value = value[strspn(value, "=")];
    return strchr(name, '_') ? is_upper_case || has_value : is_upper_case && has_value;
}

/* Another variable's value is never taken: it may be a secret that this provider must not get. */
static const char *pick(struct arena *arena, const char *const *variables, const char *text,
                        struct error *err)
{
    json_t *lines = dotenv_parse(arena, text);
    for (const char *const *name = variables; *name; name++)
        if (json_object_get(lines, *name))
            return js_str_or(json_object_get(lines, *name), "", "");
    for (const char **name = js_names(arena, lines); *name; name++)
        if (is_assignment(*name, js_str_or(json_object_get(lines, *name), "", "")))
            return fail_null(err, ERROR_INVALID_INPUT,
                             "That text does not set %s, and may hold another provider's key. "
                             "Give the key alone.",
                             *variables);
    return unquote(arena, text);
}

/* It must go in an HTTP header as it is. */
static bool is_printable_word(const char *key)
{
    for (; *key; key++)
        if (*key <= ' ' || *key > '~')
            return false;
    return true;
}

const char *key_text_read(struct arena *arena, const char *const *variables, const char *text,
                          struct error *err)
{
    if (str_starts(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    const char *key = pick(arena, variables, str_trim(arena, text), err);
    if (!key)
        return NULL;
    if (!*key)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "No key was given, so nothing was stored. Paste it, or pipe it in.");
    if (str_starts(key, "${") || str_starts(key, "$("))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "That is for a shell to fill in, and is not a key. Give the key itself.");
    if (strlen(key) > KEY_LIMIT)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "That is longer than a key can be (%d bytes). Give the key alone.",
                         KEY_LIMIT);
    if (!is_printable_word(key))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "That is not a key: it has a space, a line break or a character outside "
                         "ASCII. Copy the key again, with nothing around it.");
    return key;
}
