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

static const char *pick(struct catalog *catalog, const char *const *variables, const char *text,
                        struct error *err)
{
    json_t *lines = dotenv_parse(catalog->arena, text);
    for (const char *const *name = variables; *name; name++)
        if (json_object_get(lines, *name))
            return js_str_or(json_object_get(lines, *name), "", "");

    /* A bare key in base64 ends in `=` or `==`, and is no assignment. */
    const char **names = js_names(catalog->arena, lines);
    const char *value = *names ? js_str_or(json_object_get(lines, *names), "", "") : "";
    bool is_variable = *names && !strpbrk(*names, "abcdefghijklmnopqrstuvwxyz");
    if (!value[strspn(value, "=")] && !(is_variable && strchr(*names, '_')))
        return unquote(catalog->arena, text);
    if (names[1] || provider_of_variable(catalog, *names))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "That text does not set %s, and may hold another provider's key. Give the "
                         "key alone.",
                         *variables);
    return is_variable ? value : text;
}

/* It must go in an HTTP header as it is. */
static bool is_printable_word(const char *key)
{
    for (; *key; key++)
        if (*key <= ' ' || *key > '~')
            return false;
    return true;
}

const char *key_text_read(struct catalog *catalog, const char *const *variables, const char *text,
                          struct error *err)
{
    if (str_starts(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    const char *key = pick(catalog, variables, str_trim(catalog->arena, text), err);
    if (!key)
        return NULL;
    if (!*key)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "No key was given, so nothing was stored. Paste it, or pipe it in.");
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
