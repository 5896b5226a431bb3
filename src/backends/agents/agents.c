#include "backends/agents/agents.h"

#include "backends/agents/past.h"
#include "backends/agents/places.h"
#include "backends/agents/version.h"
#include "base/str.h"
#include "os/env.h"
#include "os/keeper.h"

const struct agent *agent_called(const char *name)
{
    for (const struct agent *const *agent = agent_list; *agent; agent++)
        if (str_eq((*agent)->name, name))
            return *agent;
    abort();
}

static bool suits_caller(struct seat *seat)
{
    return !seat->catalog->for_remote || seat->agent->keeps_to_folder ||
           seat_refuse(seat,
                       "%s is not held to its folder, so it could read outside the trusted roots "
                       "for a remote caller. Ask another panellist.",
                       seat->agent->name);
}

static const struct advisor *look(struct catalog *catalog, const char *name, const char *model)
{
    struct seat *seat = seat_new(catalog, agent_called(name), model);
    if (places_find(seat) && suits_caller(seat) && version_check(seat))
        seat->agent->find_access(seat);
    return &seat->advisor;
}

const struct advisor_finder agents_finder = {.look = look};

json_t *agents_models(const struct advisor *advisor)
{
    const struct seat *seat = advisor->state;
    json_t *names = json_array();
    if (advisor->access != ACCESS_NONE)
        seat->agent->list_models(seat, names);
    return names;
}

int agents_look_at(struct catalog *catalog, const char *agent, const char *session,
                   struct original *original, struct error *err)
{
    const struct advisor *advisor = advisor_find(catalog, agent, NULL);
    *original = (struct original){0};
    if (!advisor || !advisor->program)
        return 0; /* which is reported when it is seated */
    struct past past = past_of(advisor->state, session);
    *original = (struct original){past.model, past.tokens};
    if (!past.found)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "That session has no conversation to copy yet. Ask once it has begun its "
                         "work, or use ask_agent.");
    return past.problem ? fail_with(err, ERROR_INVALID_INPUT, "%s", past.problem) : 0;
}

const char *agents_sign_in(const struct advisor *advisor)
{
    const struct seat *seat = advisor->state;
    return seat->agent->sign_in;
}

int agents_record_places(struct catalog *catalog, struct error *err)
{
    return places_record(catalog, err);
}

bool agents_are_above(void)
{
    return keeper_is_above();
}

const char *agents_sign_of_one(void)
{
    for (const struct agent *const *agent = agent_list; *agent; agent++)
        if ((*agent)->sign && env_get((*agent)->sign))
            return (*agent)->sign;
    if (env_get(KEEPER_VARIABLE))
        return KEEPER_VARIABLE;
    return keeper_is_above() ? KEEPER_NAME : NULL;
}
