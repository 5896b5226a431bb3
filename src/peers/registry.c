#include "peers/registry.h"

#include <string.h>

#include "os/file.h"

enum {
    UUID_LENGTH = 36,
    START_SLACK_MS = 2000
};

#define TAIL_BYTES (128 * KIB)

struct sighting *registry_add(struct lookout *lookout, const char *id, pid_t holder)
{
    if (!id || *id == '-' || strlen(id) != UUID_LENGTH || id[strspn(id, "0123456789abcdefABCDEF-")])
        return NULL;
    struct sighting *sighting = arena_alloc(lookout->arena, sizeof *sighting);
    *sighting = (struct sighting){.session = {.id = id, .agent = lookout->registry->agent},
                                  .holder = holder,
                                  .is_listed = true,
                                  .registry = lookout->registry,
                                  .next = lookout->found};
    return lookout->found = sighting;
}

bool registry_was_running(const struct census_entry *process, int64_t wall_ms)
{
    return process->started_ms <= wall_ms + START_SLACK_MS;
}

json_t *registry_last_line(struct arena *arena, const char *path, const char *part)
{
    struct arena *scratch = arena_new();
    const char *last = NULL;
    char *rest = NULL, *line = strtok_r(file_tail(scratch, path, TAIL_BYTES), "\n", &rest);
    for (; line; line = strtok_r(NULL, "\n", &rest))
        if (strstr(line, part))
            last = line;
    json_t *value = js_read(arena, last);
    arena_free(scratch);
    return value;
}
