#include "os/self.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>

#include "base/str.h"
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

const char *self_path(struct arena *arena, const char *name)
{
    const char *real = running_file(arena);
    const char *started = path_absolute(arena, NULL, started_as(arena));
    if (!str_eq(path_name(started), name) || !str_eq(path_real(arena, started), real))
        return real;
    if (!strstr(started, "/../"))
        return str_replace(arena, started, "/./", "/");
    const char *folder = path_real(arena, path_parent(arena, started));
    return folder ? path_join(arena, folder, name) : real;
}
