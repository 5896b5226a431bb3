#include "base/str.h"

#include <ctype.h>
#include <jansson.h>
#include <stdint.h>
#include <string.h>

#include "base/buf.h"
#include "base/utf8.h"

#define SPACE " \t\r\n\f\v"
#define ELLIPSIS "…"

enum {
    LONGEST_NAME = 96,
    MOST_SUGGESTIONS = 3
};

bool str_eq(const char *a, const char *b)
{
    return a && b && !strcmp(a, b);
}

bool str_starts(const char *text, const char *prefix)
{
    return text && !strncmp(text, prefix, strlen(prefix));
}

bool str_ends(const char *text, const char *suffix)
{
    return text && strlen(text) >= strlen(suffix) &&
           !strcmp(text + strlen(text) - strlen(suffix), suffix);
}

bool str_mentions(const char *text, const char *part)
{
    return text && strcasestr(text, part);
}

bool str_mentions_any(const char *text, const char *const *parts)
{
    for (; *parts; parts++)
        if (str_mentions(text, *parts))
            return true;
    return false;
}

int str_index(const char *const *list, const char *text)
{
    for (int i = 0; list[i]; i++)
        if (str_eq(list[i], text))
            return i;
    return -1;
}

bool str_blank(const char *text)
{
    return !text || !text[strspn(text, SPACE)];
}

bool str_is_word_byte(char byte)
{
    return (unsigned char)byte >= 0x80 || isalnum((unsigned char)byte);
}

char *str_upper(struct arena *arena, const char *text)
{
    char *copy = arena_strdup(arena, text);
    for (char *at = copy; *at; at++)
        if (*at >= 'a' && *at <= 'z')
            *at -= 'a' - 'A';
    return copy;
}

size_t str_count_lines(const char *start, const char *end)
{
    size_t count = 0;
    for (; start < end; start++)
        count += *start == '\n';
    return count;
}

char *str_trim(struct arena *arena, const char *text)
{
    text += strspn(text, SPACE);
    size_t length = strlen(text);
    while (length && strchr(SPACE, text[length - 1]))
        length--;
    return arena_strndup(arena, text, length);
}

char *str_excerpt(struct arena *arena, const char *text, size_t limit)
{
    struct buf line = {0};
    text += strspn(text, SPACE);
    while (*text && line.length <= limit) {
        size_t word = strcspn(text, SPACE);
        buf_separate(&line, " ");
        buf_add(&line, text, MIN(word, limit + 1));
        text += word + strspn(text + word, SPACE);
    }
    if (line.length > limit) {
        buf_truncate(&line, utf8_floor(line.data, limit - MIN(limit, strlen(ELLIPSIS))));
        buf_puts(&line, ELLIPSIS);
    }
    return buf_finish(&line, arena);
}

char *str_replace(struct arena *arena, const char *text, const char *old, const char *with)
{
    struct buf out = {0};
    for (const char *found; *old && (found = strstr(text, old)); text = found + strlen(old)) {
        buf_add(&out, text, (size_t)(found - text));
        buf_puts(&out, with);
    }
    buf_puts(&out, text);
    return buf_finish(&out, arena);
}

const char **str_split(struct arena *arena, const char *text, char separator)
{
    size_t most = 1;
    for (const char *at = text; *at; at++)
        most += *at == separator;

    const char **pieces = arena_array(arena, most + 1, sizeof *pieces);
    size_t count = 0;
    for (char *piece = arena_strdup(arena, text), *end; piece; piece = end ? end + 1 : NULL) {
        end = strchr(piece, separator);
        if (end)
            *end = '\0';
        if (!str_blank(piece))
            pieces[count++] = str_trim(arena, piece);
    }
    return pieces;
}

char *str_join(struct arena *arena, const char *const *list, const char *separator)
{
    struct buf out = {0};
    for (; *list; list++) {
        buf_separate(&out, separator);
        buf_puts(&out, *list);
    }
    return buf_finish(&out, arena);
}

bool str_to_number(const char *text, double *number)
{
    if (!text || text[strspn(text, SPACE "0123456789+-.eE")])
        return false;
    /* People write half a dollar as .5, which JSON does not allow. */
    struct buf padded = {0};
    buf_printf(&padded, "%s%s", *text == '.' ? "0" : "", text);
    json_t *value = json_loads(padded.data, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    bool read = value != NULL;
    if (read)
        *number = json_number_value(value);
    json_decref(value);
    buf_release(&padded);
    return read;
}

/* Names differ little by case, or by which of `-` and `_` they use. */
static int fold(char byte)
{
    return byte == '_' ? '-' : tolower((unsigned char)byte);
}

/* Edit distance in which swapping two neighbours counts once. Both are within LONGEST_NAME. */
static size_t distance(const char *a, const char *b)
{
    size_t rows[3][LONGEST_NAME + 1] = {{0}};
    size_t a_length = strlen(a), b_length = strlen(b);
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = row[j - 1] + 1;
            if (i == 0)
                continue;
            row[j] = MIN(row[j], above[j] + 1);
            row[j] = MIN(row[j], above[j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

bool str_is_typo(const char *typed, const char *name)
{
    if (strlen(typed) > LONGEST_NAME || strlen(name) > LONGEST_NAME)
        return false;
    return distance(typed, name) <= (strlen(name) > 5 ? 2 : 1);
}

/* 0 is the nearest. A name that holds what was typed, or the reverse, comes after all typos. */
static size_t remoteness(const char *typed, const char *name, size_t most_edits)
{
    if (strlen(name) > LONGEST_NAME)
        return SIZE_MAX;
    size_t edits = distance(typed, name);
    if (edits <= most_edits)
        return edits;
    bool holds = (strlen(typed) > 2 && str_mentions(name, typed)) ||
                 (strlen(name) > 2 && str_mentions(typed, name));
    return holds ? most_edits + 1 : SIZE_MAX;
}

const char *str_suggest(struct arena *arena, const char *typed, const char *const *names)
{
    if (strlen(typed) > LONGEST_NAME)
        return "";
    size_t most_edits = MIN(strlen(typed) / 4 + 1, 3);
    const char *near[MOST_SUGGESTIONS + 1] = {0};
    size_t count = 0;
    for (size_t wanted = 0; wanted <= most_edits + 1; wanted++)
        for (size_t i = 0; names[i] && count < MOST_SUGGESTIONS; i++)
            if (remoteness(typed, names[i], most_edits) == wanted && str_index(near, names[i]) < 0)
                near[count++] = names[i];
    return count ? arena_printf(arena, " Did you mean %s?", str_join(arena, near, " or ")) : "";
}
