#include "os/census.h"

#ifdef __linux__

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "base/str.h"
#include "os/clock.h"
#include "os/file.h"

/* Places in /proc/PID/stat, counted from the field after the name. */
enum {
    FIELD_STATE = 0,
    FIELD_PARENT = 1,
    FIELD_START = 19
};

static const char *proc_path(struct arena *arena, pid_t pid, const char *name)
{
    return arena_printf(arena, "/proc/%ld/%s", (long)pid, name);
}

static int64_t wall_ms_of_tick(const char *tick)
{
    struct timespec up;
    clock_gettime(CLOCK_BOOTTIME, &up);
    int64_t booted_ms = clock_wall_ms() - ((int64_t)up.tv_sec * 1000 + up.tv_nsec / 1000000);
    return booted_ms + strtoll(tick, NULL, 10) * 1000 / sysconf(_SC_CLK_TCK);
}

bool census_look(struct arena *arena, pid_t pid, struct census_entry *entry)
{
    struct stat info;
    if (stat(proc_path(arena, pid, ""), &info) < 0 || info.st_uid != geteuid())
        return false;
    const char *line = file_head(arena, proc_path(arena, pid, "stat"), KIB);
    const char *name = strchr(line, '('), *name_end = strrchr(line, ')');
    if (!name || !name_end)
        return false;
    const char **fields = str_split(arena, name_end + 1, ' ');
    for (int i = 0; i <= FIELD_START; i++)
        if (!fields[i])
            return false;
    *entry = (struct census_entry){
        .pid = pid,
        .parent = (pid_t)strtol(fields[FIELD_PARENT], NULL, 10),
        .name = arena_strndup(arena, name + 1, (size_t)(name_end - name - 1)),
        .started_ms = wall_ms_of_tick(fields[FIELD_START]),
        .start_tick = fields[FIELD_START],
    };
    return !str_eq(fields[FIELD_STATE], "Z");
}

json_t *census_named(struct arena *arena, const char *prefix)
{
    json_t *pids = js_own(arena, json_array());
    struct arena *scratch = arena_new();
    for (const char **name = file_list(scratch, "/proc"); *name; name++) {
        pid_t pid = (pid_t)strtol(*name, NULL, 10);
        if (pid > 0 && str_starts(file_head(scratch, proc_path(scratch, pid, "comm"), 32), prefix))
            js_push(pids, json_integer(pid));
    }
    arena_free(scratch);
    return pids;
}

static const char *linked_path(struct arena *arena, const char *link)
{
    char path[PATH_MAX];
    ssize_t length = readlink(link, path, sizeof path);
    return length > 0 && *path == '/' ? arena_strndup(arena, path, (size_t)length) : NULL;
}

const char **census_open_files(struct arena *arena, pid_t pid)
{
    const char *folder = proc_path(arena, pid, "fd");
    const char **list = file_list(arena, folder), **end = list;
    for (const char **name = list; *name; name++) {
        const char *path = linked_path(arena, arena_printf(arena, "%s/%s", folder, *name));
        if (path)
            *end++ = path;
    }
    *end = NULL;
    return list;
}

const char *census_input(struct arena *arena, pid_t pid)
{
    return linked_path(arena, proc_path(arena, pid, "fd/0"));
}

const char *census_cwd(struct arena *arena, pid_t pid)
{
    return linked_path(arena, proc_path(arena, pid, "cwd"));
}

#endif
