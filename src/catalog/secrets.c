#include "catalog/secrets.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "catalog/tracing.h"
#include "catalog/vault.h"
#include "os/env.h"

#define REDACTED "[redacted key]"

/* Local servers are given stand-ins such as "anything" and "lm-studio", which are ordinary words.
 */
static bool is_stand_in(const char *key)
{
    return strlen(key) < 8 || (strlen(key) < 16 && !strpbrk(key, "0123456789"));
}

static void add_key(struct arena *arena, json_t *keys, const char *key)
{
    key = key ? str_trim(arena, key) : "";
    if (!is_stand_in(key) && str_index(js_names(arena, keys), key) < 0)
        js_push(keys, js_text(key));
}

static int longest_first(const void *a, const void *b)
{
    size_t first = strlen(*(const char *const *)a), second = strlen(*(const char *const *)b);
    return (first < second) - (first > second);
}

struct secrets secrets_collect(struct catalog *catalog)
{
    struct arena *arena = catalog->arena;
    json_t *keys = js_own(arena, json_array());
    const char *name;
    json_t *row;
    json_object_foreach (js_at(catalog->settings, "providers"), name, row)
        for (const char **each = js_names(arena, js_at(row, "api_key_env")); *each; each++) {
            add_key(arena, keys, env_get(*each));
            add_key(arena, keys, json_string_value(json_object_get(catalog->home_env, *each)));
            add_key(arena, keys, json_string_value(json_object_get(catalog->cwd_env, *each)));
        }
    for (const char **each = vault_names(catalog->vault); *each; each++)
        add_key(arena, keys, vault_key(catalog->vault, *each, NULL));
    for (const char **each = tracing_credentials(catalog); *each; each++)
        add_key(arena, keys, *each);
    struct secrets secrets = {.keys = js_names(arena, keys)};
    qsort(secrets.keys, json_array_size(keys), sizeof *secrets.keys, longest_first);
    return secrets;
}

const char *secrets_scrub(const struct secrets *secrets, struct arena *arena, const char *text)
{
    for (const char **key = secrets->keys; text && *key; key++)
        if (strstr(text, *key))
            text = str_replace(arena, text, *key, REDACTED);
    return text;
}

const char *secrets_scrub_unfinished(const struct secrets *secrets, struct arena *arena,
                                     const char *text)
{
    text = secrets_scrub(secrets, arena, text);
    size_t length = strlen(text), held_back = 0;
    for (const char **key = secrets->keys; *key; key++)
        for (size_t tail = MIN(strlen(*key), length); tail > held_back; tail--)
            if (!strncmp(text + length - tail, *key, tail))
                held_back = tail;
    return held_back ? arena_strndup(arena, text, length - held_back) : text;
}

void secrets_scrub_json(const struct secrets *secrets, struct arena *arena, json_t *value)
{
    const char *text = json_string_value(value);
    const char *scrubbed = secrets_scrub(secrets, arena, text);
    if (scrubbed != text)
        json_string_set(value, scrubbed);

    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        if (strcmp(key, "provider"))
            secrets_scrub_json(secrets, arena, member);
    js_each (item, value)
        secrets_scrub_json(secrets, arena, item);
}
