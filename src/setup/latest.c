#include "setup/latest.h"

#include <string.h>

#include "base/json.h"
#include "base/list.h"
#include "base/str.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "os/self.h"

#define TAG "@latest"
#define BUILD_FIELD "consultBuild" /* a digest of the package's programs, from scripts/bundle/ */
#define TEXT_LIMIT MIB
#define REGISTRY_TIMEOUT_MS 60000
#define COMPLAINT_LIMIT 200

/* The package.json above native/PLATFORM/bin/consult, or NULL. */
static const json_t *own_manifest(struct arena *arena)
{
    const char *file = self_file(arena);
    if (!file || !strstr(file, "/node_modules/"))
        return NULL;
    const char *path = path_join(arena, path_parent(arena, file), "../../../package.json");
    const json_t *manifest = js_read(arena, file_head(arena, path, TEXT_LIMIT));
    bool is_ours =
        js_str(manifest, BUILD_FIELD) && js_str(manifest, "name") && js_str(manifest, "version");
    return is_ours ? manifest : NULL;
}

const char *latest_own_release(struct arena *arena)
{
    const char *name = js_str(own_manifest(arena), "name");
    return name ? arena_printf(arena, "%s" TAG, name) : NULL;
}

/* A package that was installed from a file may share its name with a stranger's. */
static int check_registry(struct arena *arena, const json_t *manifest, struct error *err)
{
    const char *package =
        arena_printf(arena, "%s@%s", js_str(manifest, "name"), js_str(manifest, "version"));
    struct process_spec spec = {
        .argv = (const char *const[]){"npm", "view", "--prefer-online", "--fetch-retries=0",
                                      package, BUILD_FIELD, NULL},
        .env = env_all(),
        .cwd = "/", /* away from any project's .npmrc */
    };
    const struct process_result *view =
        process_run(arena, &spec, TEXT_LIMIT, REGISTRY_TIMEOUT_MS, err);
    if (!view)
        return -1;
    if (view->code != 0 && !strstr(view->errors, "E404"))
        return fail_with(err, ERROR_UPSTREAM,
                         "`npm view %s` failed (%s). Mend that, or leave out `--latest`.", package,
                         view->end == PROCESS_EXITED
                             ? str_excerpt(arena, view->errors, COMPLAINT_LIMIT)
                             : "it gave no answer");
    if (!str_eq(str_trim(arena, view->output), js_str(manifest, BUILD_FIELD)))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "This consult is not what npm's registry has as %s, so `--latest` could "
                         "start someone else's program. Install it from the registry, or leave "
                         "out `--latest`.",
                         package);
    return 0;
}

int latest_check(struct arena *arena, struct error *err)
{
    const json_t *manifest = own_manifest(arena);
    if (!manifest)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "This consult was not installed from npm, so there is no package for npx "
                         "to start. Leave out `--latest`, and upgrade it as you installed it.");
    if (!process_find(arena, "npx"))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "npx is not on PATH. Put it there, or leave out `--latest`.");
    return check_registry(arena, manifest, err);
}

const char *latest_release_of(const char *const *words)
{
    bool is_npx = words[0] && str_eq(path_name(words[0]), "npx") && str_eq(words[1], "-y");
    return is_npx && str_ends(words[2], TAG) ? words[2] : NULL;
}

const char **latest_words(struct arena *arena, const char *release, const char *old_npx)
{
    const char *npx = old_npx ? process_find(arena, old_npx) : NULL;
    npx = npx ? npx : process_find(arena, "npx");
    if (!npx)
        return NULL;
    return list_join(arena, (const char *const[]){npx, NULL},
                     (const char *const[]){"-y", release, NULL});
}

const char *latest_search_path(struct arena *arena, const char *const *words)
{
    if (!latest_release_of(words))
        return NULL;
    const char *folder = path_parent(arena, words[0]);
    if (str_index(str_split(arena, PROCESS_DEFAULT_PATH, ':'), folder) >= 0)
        return NULL;
    return arena_printf(arena, "%s:/usr/local/bin:" PROCESS_DEFAULT_PATH, folder);
}
