#include "os/browser.h"

#include <string.h>

#include "base/str.h"
#include "os/env.h"
#include "os/process.h"
#include "os/system.h"

/*
 * By convention a command is words, in which %s stands for the target. NULL if it is not installed.
 */
static const char **argv_for(struct arena *arena, const char *command, const char *target)
{
    const char *whole[] = {command, NULL};
    const char **words = process_find(arena, command) ? whole : str_split(arena, command, ' ');
    if (!process_find(arena, words[0]))
        return NULL;
    const char **argv = arena_array(arena, strlen(command) + 2, sizeof *argv);
    size_t count = 0;
    for (; words[count]; count++)
        argv[count] = str_replace(arena, words[count], "%s", target);
    if (!strstr(command, "%s"))
        argv[count] = target;
    return argv;
}

int browser_open(const char *target, struct error *err)
{
    struct arena *arena = arena_new();
    const char *chosen = env_get("BROWSER");
    const char **argv = NULL;
    for (const char **command = str_split(arena, chosen ? chosen : system_openers, ':');
         *command && !argv; command++)
        argv = argv_for(arena, *command, target);
    int status = argv ? process_launch(&(struct process_spec){.argv = argv, .env = env_all()}, err)
                      : fail_with(err, ERROR_INVALID_INPUT,
                                  "No browser was found. Open it yourself, or set BROWSER to a "
                                  "browser's command.");
    arena_free(arena);
    return status;
}
