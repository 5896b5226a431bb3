#include "knowledge/walk.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/str.h"
#include "context/change.h"
#include "context/git.h"
#include "knowledge/extract.h"
#include "knowledge/walk_ignore.h"
#include "os/file.h"
#include "os/path.h"

#define LISTING_LIMIT (256 * MIB)

/* Names of files and folders, with spaces between. */
static const char unwanted[] =
    /* Tools' own. */
    ".git .hg .svn .gitignore .gitattributes .gitmodules node_modules bower_components .venv venv "
    "site-packages __pycache__ .*_cache .cache .tox .gradle .idea .next .terraform ~$* .~lock.* "
    "._* "
    /* Secrets. */
    ".env .env.* *.env .envrc .ssh .aws .gnupg .kube .netrc .npmrc .pypirc .pgpass .htpasswd "
    ".git-credentials credentials credentials.json id_rsa* id_dsa* id_ecdsa* id_ed25519* *.pem "
    "*.key *.ppk *.p8 *.tfstate *.tfstate.* "
    /* Text that no person wrote. */
    "*.min.js *.min.css *.map *.svg";

struct walk {
    struct arena *arena;
    const struct roots *roots;
    const char **unwanted;
    json_t *found;
};

static void visit_folder(struct walk *walk, const char *folder, const struct ignore *rules);

static bool is_unwanted(const struct walk *walk, const char *name)
{
    for (const char **pattern = walk->unwanted; *pattern; pattern++)
        if (fnmatch(*pattern, name, FNM_CASEFOLD) == 0)
            return true;
    return change_is_lock_file(name) || roots_is_store(name);
}

/* One that cannot be read is kept, so that adding it says why. */
static bool may_hold_text(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (fd < 0)
        return true;
    char bytes[4 * KIB + 1] = {0};
    ssize_t length = read(fd, bytes, sizeof bytes - 1);
    close(fd);
    return length < 0 ||
           extract_is_worth_trying(path, &(struct buf){.data = bytes, .length = (size_t)length});
}

/* Links are passed over: what one leads to inside the folder is met under its own name. */
static void visit(struct walk *walk, const char *path, const struct ignore *rules)
{
    struct stat info;
    if (!roots_hold(walk->roots, path) || lstat(path, &info) < 0 ||
        ignore_matches(rules, path, S_ISDIR(info.st_mode)))
        return;
    if (S_ISDIR(info.st_mode))
        visit_folder(walk, path, rules);
    else if (S_ISREG(info.st_mode) && may_hold_text(path))
        js_push(walk->found, json_string_nocheck(path));
}

/* An index can name anything, and a tracked folder may since have become a link. */
static void visit_listed(struct walk *walk, const char *folder, const char *path)
{
    struct arena *arena = arena_new();
    bool wanted =
        str_eq(path_real(arena, path), path) && path_within(path, folder) && !str_eq(path, folder);
    const char **name = str_split(arena, wanted ? path + strlen(folder) : "", '/');
    for (; wanted && *name; name++)
        wanted = !is_unwanted(walk, *name);
    arena_free(arena);
    if (wanted)
        visit(walk, path, NULL);
}

/* False if git cannot say. It lists a submodule or an inner repository as one folder. */
static bool visit_by_git(struct walk *walk, const char *folder)
{
    struct error ignored;
    const struct git *git = git_open(walk->arena, walk->roots, folder, &ignored);
    const char *const args[] = {"ls-files",           "-z", "--cached", "--others",
                                "--exclude-standard", "--", folder,     NULL};
    const struct process_result *list = git ? git_run(git, args, LISTING_LIMIT, &ignored) : NULL;
    if (!list)
        return false;
    for (size_t at = 0; at < list->output_length; at += strlen(list->output + at) + 1) {
        const char *name = list->output + at;
        name = arena_strndup(walk->arena, name, strlen(name) - str_ends(name, "/"));
        visit_listed(walk, folder, path_join(walk->arena, git->visible, name));
    }
    return true;
}

static bool is_repository(struct arena *arena, const char *folder)
{
    return file_exists(path_join(arena, folder, ".git"));
}

static void visit_by_rules(struct walk *walk, const char *folder, const struct ignore *rules)
{
    rules = ignore_load(walk->arena, rules, folder);
    for (const char **name = file_list(walk->arena, folder); *name; name++)
        if (!is_unwanted(walk, *name))
            visit(walk, path_join(walk->arena, folder, *name), rules);
}

static void visit_folder(struct walk *walk, const char *folder, const struct ignore *rules)
{
    if (!is_repository(walk->arena, folder) || !visit_by_git(walk, folder))
        visit_by_rules(walk, folder, rules);
}

/* Loads the rules above a folder, from the top of its repository. False if it is in none. */
static bool inherit(struct arena *arena, const char *folder, const struct ignore **rules)
{
    if (is_repository(arena, folder))
        return true;
    const char *parent = path_parent(arena, folder);
    if (str_eq(folder, "/") || !inherit(arena, parent, rules))
        return false;
    *rules = ignore_load(arena, *rules, parent);
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Git lists a file more than once while it has a merge conflict. */
static const char **sorted_once(struct arena *arena, const json_t *found)
{
    const char **paths = arena_array(arena, json_array_size(found) + 1, sizeof *paths);
    size_t count = 0, kept = 0;
    js_each (path, found)
        paths[count++] = json_string_value(path);
    qsort(paths, count, sizeof *paths, compare_paths);
    for (size_t i = 0; i < count; i++)
        if (!kept || !str_eq(paths[i], paths[kept - 1]))
            paths[kept++] = paths[i];
    paths[kept] = NULL;
    return paths;
}

const char **walk_folder(struct arena *arena, const struct roots *roots, const char *folder,
                         struct error *err)
{
    const char *real = roots_resolve(arena, roots, folder, err);
    if (!real)
        return NULL;
    if (!file_is_folder(real) || access(real, R_OK | X_OK) < 0)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "%s is not a folder that can be read. Check the path and its permissions.",
                         folder);
    struct walk walk = {arena, roots, str_split(arena, unwanted, ' '), js_own(arena, json_array())};
    const struct ignore *rules = NULL;
    if (!inherit(arena, real, &rules) || !visit_by_git(&walk, real))
        visit_by_rules(&walk, real, rules);
    return sorted_once(arena, walk.found);
}
