#include "context/roots.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "base/str.h"
#include "os/env.h"
#include "os/path.h"

static const char **default_folders(struct arena *arena)
{
    const char **folders = arena_array(arena, 2, sizeof *folders);
    const char *cwd = env_cwd(arena), *home = env_user_home(arena);
    if (!str_eq(cwd, "/") && !(home && str_eq(cwd, path_real(arena, home))))
        folders[0] = cwd;
    return folders;
}

/* Where a folder is, or will be: the home folder is made on first use. */
static const char *real_place(struct arena *arena, const char *path)
{
    const char *real = path_real(arena, path), *parent = path_parent(arena, path);
    if (real || str_eq(parent, path))
        return real ? real : path;
    return path_join(arena, real_place(arena, parent), path_name(path));
}

const struct roots *roots_load(struct arena *arena, const json_t *setting, const char *home)
{
    const char *variable = env_get("CONSULT_TRUSTED_REPO_ROOTS");
    const char **folders = variable                   ? str_split(arena, variable, ':')
                           : json_array_size(setting) ? js_names(arena, setting)
                                                      : default_folders(arena);
    size_t kept = 0;
    for (const char **folder = folders; *folder; folder++) {
        const char *real = path_real(arena, path_absolute(arena, NULL, *folder));
        if (real && !str_blank(*folder))
            folders[kept++] = real;
    }
    folders[kept] = NULL;

    struct roots *roots = arena_alloc(arena, sizeof *roots);
    *roots = (struct roots){folders, real_place(arena, path_absolute(arena, NULL, home))};
    return roots;
}

const struct roots *roots_of_folder(struct arena *arena, const struct roots *like,
                                    const char *folder)
{
    struct roots *roots = arena_alloc(arena, sizeof *roots);
    *roots = (struct roots){arena_array(arena, 2, sizeof *roots->folders), like->home};
    roots->folders[0] = folder;
    return roots;
}

bool roots_is_store(const char *path)
{
    static const char *const names[] = {"consult.db", "consult.db-shm", "consult.db-wal", NULL};
    return str_index(names, path_name(path)) >= 0;
}

bool roots_hold(const struct roots *roots, const char *real_path)
{
    if (!roots)
        return true;
    bool is_own = path_within(real_path, roots->home);
    for (const char **folder = roots->folders; *folder; folder++)
        if (path_within(real_path, *folder) && !(is_own && path_within(roots->home, *folder)))
            return true;
    return false;
}

bool roots_hold_all_of(struct arena *arena, const struct roots *roots, const char *folder)
{
    if (!roots)
        return true;
    const char *real = path_real(arena, folder);
    return str_eq(real, path_join(arena, roots->home, ROOTS_EMPTY_FOLDER)) ||
           (real && roots_hold(roots, real) && !path_within(roots->home, real));
}

/* Whether the caller already knows that this folder exists: it is in a root, or above one. */
static bool is_known(const struct roots *roots, const char *real_path)
{
    for (const char **folder = roots->folders; *folder; folder++)
        if (path_within(*folder, real_path))
            return true;
    return roots_hold(roots, real_path);
}

static const char *refuse(struct arena *arena, const struct roots *roots, const char *path,
                          struct error *err)
{
    const char *list = *roots->folders ? str_join(arena, roots->folders, ", ") : "there are none";
    for (const char **folder = roots->folders; *folder; folder++)
        if (path_within(roots->home, *folder)) {
            list = arena_printf(arena, "%s; but never consult's own %s", list, roots->home);
            break;
        }
    return fail_null(err, ERROR_INVALID_INPUT,
                     "%s does not lead to a place inside the trusted roots (%s). Add its folder to "
                     "CONSULT_TRUSTED_REPO_ROOTS, or to trusted_roots in config.json.",
                     path, list);
}

static const char *cannot_find(const char *path, int cause, struct error *err)
{
    if (cause == ENOENT || cause == ENOTDIR)
        return fail_null(err, ERROR_INVALID_INPUT, "%s does not exist. Check the path.", path);
    return fail_null(err, ERROR_INVALID_INPUT, "Cannot reach %s: %s. Check the path.", path,
                     strerror(cause));
}

/*
 * Goes a name at a time, because the place where a path breaks decides what may be said of it.
 * Neither a broken link nor "/elsewhere/guess/../../root" may tell what exists outside.
 */
static const char *walk(struct arena *arena, const struct roots *roots, const char *path,
                        struct error *err)
{
    const char *rest = path_absolute(arena, NULL, path), *place = "/";
    if (*rest != '/')
        return refuse(arena, roots, path, err);
    while (*(rest += strspn(rest, "/"))) {
        const char *name = arena_strndup(arena, rest, strcspn(rest, "/"));
        rest += strlen(name);
        if (str_eq(name, "..") && !is_known(roots, place))
            return refuse(arena, roots, path, err);
        const char *next = path_join(arena, place, name);
        struct stat info;
        if (lstat(next, &info) < 0 && roots_hold(roots, place))
            return cannot_find(path, errno, err);
        if (!(place = path_real(arena, next)))
            return refuse(arena, roots, path, err);
    }
    return roots_hold(roots, place) ? place : refuse(arena, roots, path, err);
}

static const char *resolve(struct arena *arena, const struct roots *roots, const char *path,
                           struct error *err)
{
    if (strlen(path) >= PATH_MAX)
        return cannot_find(str_excerpt(arena, path, 80), ENAMETOOLONG, err);
    if (roots)
        return walk(arena, roots, path, err);
    const char *real = path_real(arena, path_absolute(arena, NULL, path));
    return real ? real : cannot_find(path, errno, err);
}

const char *roots_resolve(struct arena *arena, const struct roots *roots, const char *path,
                          struct error *err)
{
    const char *real = resolve(arena, roots, path, err);
    if (real && roots_is_store(real))
        return fail_null(
            err, ERROR_INVALID_INPUT,
            "%s is consult's own store, which is never read as a file. `consult export` "
            "writes a run as text.",
            path);
    return real;
}
