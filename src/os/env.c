#include "os/env.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/str.h"
#include "os/system.h"

const char *env_get(const char *name)
{
    const char *value = getenv(name);
    return str_blank(value) ? NULL : value;
}

const char *const *env_all(void)
{
    return (const char *const *)system_environment();
}

const char *env_user_home(struct arena *arena)
{
    if (env_get("HOME"))
        return env_get("HOME");
    struct passwd entry, *found = NULL;
    char strings[4096];
    getpwuid_r(getuid(), &entry, strings, sizeof strings, &found);
    return found ? arena_strdup(arena, found->pw_dir) : NULL;
}

const char *env_cwd(struct arena *arena)
{
    return arena_defer(arena, free, getcwd(NULL, 0));
}
