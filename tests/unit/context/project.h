/* A fixture: each test runs in an empty folder `project`, inside a throw-away home directory. */
#ifndef TESTS_CONTEXT_PROJECT_H
#define TESTS_CONTEXT_PROJECT_H

#include <stdlib.h>
#include <unistd.h>

#include "os/env.h"
#include "os/path.h"
#include "os/process.h"
#include "unit.h"

static inline void shell(struct arena *arena, const char *script)
{
    struct error err;
    const char *env[] = {arena_printf(arena, "PATH=%s", env_get("PATH")),
                         arena_printf(arena, "HOME=%s", env_get("HOME")), NULL};
    struct process_spec spec = {(const char *[]){"sh", "-ec", script, NULL}, env, NULL};
    const struct process_result *result = process_run(arena, &spec, MIB, 30000, &err);
    if (!result || result->code != 0)
        fail_msg("%s: %s", script, result ? result->errors : err.message);
}

static inline int project_setup(void **state)
{
    arena_setup(state);
    const char *parent = env_get("TMPDIR") ? env_get("TMPDIR") : "/tmp";
    char *home = mkdtemp(arena_printf(*state, "%s/context.XXXXXX", parent));
    if (!home || chdir(home) < 0)
        return -1;
    setenv("HOME", path_real(*state, "."), 1);
    unsetenv("CONSULT_TRUSTED_REPO_ROOTS");
    shell(*state, "mkdir project");
    return chdir("project");
}

static inline int project_teardown(void **state)
{
    int status = chdir("/");
    shell(*state, "rm -rf \"$HOME\"");
    arena_teardown(state);
    return status;
}

#define project_test(test) cmocka_unit_test_setup_teardown(test, project_setup, project_teardown)

#endif
