#include "methods/outbound.h"

#include "os/env.h"
#include "os/file.h"
#include "os/path.h"

/* An agent on this machine may work on any project, until the user says which. */
static bool roots_bind(const struct setup *setup)
{
    return setup->catalog->for_remote || env_get("CONSULT_TRUSTED_REPO_ROOTS") ||
           *js_names(setup->arena, js_at(setup->catalog->settings, "trusted_roots"));
}

const char *outbound_folder(const struct setup *setup, struct error *err)
{
    const char *folder = js_str_or(setup->args, "cwd", ".");
    const char *real =
        roots_resolve(setup->arena, roots_bind(setup) ? setup->roots : NULL, folder, err);
    if (real && !roots_hold(setup->roots, real) && path_within(real, setup->roots->home))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "%s is consult's own, and is never read for an agent. Give another cwd.",
                         folder);
    if (real && !file_is_folder(real))
        return fail_null(err, ERROR_INVALID_INPUT, "cwd must be a folder, and %s is not one.",
                         folder);
    return real;
}

const char *outbound_empty_folder(const struct setup *setup, struct error *err)
{
    const char *folder = path_join(setup->arena, setup->catalog->home, ROOTS_EMPTY_FOLDER);
    return file_make_folder(folder, err) == 0 ? folder : NULL;
}
