#include "catalog/tracing.h"

#include <string.h>
#include <strings.h>

#include "base/str.h"
#include "net/http.h"
#include "net/url.h"

#define PARENT_BASED "parentbased_"

enum {
    DEFAULT_TIMEOUT_MS = 10000,
    DEFAULT_WAIT_MS = 500,
    LONGEST_MS = 3600000,
};

static bool is_word(const char *value, const char *word)
{
    return value && !strcasecmp(value, word);
}

/* An exporter's option has two variables, and the one for traces comes first. */
static const char *option_name(const struct catalog *catalog, const char *option)
{
    const char *own = arena_printf(catalog->arena, "OTEL_EXPORTER_OTLP_TRACES_%s", option);
    return catalog_variable(catalog, own)
               ? own
               : arena_printf(catalog->arena, "OTEL_EXPORTER_OTLP_%s", option);
}

static bool is_switched_off(const struct catalog *catalog)
{
    if (is_word(catalog_variable(catalog, "OTEL_SDK_DISABLED"), "true"))
        return true;
    const char *exporters = catalog_variable(catalog, "OTEL_TRACES_EXPORTER");
    return exporters && !str_mentions(exporters, "otlp");
}

/* Reads "a=1,b=two%20words" into an object. An entry with no name counts in `*unnamed`. */
static json_t *read_pairs(const struct catalog *catalog, const char *variable, int *unnamed)
{
    struct arena *arena = catalog->arena;
    const char *text = catalog_variable(catalog, variable);
    json_t *pairs = js_own(arena, json_object());
    for (const char **entry = str_split(arena, text ? text : "", ','); *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        const char *name = arena_strndup(arena, *entry, equals ? (size_t)(equals - *entry) : 0);
        json_t *key = js_own(arena, js_text(url_unescape(arena, str_trim(arena, name))));
        if (equals && json_string_length(key))
            js_set_str(pairs, json_string_value(key),
                       url_unescape(arena, str_trim(arena, equals + 1)));
        else
            ++*unnamed;
    }
    return pairs;
}

static int read_url(const struct catalog *catalog, const char *variable, const char **url,
                    struct error *err)
{
    *url = catalog_variable(catalog, variable);
    if (!url_is_valid(*url))
        return fail_with(err, ERROR_INVALID_INPUT,
                         "%s is not an http:// or https:// URL. Set it to one, such as "
                         "http://localhost:4318.",
                         variable);
    if (!str_mentions(variable, "_TRACES_"))
        *url = url_append(catalog->arena, *url, "/v1/traces");
    return 0;
}

static int read_protocol(const struct catalog *catalog, bool *takes_json, struct error *err)
{
    const char *variable = option_name(catalog, "PROTOCOL");
    const char *protocol = catalog_variable(catalog, variable);
    *takes_json = is_word(protocol, "http/json");
    if (!protocol || *takes_json || is_word(protocol, "http/protobuf"))
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "%s is \"%.40s\", which consult does not speak. Set it to http/protobuf, and "
                     "name the collector's HTTP port, which is usually 4318.",
                     variable, protocol);
}

static int read_headers(const struct catalog *catalog, json_t **headers, struct error *err)
{
    const char *variable = option_name(catalog, "HEADERS"), *name;
    int faults = 0;
    json_t *pairs = read_pairs(catalog, variable, &faults), *value;
    *headers = js_own(catalog->arena, json_object());
    json_object_foreach (pairs, name, value) {
        faults += strpbrk(name, ": \t\r\n") || strpbrk(json_string_value(value), "\r\n");
        http_set_header(*headers, name, json_string_value(value));
    }
    if (!faults)
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "%s is not a list of headers. Write it as name=value,name=value.", variable);
}

/* Leaves `*number` as it is if the variable is not set. */
static int read_number(const struct catalog *catalog, const char *variable, double most,
                       double *number, struct error *err)
{
    const char *text = catalog_variable(catalog, variable);
    if (!text || (str_to_number(text, number) && *number >= 0 && *number <= most))
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "%s is \"%.40s\". Set it to a number from 0 to %.0f.", variable, text, most);
}

