#include "peers/sessions.h"

#include "backends/agents/places.h"
#include "base/str.h"
#include "context/git_layout.h"
#include "context/screen.h"
#include "os/env.h"
#include "os/keeper.h"
#include "os/path.h"
#include "peers/registry.h"

enum {
    MOST_ANCESTORS = 64,
    TITLE_BYTES = 80
};

static const struct registry *const registries[] = {&registry_claude, &registry_codex,
                                                    &registry_grok};

static const pid_t *find_ancestors(struct arena *arena)
{
    pid_t *ancestors = arena_array(arena, MOST_ANCESTORS + 1, sizeof *ancestors);
    struct census_entry process = {.parent = getppid()};
    for (int i = 0; i < MOST_ANCESTORS && census_look(arena, process.parent, &process); i++)
        ancestors[i] = process.pid;
    return ancestors;
}

static const char *find_home(struct catalog *catalog, const struct registry *registry)
{
    struct arena *arena = catalog->arena;
    const struct agent *agent = agent_called(registry->agent);
    const char *moved = places_variable(catalog, agent->name, agent->home_variable);
    return path_real(arena, path_absolute(arena, moved ? NULL : env_user_home(arena),
                                          moved ? moved : agent->usual_home));
}

static struct lookout look_out(struct catalog *catalog)
{
    struct lookout lookout = {.arena = catalog->arena, .ancestors = find_ancestors(catalog->arena)};
    for (size_t i = 0; i < COUNT(registries); i++) {
        lookout.registry = registries[i];
        lookout.home = find_home(catalog, registries[i]);
        if (lookout.home)
            registries[i]->read(&lookout);
    }
    return lookout;
}

/* What may be shown of it. A title is scrubbed before it is cut, which could spare half a key. */
static const struct live_session *present(struct catalog *catalog, const struct sighting *sighting)
{
    struct arena *arena = catalog->arena;
    struct live_session *session = arena_alloc(arena, sizeof *session);
    *session = sighting->session;
    const char *real = path_real(arena, session->cwd);
    session->branch = real ? git_branch_at(arena, real) : NULL;
    session->active_ms = MAX(session->active_ms, session->started_ms);
    json_t *found = js_own(arena, json_array());
    session->title =
        str_blank(session->title)
            ? NULL
            : str_excerpt(arena, screen_outbound(catalog, arena, session->title, found),
                          TITLE_BYTES);
    return session;
}

static struct sighting *with_id(const struct lookout *lookout, const char *id)
{
    struct sighting *each = lookout->found;
    while (each && !str_eq(each->session.id, id))
        each = each->next;
    return each;
}

/* A process may run several sessions, and then a variable says which one started us. */
static struct sighting *held_by(const struct lookout *lookout, pid_t pid)
{
    struct sighting *only = NULL;
    int count = 0;
    for (struct sighting *each = lookout->found; each; each = each->next) {
        const char *variable = each->registry->id_variable;
        if (each->session.holder == pid && variable && str_eq(env_get(variable), each->session.id))
            return each;
        if (each->session.holder == pid && each->is_listed && count++ == 0)
            only = each;
    }
    return count == 1 ? only : NULL;
}

/* The nearest counts: an agent that another one started inherits that one's variables. */
static struct sighting *find_caller(const struct lookout *lookout, const char *thread_id)
{
    struct sighting *caller = with_id(lookout, thread_id);
    for (const pid_t *pid = lookout->ancestors; *pid && !thread_id && !caller; pid++)
        caller = held_by(lookout, *pid);
    struct sighting *root = caller ? with_id(lookout, caller->root_id) : NULL;
    return root ? root : caller;
}

const struct viewpoint *viewpoint_find(struct catalog *catalog, const char *thread_id,
                                       struct error *err)
{
    struct viewpoint *viewpoint = arena_alloc(catalog->arena, sizeof *viewpoint);
    *viewpoint = (struct viewpoint){.catalog = catalog,
                                    .scope = peer_features(catalog).sessions,
                                    .cwd = env_cwd(catalog->arena)};
    if (viewpoint->scope == SCOPE_OFF)
        return fail_null(err, ERROR_INVALID_INPUT,
                         "Live sessions are off. The user can turn them on with `consult settings` "
                         "or in the web app.");
    struct lookout lookout = look_out(catalog);
    struct sighting *caller = find_caller(&lookout, thread_id);
    if (caller && !caller->session.cwd)
        caller->session.cwd = viewpoint->cwd;
    if (caller && caller->session.cwd) {
        viewpoint->self = present(catalog, caller);
        viewpoint->cwd = caller->session.cwd;
    }
    return viewpoint;
}

bool viewpoint_covers(const struct viewpoint *viewpoint, const char *folder)
{
    if (viewpoint->scope != SCOPE_REPO)
        return viewpoint->scope == SCOPE_MACHINE;
    struct arena *arena = viewpoint->catalog->arena;
    const char *here = viewpoint->cwd ? path_real(arena, viewpoint->cwd) : NULL;
    const char *there = folder ? path_real(arena, folder) : NULL;
    if (!here || !there)
        return false;
    const char *repository = git_project(arena, here);
    if (repository)
        return str_eq(repository, git_project(arena, there));
    /* Some hosts start their servers in / or the home directory, whose trees hold every project. */
    const char *home = env_user_home(arena);
    home = home ? path_real(arena, home) : NULL;
    return path_within(home ? home : "/", here) ? str_eq(there, here) : path_within(there, here);
}

static bool may_see(const struct viewpoint *viewpoint, const struct sighting *sighting)
{
    const struct live_session *session = &sighting->session;
    return sighting->is_listed && session->cwd &&
           !(viewpoint->self && str_eq(viewpoint->self->id, session->id)) &&
           viewpoint_covers(viewpoint, session->cwd) && !keeper_is_over(sighting->session.holder);
}

static const struct live_session *find_in(const struct live_session **list, const char *id)
{
    while (*list && !str_eq((*list)->id, id))
        list++;
    return *list;
}

static int by_latest(const void *a, const void *b)
{
    int64_t first = (*(const struct live_session *const *)a)->active_ms;
    int64_t second = (*(const struct live_session *const *)b)->active_ms;
    return (first < second) - (first > second);
}

const struct live_session **sessions_list(const struct viewpoint *viewpoint)
{
    struct catalog *catalog = viewpoint->catalog;
    const struct sighting *found = look_out(catalog).found;
    size_t places = 1, count = 0;
    for (const struct sighting *each = found; each; each = each->next)
        places++;
    const struct live_session **list = arena_array(catalog->arena, places, sizeof(void *));
    /* Two terminals can resume the same conversation. */
    for (const struct sighting *each = found; each; each = each->next)
        if (may_see(viewpoint, each) && !find_in(list, each->session.id))
            list[count++] = present(catalog, each);
    qsort(list, count, sizeof(void *), by_latest);
    return list;
}

const struct live_session *sessions_find(const struct viewpoint *viewpoint, const char *id,
                                         struct error *err)
{
    if (viewpoint->self && str_eq(viewpoint->self->id, id))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "That is your own session. Name another, from list_sessions.");
    const struct live_session *session = find_in(sessions_list(viewpoint), id);
    return session ? session
                   : fail_null(err, ERROR_INVALID_INPUT,
                               "There is no live session \"%s\" within the scope. It may have "
                               "ended or been cleared: see list_sessions.",
                               str_excerpt(viewpoint->catalog->arena, id, TITLE_BYTES));
}
