#include "knowledge/minilm/install.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/embed.h"
#include "base/str.h"
#include "knowledge/minilm/layout.h"
#include "knowledge/minilm/onnx.h"
#include "knowledge/minilm/source.h"
#include "net/url.h"
#include "os/dynamic.h"
#include "os/file.h"
#include "os/libs/libcrypto.h"
#include "os/lock.h"
#include "os/path.h"

#define RUNTIME_SETTING "CONSULT_ONNXRUNTIME"
#define OWN_RUNTIME_REMEDY                                                                       \
    "Install ONNX Runtime with your package manager, or set " RUNTIME_SETTING " to the path of " \
    "its shared library."

struct installer {
    struct arena *arena;
    const struct catalog *catalog;
    const json_t *pins; /* data/embedder.json */
    struct source source;
    const char *folder, *staging;
};

static const char *setting_or_pin(const struct installer *installer, const char *variable,
                                  const char *key)
{
    const char *value = catalog_variable(installer->catalog, variable);
    return value ? value : js_str(installer->pins, key);
}

static int choose_source(struct installer *installer, const char *from, struct error *err)
{
    struct arena *arena = installer->arena;
    struct source *source = &installer->source;
    if (from && !url_is_valid(from)) {
        source->folder = path_absolute(arena, NULL, from);
        if (file_is_folder(source->folder))
            return 0;
        return fail_with(err, ERROR_INVALID_INPUT,
                         "\"%s\" is neither a folder nor an http:// or https:// URL. Give --from "
                         "one of those.",
                         from);
    }
    const char *hub = from ? from : setting_or_pin(installer, "HF_ENDPOINT", "hub");
    source->index_url = setting_or_pin(installer, "PIP_INDEX_URL", "index");
    if (!url_is_valid(hub) || !url_is_valid(source->index_url))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s is not an http:// or https:// URL. Correct it, or unset it.",
                         url_is_valid(hub) ? "PIP_INDEX_URL" : "HF_ENDPOINT");
    source->repository_url = url_append(
        arena, hub, arena_printf(arena, "/%s/resolve/main", js_str(installer->pins, "repository")));
    return 0;
}

static bool runtime_works(const char *path)
{
    struct error ignored;
    return onnx_check(path, &ignored) == 0;
}

/* The names come sorted, so one without a version, which outlives upgrades, is tried first. */
static const char *runtime_in(struct arena *arena, const char *folder)
{
    for (const char **name = file_list(arena, folder); *name; name++) {
        const char *path = path_join(arena, folder, *name);
        bool is_runtime =
            str_starts(*name, "libonnxruntime.so") || str_eq(*name, "libonnxruntime.dylib");
        if (is_runtime && runtime_works(path))
            return path;
    }
    return NULL;
}

static const char *system_runtime(const struct installer *installer)
{
    struct arena *arena = installer->arena;
    const char *conda = catalog_variable(installer->catalog, "CONDA_PREFIX");
    const char *found =
        conda ? runtime_in(arena, path_join(arena, path_absolute(arena, NULL, conda), "lib"))
              : NULL;
    const char **folder = js_names(arena, js_at(installer->pins, "library_folders"));
    for (; !found && *folder; folder++)
        found = runtime_in(arena, *folder);
    return found;
}

static int link_runtime(const char *runtime, const char *staged, struct error *err)
{
    if (symlink(runtime, staged) == 0)
        return 0;
    return fail_with(err, ERROR_INTERNAL, "Cannot make the link %s: %s. Check its folder.", staged,
                     strerror(errno));
}

static int check_runtime(const char *path, struct error *err)
{
    struct error cause;
    if (onnx_check(path, &cause) == 0)
        return 0;
    return fail_with(err, cause.kind, "%s " OWN_RUNTIME_REMEDY, cause.message);
}

/* A copy of consult's own is judged by its checksum, since loading a damaged one could crash. */
static bool runtime_is_sound(const char *path, const json_t *pins)
{
    struct stat info;
    if (lstat(path, &info) == 0 && S_ISLNK(info.st_mode))
        return runtime_works(path);
    return source_matches(js_at(pins, "library"), path);
}

