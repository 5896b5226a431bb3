#include "os/ancestry.h"

#ifdef __linux__

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

#include "base/str.h"
#include "os/file.h"
#include "os/keeper.h"

#define ENVIRONMENT_LIMIT (8 * MIB)

const char *ancestry_own_program(struct arena *arena)
{
    (void)arena;
    return "/proc/self/exe"; /* which still runs after an upgrade has replaced the file */
}

void ancestry_become_keeper(void)
{
    prctl(PR_SET_NAME, KEEPER_NAME);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/* The file begins "PID (NAME) STATE PARENT", and a name may hold brackets. */
bool ancestry_is_keeper(pid_t pid, pid_t *parent)
{
    char path[32], line[128] = {0};
    snprintf(path, sizeof path, "/proc/%ld/stat", (long)pid);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool seen = fd >= 0 && read(fd, line, sizeof line - 1) > 0;
    process_close(&fd);
    const char *name_end = seen ? strrchr(line, ')') : NULL;
    *parent = name_end ? (pid_t)strtol(name_end + strlen(") S"), NULL, 10) : 0;
    return str_starts(strchr(line, '('), "(" KEEPER_NAME ")");
}

/* A child keeps its id until it is reaped, so no stranger can be hit. */
int ancestry_kill_descendants(void)
{
    struct arena *arena = arena_new();
    int count = 0;
    for (const char **name = file_list(arena, "/proc"); *name; name++) {
        pid_t pid = (pid_t)strtol(*name, NULL, 10), parent = 0;
        if (pid > 0)
            ancestry_is_keeper(pid, &parent);
        count += parent == getpid() && kill(pid, SIGKILL) == 0;
    }
    arena_free(arena);
    return count;
}

static bool has_variable(struct arena *arena, const char *pid, const char *entry)
{
    struct buf all = {0};
    struct error ignored;
    int fd = open(arena_printf(arena, "/proc/%s/environ", pid), O_RDONLY | O_CLOEXEC);
    if (fd >= 0)
        file_read_fd(fd, pid, ENVIRONMENT_LIMIT, &all, &ignored);
    process_close(&fd);
    bool found = false;
    for (size_t at = 0; at < all.length && !found; at += strlen(all.data + at) + 1)
        found = str_eq(all.data + at, entry);
    buf_release(&all);
    return found;
}

int ancestry_kill_marked(const char *mark)
{
    struct arena *arena = arena_new();
    int count = 0;
    for (const char **name = file_list(arena, "/proc"); *name; name++) {
        pid_t pid = (pid_t)strtol(*name, NULL, 10), parent;
        count += pid > 1 && pid != getpid() && has_variable(arena, *name, mark) &&
                 !ancestry_is_keeper(pid, &parent) && kill(pid, SIGKILL) == 0;
    }
    arena_free(arena);
    return count;
}

#endif
