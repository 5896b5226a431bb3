#include "knowledge/memories.h"

#include <string.h>

#include "base/str.h"
#include "context/screen.h"
#include "knowledge/draft.h"
#include "os/clock.h"

#define TITLE_LIMIT ((size_t)300)
#define CONTENT_LIMIT (100 * KIB)

const char *const memory_categories[] = {"architecture", "backend", "db",    "auth",
                                         "config",       "flow",    "other", NULL};

int memories_add(const struct library *library, struct document_record *memory, json_t *redacted,
                 struct error *err)
{
    struct arena *arena = library->arena;
    if (strlen(memory->title) > TITLE_LIMIT)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "A memory's title may have up to %zu bytes. Put the rest in its content.",
                         TITLE_LIMIT);
    if (strlen(memory->content) > CONTENT_LIMIT)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "A memory may have up to %zu KiB. Save this as a file, and add that.",
                         CONTENT_LIMIT / KIB);

    struct draft draft = draft_of_text(
        library, arena, (struct extracted){.text = memory->content, .layout = LAYOUT_PROSE});
    memory->title =
        screen_outbound(library->catalog, arena, str_trim(arena, memory->title), redacted);
    json_array_extend(redacted, draft.redacted);
    memory->content = draft.text;
    memory->project = library->project;
    memory->created_ms = clock_wall_ms();
    if (store_begin(library->store, err) < 0)
        return -1;
    return store_end(library->store, draft_store(library->store, &draft, memory, err), err);
}
