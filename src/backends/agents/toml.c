#include "backends/agents/toml.h"

#include <string.h>

struct reader {
    struct arena *arena;
    const char *at;
    int depth;
};

static bool take(struct reader *reader, char byte)
{
    reader->at += strspn(reader->at, " \t");
    bool found = *reader->at == byte;
    reader->at += found;
    return found;
}

/* Moves past line ends, commas and comments, and says whether there is more before `close`. */
static bool more_before(struct reader *reader, char close)
{
    reader->at += strspn(reader->at, " \t\r\n,");
    while (*reader->at == '#') {
        reader->at += strcspn(reader->at, "\n");
        reader->at += strspn(reader->at, " \t\r\n,");
    }
    return *reader->at && !take(reader, close);
}

/* A quoted string, or a bare word that ends at one of `stops`. */
static const char *read_word(struct reader *reader, const char *stops)
{
    const char *start = reader->at + strspn(reader->at, " \t");
    if (*start != '"' && *start != '\'') {
        reader->at = start + strcspn(start, stops);
        return arena_strndup(reader->arena, start, (size_t)(reader->at - start));
    }
    size_t quotes = start[1] == *start && start[2] == *start ? 3 : 1;
    const char *end = start + quotes;
    while (*end && strncmp(end, start, quotes))
        end += *start == '"' && *end == '\\' && end[1] ? 2 : 1;
    reader->at = *end ? end + quotes : end;
    return arena_strndup(reader->arena, start + quotes, (size_t)(end - start) - quotes);
}

static json_t *table_in(json_t *table, const char *key)
{
    json_t *inner = json_object_get(table, key);
    return json_is_object(inner) ? inner : js_set(table, key, json_object());
}

/* Follows a dotted key to the table that holds its last part, which it returns. */
static const char *read_key(struct reader *reader, json_t **table)
{
    static const char stops[] = " \t\n.=]}";
    const char *key = read_word(reader, stops);
    for (int parts = 1; parts < JS_MAX_DEPTH && take(reader, '.'); parts++) {
        *table = table_in(*table, key);
        key = read_word(reader, stops);
    }
    return key;
}

static void read_pair(struct reader *reader, json_t *table);

static json_t *read_value(struct reader *reader)
{
    bool may_nest = reader->depth++ < JS_MAX_DEPTH;
    json_t *value;
    if (may_nest && take(reader, '{')) {
        for (value = json_object(); more_before(reader, '}');)
            read_pair(reader, value);
    } else if (may_nest && take(reader, '[')) {
        for (value = json_array(); more_before(reader, ']') && *reader->at != '}';)
            js_push(value, read_value(reader));
    } else {
        value = js_text(read_word(reader, " \t\r\n,#]}"));
    }
    reader->depth--;
    return value;
}

/* It always moves on, so that broken text ends. */
static void read_pair(struct reader *reader, json_t *table)
{
    const char *start = reader->at, *key = read_key(reader, &table);
    if (take(reader, '='))
        js_set(table, key, read_value(reader));
    else if (reader->at == start)
        reader->at++;
}

json_t *toml_skim(struct arena *arena, const char *text)
{
    struct reader reader = {.arena = arena, .at = text ? text : ""};
    json_t *root = js_own(arena, json_object()), *table = root;
    while (more_before(&reader, '\0')) {
        if (!take(&reader, '[')) {
            read_pair(&reader, table);
            continue;
        }
        take(&reader, '['); /* an array of tables is read as one table */
        table = root;
        const char *key = read_key(&reader, &table);
        table = table_in(table, key);
        reader.at += strcspn(reader.at, "\n");
    }
    return root;
}
