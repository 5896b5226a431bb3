#include "peers/registry.h"

#include <string.h>

enum {
    UUID_LENGTH = 36,
    START_SLACK_MS = 2000
};

struct sighting *registry_add(struct lookout *lookout, const char *id, pid_t holder)
{
    if (!id || *id == '-' || strlen(id) != UUID_LENGTH || id[strspn(id, "0123456789abcdefABCDEF-")])
        return NULL;
    struct sighting *sighting = arena_alloc(lookout->arena, sizeof *sighting);
    *sighting = (struct sighting){
        .session = {.id = id, .agent = lookout->registry->agent, .holder = holder},
        .is_listed = true,
        .registry = lookout->registry,
        .next = lookout->found};
    return lookout->found = sighting;
}

bool registry_was_running(const struct census_entry *process, int64_t wall_ms)
{
    return process->started_ms <= wall_ms + START_SLACK_MS;
}
