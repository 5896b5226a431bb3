#include "os/ancestry.h"

#ifdef __APPLE__

#include <libproc.h>
#include <signal.h>
#include <string.h>
#include <sys/sysctl.h>

#include "base/str.h"
#include "os/census.h"
#include "os/keeper.h"

#define MOST_GENERATIONS 256

const char *ancestry_own_program(struct arena *arena)
{
    char *path = arena_alloc(arena, PROC_PIDPATHINFO_MAXSIZE);
    return proc_pidpath(getpid(), path, PROC_PIDPATHINFO_MAXSIZE) > 0 ? path : "consult";
}

/* It is known by its argument. Orphans go to launchd, and are found by their environment. */
void ancestry_become_keeper(void)
{
}

static pid_t parent_of(pid_t pid)
{
    struct proc_bsdshortinfo info;
    int size = proc_pidinfo(pid, PROC_PIDT_SHORTBSDINFO, 0, &info, sizeof info);
    return size == (int)sizeof info ? (pid_t)info.pbsi_ppid : 0;
}

/* Its program's path, then its arguments, then its variables, without those that are empty. */
static json_t *started_with(struct arena *arena, pid_t pid)
{
    json_t *words = js_own(arena, json_array());
    int name[] = {CTL_KERN, KERN_PROCARGS2, pid};
    size_t size = 0;
    if (sysctl(name, COUNT(name), NULL, &size, NULL, 0) < 0)
        return words;
    char *strings = arena_alloc(arena, size + 1);
    if (sysctl(name, COUNT(name), strings, &size, NULL, 0) < 0)
        return words;
    for (size_t at = sizeof(int); at < size; at += strlen(strings + at) + 1)
        if (strings[at])
            js_push(words, js_text(strings + at));
    return words;
}

/* The first argument of either kind of keeper ends so. */
bool ancestry_is_keeper(pid_t pid, pid_t *parent)
{
    *parent = parent_of(pid);
    struct arena *arena = arena_new();
    const char *first = js_str(started_with(arena, pid), "2");
    bool is_keeper = str_starts(first, "--") && str_ends(first, "-keeper");
    arena_free(arena);
    return is_keeper;
}

static bool has_variable(pid_t pid, const char *entry)
{
    struct arena *arena = arena_new();
    bool found = str_index(js_names(arena, started_with(arena, pid)), entry) >= 0;
    arena_free(arena);
    return found;
}

static bool descends_from_us(pid_t pid)
{
    for (int generation = 0; generation < MOST_GENERATIONS && pid > 1; generation++)
        if ((pid = parent_of(pid)) == getpid())
            return true;
    return false;
}

/* All are found before any is killed, since a death cuts the line to its children. */
int ancestry_kill_descendants(void)
{
    struct arena *arena = arena_new();
    const char *mark = arena_printf(arena, KEEPER_VARIABLE "=%ld", (long)getpid());
    json_t *ours = js_own(arena, json_array());
    js_each (each, census_named(arena, "")) {
        pid_t pid = (pid_t)json_integer_value(each);
        if (pid > 1 && (descends_from_us(pid) || has_variable(pid, mark)))
            json_array_append(ours, each);
    }
    int children = 0;
    js_each (each, ours) {
        pid_t pid = (pid_t)json_integer_value(each);
        bool is_child = parent_of(pid) == getpid();
        children += kill(pid, SIGKILL) == 0 && is_child;
    }
    arena_free(arena);
    return children;
}

int ancestry_kill_marked(const char *mark)
{
    struct arena *arena = arena_new();
    int killed = 0;
    js_each (each, census_named(arena, "")) {
        pid_t pid = (pid_t)json_integer_value(each), parent;
        killed += pid > 1 && pid != getpid() && has_variable(pid, mark) &&
                  !ancestry_is_keeper(pid, &parent) && kill(pid, SIGKILL) == 0;
    }
    arena_free(arena);
    return killed;
}

#endif
