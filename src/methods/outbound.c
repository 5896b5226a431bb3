#include "methods/outbound.h"

#include <string.h>

#include "catalog/secrets.h"
#include "context/screen.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"

const char *outbound_folder(const struct setup *setup, struct error *err)
{
    const char *folder = js_str_or(setup->args, "cwd", ".");
    bool user_set_roots = env_get("CONSULT_TRUSTED_REPO_ROOTS") ||
                          *js_names(setup->arena, js_at(setup->catalog->settings, "trusted_roots"));
    const char *real =
        roots_resolve(setup->arena, user_set_roots ? setup->roots : NULL, folder, err);
    if (real && !file_is_folder(real))
        return fail_null(err, ERROR_INVALID_INPUT, "cwd must be a folder, and %s is not one.",
                         folder);
    return real;
}

const char *outbound_empty_folder(const struct setup *setup, struct error *err)
{
    const char *folder = path_join(setup->arena, setup->catalog->home, "empty");
    return file_make_folder(folder, err) == 0 ? folder : NULL;
}

static void note_own_keys(const struct secrets *secrets, const char *text, json_t *found)
{
    for (const char **key = secrets->keys; *key; key++) {
        json_int_t line = 1;
        for (const char *at = text, *next; (next = strstr(at, *key)); at = next + 1) {
            for (; at < next; at++)
                line += *at == '\n';
            js_push(found, json_pack("{sssI}", "kind", "configured API key", "line", line));
        }
    }
}

const char *outbound_screen(const struct setup *setup, const char *text, json_t *found)
{
    struct secrets secrets = secrets_collect(setup->catalog);
    note_own_keys(&secrets, text, found);
    text = secrets_scrub(&secrets, setup->arena, text);
    const json_t *wanted = js_at(setup->catalog->settings, "redact_secrets");
    return json_is_false(wanted) ? text : screen_text(setup->arena, text, found);
}
