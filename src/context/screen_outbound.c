#include "context/screen.h"

#include <string.h>

#include "base/str.h"
#include "catalog/secrets.h"

static void note_own_keys(const struct secrets *secrets, const char *text, json_t *found)
{
    for (const char **key = secrets->keys; *key; key++) {
        json_int_t line = 1;
        for (const char *at = text, *next; (next = strstr(at, *key)); at = next + 1) {
            line += (json_int_t)str_count_lines(at, next);
            js_push(found, json_pack("{sssI}", "kind", "configured API key", "line", line));
        }
    }
}

const char *screen_outbound(struct catalog *catalog, struct arena *arena, const char *text,
                            json_t *found)
{
    struct secrets secrets = secrets_collect(catalog);
    note_own_keys(&secrets, text, found);
    text = secrets_scrub(&secrets, arena, text);
    const json_t *wanted = js_at(catalog->settings, "redact_secrets");
    return json_is_false(wanted) ? text : screen_text(arena, text, found);
}
