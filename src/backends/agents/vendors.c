#include "backends/agents/vendors.h"

#include <string.h>

#include "base/str.h"

static bool is_subscription(const json_t *credential)
{
    return str_eq(js_str(credential, "type"), "oauth");
}

/* Both CLIs call providers what the public price list does. NULL if consult has no such vendor. */
static const char *vendor_called(const struct seat *seat, const char *provider)
{
    const char *name;
    json_t *row;
    json_object_foreach (js_at(seat->catalog->built_in, "providers"), name, row)
        if (str_eq(js_str_or(row, "price_list_id", name), provider))
            return name;
    return NULL;
}

/* GROQ_API_KEY for groq. */
static const char *usual_variable(struct arena *arena, const char *provider)
{
    return arena_printf(arena, "%s_API_KEY",
                        str_upper(arena, str_replace(arena, provider, "-", "_")));
}

/* It will choose among the providers that it can reach, so no vendor's key is added. */
static void find_without_provider(struct seat *seat, const struct vendors *vendors)
{
    const char *name = seat->agent->name, *provider;
    bool all_subscriptions = !json_object_size(vendors->configured);
    json_t *credential;
    json_object_foreach (vendors->stored, provider, credential)
        all_subscriptions = all_subscriptions && is_subscription(credential);
    if (json_object_size(vendors->configured) == 1 && !json_object_size(vendors->stored))
        seat_pass_named(seat, vendors->configured);
    if (json_object_size(vendors->stored) || json_object_size(vendors->configured))
        seat_grant(seat, all_subscriptions ? ACCESS_SIGNED_IN : ACCESS_OWN_SETUP, NULL, NULL);
    else
        seat_refuse(seat,
                    "%s is not signed in. To sign in, %s; or to run it on a vendor's key, name "
                    "its model as cli/%s/PROVIDER/MODEL.",
                    name, seat->agent->sign_in, name);
}

static bool names_own_key_or_server(const json_t *settings)
{
    static const char *const places[] = {"apiKey", "baseUrl", "env", "options.apiKey",
                                         "options.baseURL"};
    for (size_t i = 0; i < COUNT(places); i++)
        if (js_at(settings, places[i]))
            return true;
    return false;
}

const char *vendors_find_access(struct seat *seat, const struct vendors *vendors)
{
    const char *slash = seat->model ? strchr(seat->model, '/') : NULL;
    if (!slash) {
        find_without_provider(seat, vendors);
        return NULL;
    }
    const char *provider = arena_strndup(seat->arena, seat->model, (size_t)(slash - seat->model));
    const char *vendor = vendor_called(seat, provider), *model = slash + 1;
    const char *variable = str_eq(provider, "google") ? vendors->google_key
                           : vendor                   ? NULL
                                                      : usual_variable(seat->arena, provider);
    const json_t *stored = json_object_get(vendors->stored, provider);
    const json_t *settings = json_object_get(vendors->configured, provider);
    if (is_subscription(stored)) {
        seat_grant(seat, ACCESS_SIGNED_IN, vendor, model);
        return NULL;
    }

    seat_pass_named(seat, js_at(stored, "key"));
    seat_pass_named(seat, settings);
    bool is_own = names_own_key_or_server(settings);
    bool has_key = stored || js_at(settings, "apiKey") || js_at(settings, "options.apiKey");
    if (!has_key && (vendor || !is_own) &&
        seat_use_key(seat, vendor ? vendor : provider, variable, model))
        return seat->url && !is_own ? provider : NULL;
    if (has_key || is_own) /* a server of its own may need no key */
        seat_grant(seat, ACCESS_OWN_SETUP, vendor, model);
    return NULL;
}
