#include "peers/features.h"

#include "base/str.h"

const char *const session_scope_names[] = {"off", "repo", "machine", NULL};

struct peer_features peer_features(const struct catalog *catalog)
{
    int scope = str_index(session_scope_names, js_str(catalog->settings, "sessions"));
    return (struct peer_features){
        .sessions = scope < 0 ? SCOPE_OFF : (enum session_scope)scope,
        .messages = scope > SCOPE_OFF && js_true(catalog->settings, "messages"),
        .tasks = js_true(catalog->settings, "tasks"),
    };
}
