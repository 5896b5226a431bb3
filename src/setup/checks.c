#include "setup/checks.h"

#include <sys/utsname.h>

#include "base/str.h"
#include "catalog/advisor.h"
#include "catalog/roles.h"
#include "catalog/vault.h"
#include "net/url.h"
#include "os/dynamic.h"
#include "os/process.h"
#include "peers/features.h"
#include "setup/hook_files.h"
#include "setup/install.h"
#include "setup/registration.h"
#include "store/store.h"
#include "telemetry/otlp.h"

void checks_add(json_t *checks, const char *area, const char *name, enum verdict verdict,
                const char *detail)
{
    static const char *const states[] = {
        [CHECK_OK] = "ok", [CHECK_NOTE] = "note", [CHECK_FAULT] = "fault"};
    json_t *check = js_push(checks, json_object());
    js_set_str(check, "area", area);
    js_set_str(check, "name", name);
    js_set_str(check, "state", states[verdict]);
    js_set_str(check, "detail", detail);
}

static void check_program(struct catalog *catalog, json_t *checks)
{
    struct arena *arena = catalog->arena;
    struct utsname platform = {0};
    uname(&platform);
    checks_add(checks, "consult", "version", CHECK_OK, CONSULT_VERSION);
    checks_add(
        checks, "consult", "platform", CHECK_OK,
        arena_printf(arena, "%s %s, %s", platform.sysname, platform.release, platform.machine));
    const char *git = process_find(arena, "git");
    checks_add(checks, "consult", "git", git ? CHECK_OK : CHECK_NOTE,
               git ? git : "Not found. Install it for reviews and diffs.");

    struct caps caps;
    struct error err;
    if (catalog_caps(catalog, NULL, &caps, &err) < 0)
        checks_add(checks, "consult", "caps", CHECK_FAULT, err.message);
    else
        checks_add(checks, "consult", "caps", CHECK_OK,
                   arena_printf(arena, "%s a run, %s a day", money_format(arena, caps.run),
                                money_format(arena, caps.day)));
}

static void check_libraries(json_t *checks)
{
    for (struct dynamic_library *const *library = dynamic_libraries; *library; library++) {
        struct error err;
        bool loads = dynamic_need(*library, &err) == 0;
        checks_add(checks, "libraries", (*library)->name, loads ? CHECK_OK : CHECK_FAULT,
                   loads ? (*library)->file : err.message);
    }
}

static void check_store(struct catalog *catalog, json_t *checks)
{
    struct error err;
    struct store *store = store_open(catalog->home, &err);
    bool sound = store && store_check(store, &err) == 0;
    checks_add(checks, "consult", "store", sound ? CHECK_OK : CHECK_FAULT,
               sound ? arena_printf(catalog->arena, "Sound, in %s", catalog->home) : err.message);
    store_close(store);
}

static const char *describe_key(const struct catalog *catalog, const struct provider *provider)
{
    const char *text = arena_printf(catalog->arena, "%s, from %s", provider->key_name,
                                    provider_key_place(provider));
    if (!install_is_shell_key(catalog, provider))
        return text;
    return arena_printf(catalog->arena,
                        "%s. A host may not pass that on: store it with `consult keys set %s`.",
                        text, provider->name);
}

static void check_keys(struct catalog *catalog, json_t *checks)
{
    struct arena *arena = catalog->arena;
    for (const char **name = catalog_names(catalog, "providers"); *name; name++) {
        const struct provider *provider = provider_find(catalog, *name);
        const char *lack = provider_lack(arena, provider);
        if (provider->key_problem)
            continue; /* see check_stored_keys() */
        bool is_meant = provider->key || json_object_get(js_at(catalog->user, "providers"), *name);
        if (is_meant && lack)
            checks_add(checks, "keys", *name, CHECK_FAULT, lack);
        else if (provider->key)
            checks_add(checks, "keys", *name, CHECK_OK, describe_key(catalog, provider));
    }
}

static void check_stored_keys(struct catalog *catalog, json_t *checks)
{
    struct vault *vault = catalog->vault;
    const char *fault = vault_check(vault), *place = vault_place(vault);
    if (fault || place)
        checks_add(checks, "keys", "master key", fault ? CHECK_FAULT : CHECK_OK,
                   fault ? fault : arena_printf(catalog->arena, "In its %s", place));
    for (const char **name = vault_names(vault); !fault && *name; name++) {
        const char *problem = NULL;
        if (!vault_key(vault, *name, &problem))
            checks_add(checks, "keys", *name, CHECK_FAULT, problem);
    }
}

