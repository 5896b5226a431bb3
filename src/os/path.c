#include "os/path.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "os/env.h"

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
    return arena_printf(arena, "%s%s%s", folder, str_ends(folder, "/") ? "" : "/", name);
}

const char *path_absolute(struct arena *arena, const char *base, const char *path)
{
    const char *home = env_user_home(arena);
    if (home && (str_eq(path, "~") || str_starts(path, "~/")))
        return arena_printf(arena, "%s%s", home, path + 1);
    if (*path == '/')
        return path;
    base = base ? base : env_cwd(arena);
    return base ? path_join(arena, base, path) : path;
}

const char *path_real(struct arena *arena, const char *path)
{
    char *real = realpath(path, NULL);
    return real ? arena_defer(arena, free, real) : NULL;
}

const char *path_parent(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : arena_strndup(arena, path, (size_t)(slash - path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_within(const char *path, const char *folder)
{
    if (!str_starts(path, folder))
        return false;
    char next = path[strlen(folder)];
    return !next || next == '/' || str_ends(folder, "/");
}

const char *path_display(struct arena *arena, const char *path)
{
    const char *home = env_user_home(arena);
    if (!home || str_ends(home, "/") || !path_within(path, home))
        return path;
    return arena_printf(arena, "~%s", path + strlen(home));
}