static int read_times(const struct catalog *catalog, struct collector *collector, struct error *err)
{
    double timeout = DEFAULT_TIMEOUT_MS, wait = DEFAULT_WAIT_MS;
    if (read_number(catalog, option_name(catalog, "TIMEOUT"), LONGEST_MS, &timeout, err) < 0 ||
        read_number(catalog, "CONSULT_TRACE_WAIT_MS", LONGEST_MS, &wait, err) < 0)
        return -1;
    collector->timeout_ms = (int64_t)timeout;
    collector->wait_ms = (int64_t)wait;
    return 0;
}

static int read_sampler(const struct catalog *catalog, struct tracing *tracing, struct error *err)
{
    const char *sampler = catalog_variable(catalog, "OTEL_TRACES_SAMPLER");
    if (!sampler)
        sampler = PARENT_BASED "always_on";
    tracing->follows_parent = !strncasecmp(sampler, PARENT_BASED, strlen(PARENT_BASED));
    const char *rule = sampler + (tracing->follows_parent ? strlen(PARENT_BASED) : 0);
    tracing->share = is_word(rule, "always_off") ? 0 : 1;
    if (is_word(rule, "traceidratio"))
        return read_number(catalog, "OTEL_TRACES_SAMPLER_ARG", 1, &tracing->share, err);
    if (is_word(rule, "always_on") || is_word(rule, "always_off"))
        return 0;
    return fail_with(err, ERROR_INVALID_INPUT,
                     "OTEL_TRACES_SAMPLER is \"%.40s\". Set it to always_on, always_off or "
                     "traceidratio, with or without " PARENT_BASED " in front.",
                     sampler);
}

static json_t *read_resource(const struct catalog *catalog)
{
    int ignored = 0;
    json_t *resource = js_own(catalog->arena, json_object());
    js_set_str(resource, "service.name", "consult");
    js_set_str(resource, "service.version", CONSULT_VERSION);
    json_object_update(resource, read_pairs(catalog, "OTEL_RESOURCE_ATTRIBUTES", &ignored));
    js_set_optional(resource, "service.name", catalog_variable(catalog, "OTEL_SERVICE_NAME"));
    return resource;
}

int tracing_read(const struct catalog *catalog, struct tracing *tracing, struct error *err)
{
    *tracing = (struct tracing){0};
    const char *endpoint = option_name(catalog, "ENDPOINT"), *url;
    if (!catalog_variable(catalog, endpoint) || is_switched_off(catalog))
        return 0;
    struct collector *collector = &tracing->collector;
    if (read_url(catalog, endpoint, &url, err) < 0 ||
        read_protocol(catalog, &collector->takes_json, err) < 0 ||
        read_headers(catalog, &collector->headers, err) < 0 ||
        read_times(catalog, collector, err) < 0 || read_sampler(catalog, tracing, err) < 0)
        return -1;
    collector->url = url;
    collector->resource = read_resource(catalog);
    tracing->parent = catalog_variable(catalog, "TRACEPARENT");
    tracing->state = catalog_variable(catalog, "TRACESTATE");
    return 0;
}

const char **tracing_credentials(const struct catalog *catalog)
{
    /* Other headers name a project or a data set, and such a name may well be in a prompt. */
    static const char *const marks[] = {"auth", "cookie", "credential", "dsn",   "key",
                                        "pass", "secret", "team",       "token", NULL};
    static const char *const variables[] = {"OTEL_EXPORTER_OTLP_HEADERS",
                                            "OTEL_EXPORTER_OTLP_TRACES_HEADERS"};
    json_t *found = js_own(catalog->arena, json_array()), *value;
    for (size_t i = 0; i < COUNT(variables); i++) {
        int ignored = 0;
        json_t *headers = read_pairs(catalog, variables[i], &ignored);
        const char *name;
        json_object_foreach (headers, name, value) {
            const char *text = json_string_value(value), *after_scheme = strrchr(text, ' ');
            if (str_mentions_any(name, marks))
                js_push(found, js_text(after_scheme ? after_scheme + 1 : text));
        }
    }
    return js_names(catalog->arena, found);
}
