#include "base/jsonc.h"

#include <string.h>

#include "base/str.h"

#define SPACE " \t\r\n"

/* The length of the string that starts at `text`, quotes included. */
static size_t string_length(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != '"' && text[length] != '\n')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == '"');
}

/* An unclosed block comment has no length, so that the parser reports it where it starts. */
static size_t comment_length(const char *text)
{
    if (str_starts(text, "//"))
        return strcspn(text, "\n");
    const char *end = str_starts(text, "/*") ? strstr(text + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - text) : 0;
}

void jsonc_blank(char *text)
{
    char *comma = NULL;
    while (*text) {
        size_t comment = comment_length(text);
        if (!comment && str_starts(text, "/*"))
            return;
        if (comment) {
            for (char *end = text + comment; text < end; text++)
                *text = *text == '\n' ? '\n' : ' ';
            continue;
        }
        if (comma && (*text == '}' || *text == ']'))
            *comma = ' ';
        if (!strchr(SPACE, *text))
            comma = *text == ',' ? text : NULL;
        text += *text == '"' ? string_length(text) : 1;
    }
}

/* Finds a key among the members of the first object at or after `text`. */
static const char *find_key(const char *text, const char *key)
{
    for (int depth = 0; *text;) {
        if (*text == '"') {
            size_t length = string_length(text);
            const char *next = text + length + strspn(text + length, SPACE);
            if (depth == 1 && *next == ':' && length == strlen(key) + 2 &&
                str_starts(text + 1, key))
                return text;
            text += length;
            continue;
        }
        depth += (*text == '{' || *text == '[') - (*text == '}' || *text == ']');
        if (depth <= 0 && strchr(",}]", *text))
            break;
        text++;
    }
    return NULL;
}

int jsonc_line(const char *text, const char *const *keys)
{
    const char *place = text;
    for (const char *found; *keys && (found = find_key(place, *keys)); keys++)
        place = found;
    return 1 + (int)str_count_lines(text, place);
}
