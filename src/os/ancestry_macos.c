#include "os/ancestry.h"

#ifdef __APPLE__

#include <libproc.h>
#include <signal.h>
#include <string.h>
#include <sys/sysctl.h>

#include "os/keeper.h"

#define MOST_GENERATIONS 256
#define SPARE_PLACES 64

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

/* Whether one of its arguments or variables is just `text`. */
static bool was_started_with(pid_t pid, const char *text)
{
    int name[] = {CTL_KERN, KERN_PROCARGS2, pid};
    size_t size = 0;
    if (sysctl(name, COUNT(name), NULL, &size, NULL, 0) < 0)
        return false;
    struct arena *arena = arena_new();
    char *strings = arena_alloc(arena, size + 1);
    bool found = false;
    if (sysctl(name, COUNT(name), strings, &size, NULL, 0) == 0)
        for (size_t at = sizeof(int); at < size && !found; at += strlen(strings + at) + 1)
            found = !strcmp(strings + at, text);
    arena_free(arena);
    return found;
}

bool ancestry_is_keeper(pid_t pid, pid_t *parent)
{
    *parent = parent_of(pid);
    return was_started_with(pid, KEEPER_ARGUMENT);
}

static bool descends_from_us(pid_t pid)
{
    for (int generation = 0; generation < MOST_GENERATIONS && pid > 1; generation++)
        if ((pid = parent_of(pid)) == getpid())
            return true;
    return false;
}

static pid_t *list_all(struct arena *arena, int *count)
{
    int places = proc_listallpids(NULL, 0) + SPARE_PLACES;
    pid_t *pids = arena_array(arena, (size_t)places, sizeof *pids);
    *count = proc_listallpids(pids, places * (int)sizeof *pids);
    return pids;
}

/* All are found before any is killed, since a death cuts the line to its children. */
int ancestry_kill_descendants(void)
{
    struct arena *arena = arena_new();
    const char *mark = arena_printf(arena, KEEPER_VARIABLE "=%ld", (long)getpid());
    int count, ours = 0, children = 0;
    pid_t *pids = list_all(arena, &count);
    for (int i = 0; i < count; i++)
        if (pids[i] > 1 && (descends_from_us(pids[i]) || was_started_with(pids[i], mark)))
            pids[ours++] = pids[i];
    for (int i = 0; i < ours; i++) {
        bool is_child = parent_of(pids[i]) == getpid();
        children += kill(pids[i], SIGKILL) == 0 && is_child;
    }
    arena_free(arena);
    return children;
}

int ancestry_kill_marked(const char *mark)
{
    struct arena *arena = arena_new();
    int count, killed = 0;
    const pid_t *pids = list_all(arena, &count);
    for (int i = 0; i < count; i++)
        killed += pids[i] > 1 && pids[i] != getpid() && was_started_with(pids[i], mark) &&
                  !was_started_with(pids[i], KEEPER_ARGUMENT) && kill(pids[i], SIGKILL) == 0;
    arena_free(arena);
    return killed;
}

#endif
