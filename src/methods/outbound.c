#include "methods/outbound.h"

#include "os/env.h"
#include "os/file.h"
#include "os/path.h"

const char *outbound_folder(const struct setup *setup, struct error *err)
{
    const char *folder = js_str_or(setup->args, "cwd", ".");
    bool user_set_roots = env_get("CONSULT_TRUSTED_REPO_ROOTS") ||
                          *js_names(setup->arena, js_at(setup->catalog->settings, "trusted_roots"));
    const char *real =
        roots_resolve(setup->arena, user_set_roots ? setup->roots : NULL, folder, err);
    if (real && !file_is_folder(real))
        return fail_null(err, ERROR_INVALID_INPUT, "cwd must be a folder, and %s is not one.",
                         folder);
    return real;
}

const char *outbound_empty_folder(const struct setup *setup, struct error *err)
{
    const char *folder = path_join(setup->arena, setup->catalog->home, "empty");
    return file_make_folder(folder, err) == 0 ? folder : NULL;
}
