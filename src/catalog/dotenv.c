#include "catalog/dotenv.h"

#include <string.h>

#include "base/str.h"
#include "os/file.h"

#define BLANK " \t"
#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define DOTENV_LIMIT MIB

static const char *read_value(struct arena *arena, const char *text)
{
    const char *close = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
    if (close)
        return arena_strndup(arena, text + 1, (size_t)(close - text) - 1);
    size_t length = 0;
    while (text[length] && !(text[length] == '#' && (!length || strchr(BLANK, text[length - 1]))))
        length++;
    return str_trim(arena, arena_strndup(arena, text, length));
}

json_t *dotenv_parse(struct arena *arena, const char *text)
{
    json_t *variables = js_own(arena, json_object());
    for (const char **lines = str_split(arena, text, '\n'); *lines; lines++) {
        const char *name = *lines;
        if (str_starts(name, "export ") || str_starts(name, "export\t"))
            name += strlen("export") + strspn(name + strlen("export"), BLANK);
        size_t length = strspn(name, NAME_BYTES);
        const char *equals = name + length + strspn(name + length, BLANK);
        if (length && *equals == '=')
            js_set_str(variables, arena_strndup(arena, name, length),
                       read_value(arena, equals + 1 + strspn(equals + 1, BLANK)));
    }
    return variables;
}

json_t *dotenv_read(struct arena *arena, const char *path, struct error *err)
{
    bool present = file_exists(path) && !file_is_folder(path);
    const char *text = present ? file_read_text(arena, path, DOTENV_LIMIT, err) : "";
    return text ? dotenv_parse(arena, text) : NULL;
}
