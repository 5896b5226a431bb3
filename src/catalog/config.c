#include "catalog/config.h"

#include <string.h>

#include "base/jsonc.h"
#include "base/str.h"
#include "catalog/config_check.h"
#include "os/file.h"
#include "os/path.h"

static const char *const file_names[] = {
    [CONFIG_STANCES] = "stances.json",
    [CONFIG_MODELS] = "models.json",
    [CONFIG_MAIN] = "config.json",
};

/* consult-mcp-server's name for `model`. */
static void rename_litellm_ids(json_t *layer)
{
    const char *alias;
    json_t *row;
    json_object_foreach (js_at(layer, "models"), alias, row)
        if (js_at(row, "litellm_id") && !js_at(row, "model"))
            json_object_set(row, "model", js_at(row, "litellm_id"));
}

json_t *config_read(struct arena *arena, const char *home, enum config_file file,
                    const json_t *below, struct error *err)
{
    const char *path = path_join(arena, home, file_names[file]);
    if (!file_exists(path))
        return js_own(arena, json_object());
    char *text = file_read_text(arena, path, CONFIG_LIMIT, err);
    if (!text)
        return NULL;
    jsonc_blank(text);
    if (str_blank(text))
        return js_own(arena, json_object());

    json_t *layer = js_own(arena, js_parse(text, strlen(text), err));
    if (!layer)
        return fail_null(err, ERROR_INVALID_INPUT, "%s, %s. Mend the JSON there and try again.",
                         path_display(arena, path), err->message);
    if (file == CONFIG_STANCES)
        layer = js_own(arena, json_pack("{sO}", "stances", layer));

    struct config_fault fault;
    rename_litellm_ids(layer);
    if (config_check(arena, layer, below, &fault))
        return layer;
    return fail_null(err, ERROR_INVALID_INPUT, "%s, line %d: %s", path_display(arena, path),
                     jsonc_line(text, fault.keys + (file == CONFIG_STANCES)), fault.message);
}
