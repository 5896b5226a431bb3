#include "os/self.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>

#include "base/str.h"
#include "os/companion.h"
#include "os/env.h"
#include "os/path.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>

static const char *started_as(struct arena *arena)
{
    char path[PATH_MAX];
    uint32_t size = sizeof path;
    return _NSGetExecutablePath(path, &size) == 0 ? arena_strdup(arena, path) : "";
}

static const char *running_file(struct arena *arena)
{
    return path_real(arena, started_as(arena));
}
#else
#include <sys/auxv.h>

static const char *started_as(struct arena *arena)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands the address over as a number */
    const char *path = (const char *)getauxval(AT_EXECFN);
    return arena_strdup(arena, path ? path : "");
}

static const char *running_file(struct arena *arena)
{
    return path_real(arena, "/proc/self/exe");
}
#endif

const char *self_file(struct arena *arena)
{
    if (companion_is_self())
        return running_file(arena);
    const char *program = companion_path(arena);
    return program ? path_real(arena, program) : NULL;
}

/* What is called `name` in the same folder as `path`, with links left as they are if possible. */
static const char *beside(struct arena *arena, const char *path, const char *name)
{
    const char *whole = path_absolute(arena, NULL, path);
    const char *folder = path_parent(arena, str_replace(arena, whole, "/./", "/"));
    if (strstr(whole, "/../"))
        folder = path_real(arena, folder);
    return folder ? path_join(arena, folder, name) : NULL;
}

/*
 * The script that the Python package started us with. Children inherit the variable, so it counts
 * only if the script is PREFIX/bin/NAME, and this file is in the packages of that same prefix.
 */
static const char *python_script(struct arena *arena, const char *file, const char *name)
{
    const char *launcher = env_get("CONSULT_LAUNCHER");
    const char *script = launcher ? beside(arena, launcher, name) : NULL;
    const char *real = script ? path_real(arena, script) : NULL;
    const char *prefix = real ? path_parent(arena, path_parent(arena, real)) : NULL;
    if (!prefix || !path_within(file, prefix))
        return NULL;
    const char *pattern = "/lib*/python*/*-packages/consult/_native/bin/consult";
    return fnmatch(pattern, file + strlen(prefix), FNM_PATHNAME) == 0 ? script : NULL;
}

/* PREFIX/Cellar/FORMULA/VERSION goes at an upgrade, and PREFIX/opt/FORMULA leads to the next. */
static const char *homebrew_link(struct arena *arena, const char *file)
{
    const char *cellar = strstr(file, "/Cellar/");
    const char *formula = cellar ? cellar + strlen("/Cellar/") : NULL;
    const char *version = formula ? strchr(formula, '/') : NULL;
    const char *rest = version ? strchr(version + 1, '/') : NULL;
    return rest ? arena_printf(arena, "%.*s/opt/%.*s%s", (int)(cellar - file), file,
                               (int)(version - formula), formula, rest)
                : NULL;
}

const char *self_path(struct arena *arena, const char *name)
{
    const char *file = self_file(arena);
    const char *script = file ? python_script(arena, file, name) : NULL;
    if (!file || script)
        return script;
    const char *started = beside(arena, started_as(arena), name);
    if (!started || !str_eq(path_real(arena, started), file))
        started = file;
    const char *link = homebrew_link(arena, started);
    return link && str_eq(path_real(arena, link), file) ? link : started;
}

bool self_is_passing(struct arena *arena)
{
    static const char *const places[] = {
        "*/_npx/*/node_modules/*",     /* npx */
        "*/bunx-*/node_modules/*",     /* bunx */
        "*/.pnpm/*/node_modules/*",    /* pnpm has a folder for each version, */
        "*/pnpm/*/node_modules/*",     /* as do its store and the cache of `pnpm dlx` */
        "*/archive-v[0-9]*/_native/*", /* uvx */
        "*/.cache/pipx/*/_native/*",   /* `pipx run`, */
        "*/Caches/pipx/*/_native/*",   /* on macOS, */
        "*/pipx/.cache/*/_native/*",   /* and under $PIPX_HOME */
    };
    const char *file = self_file(arena);
    for (size_t i = 0; file && i < COUNT(places); i++)
        if (fnmatch(places[i], file, 0) == 0)
            return true;
    return false;
}
