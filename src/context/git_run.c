/* Starting git with nothing of the caller's but the way to their own settings. */
#include "context/git.h"

#include <string.h>

#include "base/str.h"
#include "base/utf8.h"
#include "os/env.h"

#define TIMEOUT_S 60
#define CHANGE_TIMEOUT_S 600
#define LINE_LIMIT MIB

static const char *const fixed_variables[] = {
    "LC_ALL=C",
    "GIT_OPTIONAL_LOCKS=0",
    "GIT_LITERAL_PATHSPECS=1",
    "GIT_NO_LAZY_FETCH=1",
    "GIT_ALLOW_PROTOCOL=", /* stops a lazy fetch in a git too old for the line above */
};

/* On macOS, /usr/bin/git needs the last two to find the real one. */
static const char *const passed_variables[] = {
    "HOME", "XDG_CONFIG_HOME", "PATH", "DEVELOPER_DIR", "TMPDIR",
};

static const char **environment(const struct git *git)
{
    struct arena *arena = git->arena;
    size_t count = COUNT(fixed_variables);
    const char **env = arena_array(arena, count + COUNT(passed_variables) + 2, sizeof *env);
    memcpy(env, fixed_variables, sizeof fixed_variables);
    for (size_t i = 0; i < COUNT(passed_variables); i++) {
        const char *value = env_get(passed_variables[i]);
        if (value)
            env[count++] = arena_printf(arena, "%s=%s", passed_variables[i], value);
    }
    if (git->index_file)
        env[count] = arena_printf(arena, "GIT_INDEX_FILE=%s", git->index_file);
    return env;
}

static const char **arguments(const struct git *git, const char *const *args)
{
    size_t count = 0;
    while (args[count])
        count++;
    const char **argv =
        arena_array(git->arena, 1 + json_array_size(git->options) + count + 1, sizeof *argv);
    const char **next = argv;
    *next++ = "git";
    js_each (option, git->options)
        *next++ = json_string_value(option);
    memcpy(next, args, count * sizeof *args);
    return argv;
}

/* Git's complaints quote the files that it read, which a link can put outside the roots. */
static const char *complaint(const struct git *git, const char *errors)
{
    if (git->roots)
        return "";
    const char *line = str_excerpt(git->arena, utf8_repaired(git->arena, errors), 300);
    return arena_printf(git->arena, " (%s)", line);
}

/* "No" is exit code 1, or a silent 128 for a revision such as HEAD@{999}. */
static bool is_answer(const struct process_result *result)
{
    return result->code == 0 || result->code == 1 || (result->code == 128 && !*result->errors);
}

static const struct process_result *run(const struct git *git, const char *const *args,
                                        size_t limit, int64_t timeout_s, struct error *err)
{
    struct process_spec spec = {arguments(git, args), environment(git), git->visible};
    return process_run(git->arena, &spec, limit, timeout_s * 1000, err);
}

const struct process_result *git_run(const struct git *git, const char *const *args, size_t limit,
                                     struct error *err)
{
    const struct process_result *result = run(git, args, limit, TIMEOUT_S, err);
    if (!result)
        return NULL;
    if (result->end == PROCESS_TOO_MUCH_OUTPUT)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "The output of git %s in %s is over the limit of %zu MiB. Choose a nearer "
                         "base, or attach the files that matter.",
                         args[0], git->visible, limit / MIB);
    if (result->end == PROCESS_TIMED_OUT)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "git %s took more than %d s in %s. Save the diff as a file, and attach "
                         "that.",
                         args[0], TIMEOUT_S, git->visible);
    if (!is_answer(result))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "git could not read the repository at %s%s. Run git diff there, which "
                         "shows why, and fetches what a partial clone lacks.",
                         git->visible, complaint(git, result->errors));
    return result;
}

const char *git_line(const struct git *git, const char *const *args, struct error *err)
{
    const struct process_result *result = git_run(git, args, LINE_LIMIT, err);
    if (!result)
        return NULL;
    if (result->code != 0 || result->output_length == 0)
        return "";
    return arena_strndup(git->arena, result->output, result->output_length - 1);
}

const char *git_change(const struct git *git, const char *const *args, struct error *err)
{
    const struct process_result *result = run(git, args, LINE_LIMIT, CHANGE_TIMEOUT_S, err);
    if (!result)
        return NULL;
    if (result->end == PROCESS_TIMED_OUT)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "git %s took more than %d s in %s. Run git status there to see why.",
                         args[0], CHANGE_TIMEOUT_S, git->visible);
    if (result->code != 0)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "git %s failed in %s%s. Run git status there, and mend what it shows.",
                         args[0], git->visible, complaint(git, result->errors));
    return str_trim(git->arena, result->output);
}