static int stage_runtime(const struct installer *installer, struct error *err)
{
    struct arena *arena = installer->arena;
    const char *present = path_join(arena, installer->folder, MINILM_RUNTIME);
    const char *staged = path_join(arena, installer->staging, MINILM_RUNTIME);
    const char *chosen = catalog_variable(installer->catalog, RUNTIME_SETTING);
    if (chosen) {
        chosen = path_absolute(arena, NULL, chosen);
        if (check_runtime(chosen, err) < 0)
            return -1;
        bool is_in_use = str_eq(path_real(arena, chosen), path_real(arena, present));
        return is_in_use ? 0 : link_runtime(chosen, staged, err);
    }
    const json_t *pins = json_object_get(js_at(installer->pins, "runtimes"), dynamic_platform());
    if (runtime_is_sound(present, pins))
        return 0;
    const char *found = system_runtime(installer);
    if (found)
        return link_runtime(found, staged, err);
    if (!pins)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "There is no ONNX Runtime to download for this kind of "
                         "machine. " OWN_RUNTIME_REMEDY);
    if (source_get_runtime(&installer->source, pins, staged, err) < 0)
        return -1;
    return check_runtime(staged, err);
}

static int stage_model_file(const struct installer *installer, const char *key, const char *name,
                            struct error *err)
{
    const json_t *pin = js_at(installer->pins, key);
    if (source_matches(pin, path_join(installer->arena, installer->folder, name)))
        return 0;
    return source_get_model_file(&installer->source, pin,
                                 path_join(installer->arena, installer->staging, name), err);
}

static int publish(const struct installer *installer, bool *changed, struct error *err)
{
    static const char *const names[] = {MINILM_RUNTIME, MINILM_VOCABULARY, MINILM_MODEL};
    if (file_make_folder(installer->folder, err) < 0)
        return -1;
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *staged = path_join(installer->arena, installer->staging, names[i]);
        const char *path = path_join(installer->arena, installer->folder, names[i]);
        if (!file_exists(staged))
            continue;
        if (rename(staged, path) < 0)
            return fail_with(err, ERROR_INTERNAL, "Cannot replace %s: %s. Remove it and try again.",
                             path, strerror(errno));
        *changed = true;
    }
    return 0;
}

static void remove_staging(const struct installer *installer)
{
    for (const char **name = file_list(installer->arena, installer->staging); *name; name++)
        unlink(path_join(installer->arena, installer->staging, *name));
    rmdir(installer->staging);
}

static int install(const struct installer *installer, bool *changed, struct error *err)
{
    remove_staging(installer); /* of a run that was killed */
    bool is_staged = file_make_folder(installer->staging, err) == 0 &&
                     stage_runtime(installer, err) == 0 &&
                     stage_model_file(installer, "vocabulary", MINILM_VOCABULARY, err) == 0 &&
                     stage_model_file(installer, "model", MINILM_MODEL, err) == 0;
    int status = is_staged ? publish(installer, changed, err) : -1;
    remove_staging(installer);
    return status;
}

int minilm_install(const struct library *library, const char *from, struct minilm_install *outcome,
                   struct error *err)
{
    struct arena *arena = library->arena;
    const char *home = library->catalog->home;
    struct installer installer = {
        .arena = arena,
        .catalog = library->catalog,
        .pins = must(js_read(arena, embed_text("embedder.json"))),
        .source.library = library,
        .folder = path_join(arena, home, MINILM_FOLDER),
        .staging = path_join(arena, home, MINILM_FOLDER ".partial"),
    };
    struct lock *lock;
    if (libcrypto_need(err) < 0 || choose_source(&installer, from, err) < 0 ||
        lock_try(path_join(arena, home, MINILM_FOLDER ".lock"), &lock, err) < 0)
        return -1;
    if (!lock)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "Another `consult docs setup` is running. Wait for it to finish.");
    *outcome = (struct minilm_install){.folder = installer.folder};
    int status = install(&installer, &outcome->changed, err);
    outcome->runtime = path_real(arena, path_join(arena, installer.folder, MINILM_RUNTIME));
    lock_free(lock);
    return status;
}
