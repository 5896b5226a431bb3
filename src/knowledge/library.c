#include "knowledge/library.h"

#include <string.h>

#include "base/str.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"

#define POINTER_LIMIT (4 * KIB)

/* The real path that a one-line file of git's names, relative to `base`; or NULL. */
static const char *follow(struct arena *arena, const char *base, const char *file,
                          const char *prefix)
{
    struct error ignored;
    const char *text = file_read_text(arena, file, POINTER_LIMIT, &ignored);
    if (!str_starts(text, prefix))
        return NULL;
    return path_real(arena, path_absolute(arena, base, str_trim(arena, text + strlen(prefix))));
}

/* A worktree counts as its repository only if that points back, since any folder can claim to be
 * one. */
static const char *repository_of(struct arena *arena, const char *top)
{
    const char *link = path_join(arena, top, ".git");
    const char *own = file_is_folder(link) ? NULL : follow(arena, top, link, "gitdir:");
    if (!own || !str_eq(follow(arena, own, path_join(arena, own, "gitdir"), ""), link))
        return top;
    const char *common = follow(arena, own, path_join(arena, own, "commondir"), "");
    if (!common || !path_within(own, common))
        return top;
    return str_eq(path_name(common), ".git") ? path_parent(arena, common) : common;
}

const char *library_project(struct arena *arena, const char *folder)
{
    const char *real = path_real(arena, folder), *home = env_user_home(arena);
    real = real ? real : folder;
    home = home ? path_real(arena, home) : NULL;
    /* A repository of dotfiles in the home directory does not make all that is under it one
     * project. */
    for (const char *top = real; *top == '/' && top[1] && !str_eq(top, home);
         top = path_parent(arena, top))
        if (file_exists(path_join(arena, top, ".git")))
            return repository_of(arena, top);
    return real;
}
