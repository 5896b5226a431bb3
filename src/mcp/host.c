#include "mcp/host.h"

#include "base/str.h"

/* The official client libraries, and so most hosts, give up at 60 s. */
#define USUAL_WAIT_S 50

struct mcp_host {
    const char *name; /* or the start of one, if it ends in a hyphen */
    double wait_s;
    bool needs_progress; /* it gives up after 60 s of silence */
};

static const struct mcp_host hosts[] = {
    {"claude-code", 900, false},           {"codex-mcp-client", 280, false}, /* gives up at 300 s */
    {"gemini-cli-mcp-client", 580, false},                                   /* gives up at 600 s */
    {"grok-shell-", 900, false},           {"opencode", 900, true},          {"pi", 900, true},
};

const struct mcp_host *mcp_host_find(const char *name)
{
    for (const struct mcp_host *host = hosts; host < hosts + COUNT(hosts); host++)
        if (str_ends(host->name, "-") ? str_starts(name, host->name) : str_eq(name, host->name))
            return host;
    return NULL;
}

double mcp_host_wait_s(const struct mcp_host *host, bool hears_progress)
{
    return host && (hears_progress || !host->needs_progress) ? host->wait_s : USUAL_WAIT_S;
}