static void check_advisors(struct catalog *catalog, json_t *checks)
{
    for (const char **name = catalog_names(catalog, "agents"); *name; name++) {
        const struct advisor *advisor = advisor_find(catalog, *name, NULL);
        if (!advisor || !advisor->program)
            continue;
        bool works = advisor->access != ACCESS_NONE;
        checks_add(checks, "agents", *name, works ? CHECK_OK : CHECK_FAULT,
                   arena_printf(catalog->arena, "%s at %s. %s",
                                advisor->version ? advisor->version : "An unknown version",
                                advisor->program, advisor_describe_access(advisor)));
    }
}

static void check_panel(struct catalog *catalog, json_t *checks)
{
    struct error err;
    const struct panel *panel = panel_seat(catalog, NULL, &err);
    const char *names[PANEL_LIMIT + 1] = {0};
    for (size_t i = 0; panel && i < panel->count; i++)
        names[i] = panel->members[i]->id;
    checks_add(checks, "panel", js_str_or(catalog->settings, "defaults.tier", "auto"),
               panel ? CHECK_OK : CHECK_FAULT,
               panel ? str_join(catalog->arena, names, ", ") : err.message);

    bool chosen;
    if (panel && (!roles_synthesisers(catalog, panel, NULL, &chosen, &err) ||
                  !roles_extractors(catalog, panel, &err)))
        checks_add(checks, "panel", "roles", CHECK_FAULT, err.message);
}

static void check_hosts(struct catalog *catalog, json_t *checks)
{
    struct arena *arena = catalog->arena;
    js_each (host, registration_report(catalog)) {
        const char *state = js_str(host, "state"), *name = js_str(host, "host");
        const char *detail = js_str_or(
            host, "problem", arena_printf(arena, "Registered in %s", js_str_or(host, "file", "")));
        checks_add(checks, "hosts", name,
                   str_eq(state, "registered") ? CHECK_OK
                   : str_eq(state, "absent")   ? CHECK_NOTE
                                               : CHECK_FAULT,
                   detail);
        if (js_at(host, "others.0"))
            checks_add(
                checks, "hosts", name, CHECK_NOTE,
                arena_printf(
                    arena,
                    "It also has %s, which `consult install --replace` would swap for consult.",
                    str_join(arena, js_names(arena, js_at(host, "others")), ", ")));
        js_each (note, js_at(host, "notes"))
            checks_add(checks, "hosts", name, CHECK_NOTE, json_string_value(note));
    }
}

static void check_switches(const struct catalog *catalog, json_t *checks)
{
    static const char *const scopes[] = {
        [SCOPE_OFF] = "Off",
        [SCOPE_REPO] = "On, within each repository",
        [SCOPE_MACHINE] = "On, for the whole machine",
    };
    struct peer_features features = peer_features(catalog);
    checks_add(checks, "peers", "sessions", CHECK_OK, scopes[features.sessions]);
    if (js_true(catalog->settings, "messages") && !features.messages)
        checks_add(checks, "peers", "messages", CHECK_FAULT,
                   "They are set, but need live sessions. Run `consult settings sessions repo`, or "
                   "`consult settings messages off`.");
    else
        checks_add(checks, "peers", "messages", CHECK_OK, features.messages ? "On" : "Off");
    checks_add(checks, "peers", "tasks", CHECK_OK, features.tasks ? "On" : "Off");
    hook_files_check(catalog, features.messages, checks);
}

static void check_tracing(const struct catalog *catalog, json_t *checks)
{
    struct tracing tracing;
    const struct collector *collector = &tracing.collector;
    struct error err;
    if (tracing_read(catalog, &tracing, &err) < 0 ||
        (collector->url && otlp_check(collector, &err) < 0))
        checks_add(checks, "consult", "tracing", CHECK_FAULT, err.message);
    else if (collector->url)
        checks_add(checks, "consult", "tracing", CHECK_OK,
                   arena_printf(catalog->arena, "On, to %s, which accepts %s",
                                url_display(catalog->arena, collector->url),
                                collector->takes_json ? "JSON" : "protobuf"));
    else
        checks_add(checks, "consult", "tracing", CHECK_OK, "Off");
}

void checks_run(struct catalog *catalog, json_t *checks)
{
    check_program(catalog, checks);
    check_store(catalog, checks);
    check_tracing(catalog, checks);
    check_libraries(checks);
    check_keys(catalog, checks);
    check_stored_keys(catalog, checks);
    check_advisors(catalog, checks);
    check_panel(catalog, checks);
    check_hosts(catalog, checks);
    check_switches(catalog, checks);
}
