#include "os/census.h"

#ifdef __APPLE__

#include <libproc.h>
#include <sys/proc.h>

#include "base/str.h"

/* For what begins between asking how much there is, and asking for it. */
#define SPARE_PLACES 64

bool census_look(struct arena *arena, pid_t pid, struct census_entry *entry)
{
    struct proc_bsdinfo info;
    if (proc_pidinfo(pid, PROC_PIDTBSDINFO, 0, &info, sizeof info) != (int)sizeof info)
        return false;
    *entry = (struct census_entry){
        .pid = pid,
        .parent = (pid_t)info.pbi_ppid,
        .name = arena_printf(arena, "%.*s", (int)sizeof info.pbi_comm, info.pbi_comm),
        .started_ms = (int64_t)(info.pbi_start_tvsec * 1000 + info.pbi_start_tvusec / 1000),
    };
    return info.pbi_uid == geteuid() && info.pbi_status != SZOMB;
}

json_t *census_named(struct arena *arena, const char *prefix)
{
    json_t *named = js_own(arena, json_array());
    int places = proc_listallpids(NULL, 0) + SPARE_PLACES;
    pid_t *pids = arena_array(arena, (size_t)places, sizeof *pids);
    int count = proc_listallpids(pids, places * (int)sizeof *pids);
    struct census_entry entry;
    for (int i = 0; i < count; i++)
        if (census_look(arena, pids[i], &entry) && str_starts(entry.name, prefix))
            js_push(named, json_integer(pids[i]));
    return named;
}

static const char *path_of_fd(struct arena *arena, pid_t pid, int fd)
{
    struct vnode_fdinfowithpath info;
    int size = proc_pidfdinfo(pid, fd, PROC_PIDFDVNODEPATHINFO, &info, sizeof info);
    return size == (int)sizeof info ? arena_strdup(arena, info.pvip.vip_path) : NULL;
}

const char **census_open_files(struct arena *arena, pid_t pid)
{
    const int each = (int)sizeof(struct proc_fdinfo);
    int places = proc_pidinfo(pid, PROC_PIDLISTFDS, 0, NULL, 0) / each + SPARE_PLACES;
    struct proc_fdinfo *fds = arena_array(arena, (size_t)places, sizeof *fds);
    int count = proc_pidinfo(pid, PROC_PIDLISTFDS, 0, fds, places * each) / each;
    const char **list = arena_array(arena, (size_t)places + 1, sizeof *list), **end = list;
    for (int i = 0; i < count; i++)
        if (fds[i].proc_fdtype == PROX_FDTYPE_VNODE &&
            (*end = path_of_fd(arena, pid, fds[i].proc_fd)))
            end++;
    return list;
}

const char *census_input(struct arena *arena, pid_t pid)
{
    return path_of_fd(arena, pid, STDIN_FILENO);
}

const char *census_cwd(struct arena *arena, pid_t pid)
{
    struct proc_vnodepathinfo info;
    int size = proc_pidinfo(pid, PROC_PIDVNODEPATHINFO, 0, &info, sizeof info);
    return size == (int)sizeof info ? arena_strdup(arena, info.pvi_cdir.vip_path) : NULL;
}

#endif
