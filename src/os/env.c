#include "os/env.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __APPLE__
#include <crt_externs.h>
#endif

#include "base/str.h"

const char *env_get(const char *name)
{
    const char *value = getenv(name);
    return str_blank(value) ? NULL : value;
}

const char *const *env_all(void)
{
#ifdef __APPLE__
    return (const char *const *)*_NSGetEnviron(); /* a shared library cannot link to `environ` */
#else
    return (const char *const *)environ;
#endif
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
