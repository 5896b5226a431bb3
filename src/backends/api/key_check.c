#include "backends/api/key_check.h"

#include "backends/api/request.h"
#include "net/fetch.h"
#include "net/url.h"

enum {
    PATIENCE_MS = 20000
};

enum key_verdict key_check(struct arena *arena, const struct provider *provider,
                           const atomic_int *stop, struct error *err)
{
    const char *path = js_str(provider->row, "key_check");
    if (!path)
        return KEY_UNTRIED;
    struct fetch_outcome outcome;
    struct fetch request = {
        .url = url_append(arena, provider->base_url, path),
        .headers = request_headers(arena, provider),
        .timeout_ms = PATIENCE_MS,
        .stop = stop,
        .outcome = &outcome,
    };
    if (fetch_json(arena, &request, err))
        return KEY_ACCEPTED;
    if (outcome.status == 401)
        error_set(err, ERROR_UPSTREAM, "%s rejected the key in %s. %s", provider->name,
                  provider->key_name, provider_rekey_advice(arena, provider));
    /* A gateway may lack the path, and a restricted key may call models but not list them. */
    bool is_unclear = outcome.status == 400 || (outcome.status >= 403 && outcome.status <= 405);
    return is_unclear ? KEY_UNTRIED : KEY_FAILED;
}
