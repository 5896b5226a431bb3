#include "backends/agents/files.h"

#include <string.h>

#include "base/jsonc.h"
#include "base/str.h"
#include "base/toml.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"

#define FILE_LIMIT (4 * MIB)

char *files_text(struct arena *arena, const char *path)
{
    struct error ignored;
    return file_read_text(arena, path, FILE_LIMIT, &ignored);
}

json_t *files_json(struct arena *arena, const char *path)
{
    char *text = files_text(arena, path);
    if (text)
        jsonc_blank(text);
    return js_read(arena, text);
}

const char **files_of_project(struct arena *arena, const char *folder, const char *const *names)
{
    json_t *found = js_own(arena, json_array());
    const char *home = env_user_home(arena), *real = path_real(arena, folder), *below = NULL;
    home = home ? path_real(arena, home) : NULL;
    for (folder = real ? real : folder; !str_eq(folder, below);
         folder = path_parent(arena, folder)) {
        below = folder;
        for (const char *const *name = names; *name && !str_eq(folder, home); name++)
            if (file_exists(path_join(arena, folder, *name)))
                js_push(found, json_string_nocheck(path_join(arena, folder, *name)));
    }
    return js_names(arena, found);
}

const char *files_own(const struct catalog *catalog, const char *name)
{
    const char *home = path_absolute(catalog->arena, NULL, catalog->home);
    return arena_printf(catalog->arena, "%s/agents/%s", home, name);
}

const char *files_keep(const struct catalog *catalog, const char *name, const char *text,
                       struct error *err)
{
    const char *path = files_own(catalog, name);
    if (str_eq(files_text(catalog->arena, path), text))
        return path;
    if (file_make_folder(path_parent(catalog->arena, path), err) < 0 ||
        file_write(path, text, strlen(text), err) < 0)
        return NULL;
    return path;
}

json_t *files_toml(struct arena *arena, const char *path)
{
    struct error ignored;
    const char *text = files_text(arena, path);
    const struct toml *toml = text ? toml_parse(arena, text, &ignored) : NULL;
    return toml ? toml->root : NULL;
}
