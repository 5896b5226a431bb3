#include "cli/link_name.h"

#include "base/list.h"
#include "base/str.h"
#include "cli/parse.h"
#include "os/path.h"

struct link_name {
    const char *name;
    const char *words[3];
    bool takes_commands; /* its words apply only if no command is given */
};

/* cmake/install.cmake makes the links. */
static const struct link_name link_names[] = {
    {"consult-doctor", {"doctor"}, false}, {"consult-ledger", {"ledger", "--json"}, false},
    {"consult-view", {"view"}, false},     {"consult-mcp", {"serve"}, true},
    {"delphi-mcp", {"serve"}, true},
};

const char *const *link_name_expand(struct arena *arena, const char *const *argv)
{
    if (!*argv)
        return argv;
    for (const struct link_name *link = link_names; link < link_names + COUNT(link_names); link++)
        if (str_eq(path_name(*argv), link->name) &&
            !(link->takes_commands && parse_request(arena, argv + 1).is_named))
            return list_join(arena, link->words, argv + 1);
    return argv + 1;
}
