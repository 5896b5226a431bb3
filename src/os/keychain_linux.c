/* The Secret Service (GNOME Keyring, KWallet, KeePassXC), by libsecret's secret-tool. */
#include "os/keychain.h"

#ifdef __linux__

#include <string.h>

#include "base/str.h"
#include "os/env.h"
#include "os/process.h"

#define ITEM(id) "application", "consult", "id", (id), NULL
#define SECRET_LINE "\nsecret = "

static const char *bus_address(struct arena *arena)
{
    const char *address = env_get("DBUS_SESSION_BUS_ADDRESS");
    const char *folder = env_get("XDG_RUNTIME_DIR");
    if (!address)
        return folder ? arena_printf(arena, "unix:path=%s/bus", folder) : NULL;
    /* The bus has a new guid at each login, though its socket keeps its name. */
    const char *guid = strstr(address, ",guid=");
    return guid ? arena_strndup(arena, address, (size_t)(guid - address)) : address;
}

struct keychain keychain_here(struct arena *arena)
{
    return (struct keychain){process_find(arena, "secret-tool"), bus_address(arena)};
}

static const struct process_result *run(struct arena *arena, struct keychain keychain,
                                        const char *const *argv, const char *input,
                                        int64_t timeout_ms)
{
    if (!keychain.program || !keychain.address)
        return NULL;
    const char *env[] = {arena_printf(arena, "DBUS_SESSION_BUS_ADDRESS=%s", keychain.address),
                         NULL};
    struct process_spec spec = {.argv = argv, .env = env};
    struct error ignored;
    return process_run_with(arena, &spec, input, 16 * KIB, timeout_ms, &ignored);
}

enum keychain_state keychain_read(struct arena *arena, struct keychain keychain, const char *id,
                                  const char **secret)
{
    /* `lookup` would prompt for a locked item. `search` lists it without its secret. */
    const char *argv[] = {keychain.program, "search", ITEM(id)};
    const struct process_result *result = run(arena, keychain, argv, NULL, KEYCHAIN_READ_MS);
    if (result && result->end != PROCESS_EXITED)
        return KEYCHAIN_SILENT;
    if (!result || result->code > 0)
        return KEYCHAIN_ABSENT;
    if (str_blank(result->output))
        return KEYCHAIN_MISSING;
    const char *line = strstr(result->output, SECRET_LINE);
    line = line ? line + strlen(SECRET_LINE) : "";
    *secret = arena_strndup(arena, line, strcspn(line, "\n"));
    return **secret ? KEYCHAIN_FOUND : KEYCHAIN_LOCKED;
}

void keychain_write(struct arena *arena, struct keychain keychain, const char *id,
                    const char *secret)
{
    const char *argv[] = {keychain.program, "store", "--label=consult master key", ITEM(id)};
    run(arena, keychain, argv, secret, KEYCHAIN_WRITE_MS);
}

void keychain_erase(struct arena *arena, struct keychain keychain, const char *id)
{
    const char *argv[] = {keychain.program, "clear", ITEM(id)};
    run(arena, keychain, argv, NULL, KEYCHAIN_READ_MS);
}

#endif
