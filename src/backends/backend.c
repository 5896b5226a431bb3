#include "backends/backend.h"

#include "backends/agents/agents.h"
#include "backends/api/driver.h"
#include "backends/host.h"

const char *const status_names[] = {
    [STATUS_OK] = "OK",
    [STATUS_TRUNCATED] = "TRUNCATED",
    [STATUS_EMPTY] = "EMPTY",
    [STATUS_REFUSED] = "REFUSED",
    [STATUS_CONTENT_FILTERED] = "CONTENT_FILTERED",
    [STATUS_RATE_LIMITED] = "RATE_LIMITED",
    [STATUS_TIMEOUT] = "TIMEOUT",
    [STATUS_MALFORMED] = "MALFORMED",
    [STATUS_ERROR] = "ERROR",
    NULL,
};

const struct backend *backend_for(const struct provider *provider)
{
    if (provider->is_hosted)
        return &host_backend;
    return provider->advisor ? &agents_backend : &api_backend;
}
