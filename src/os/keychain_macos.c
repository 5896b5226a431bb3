/* The user's default keychain, by security(1). */
#include "os/keychain.h"

#ifdef __APPLE__

#include "base/str.h"
#include "os/dynamic.h"
#include "os/env.h"
#include "os/process.h"

#define FRAMEWORK "/System/Library/Frameworks/Security.framework/Security"

enum {
    UNLOCKED_BIT = 1, /* kSecUnlockStateStatus */
    EXIT_NO_INTERACTION = 36,
    EXIT_NOT_FOUND = 44,
};

struct keychain keychain_here(struct arena *arena)
{
    return (struct keychain){.program = process_find(arena, "security")};
}

/*
 * security(1) cannot tell this without raising a prompt. Since macOS 11 the framework is in the
 * loader's cache and not on the disk, so its path must reach dlopen() unresolved.
 */
static bool is_locked(void)
{
    static int32_t (*get_status)(void *keychain, uint32_t *status);
    static const char *const functions[] = {"SecKeychainGetStatus", NULL};
    static struct dynamic_library framework = {
        .name = "Security",
        .purpose = "the keychain",
        .file = FRAMEWORK,
        .functions = functions,
        .table = &get_status,
    };
    struct error ignored;
    uint32_t status = 0;
    return dynamic_need(&framework, &ignored) == 0 && get_status(NULL, &status) == 0 &&
           !(status & UNLOCKED_BIT);
}

static const struct process_result *run(struct arena *arena, const char *const *argv,
                                        const char *input, int64_t timeout_ms)
{
    const char *home = env_user_home(arena);
    if (!argv[0] || !home)
        return NULL;
    const char *env[] = {arena_printf(arena, "HOME=%s", home), NULL};
    struct process_spec spec = {.argv = argv, .env = env};
    struct error ignored;
    return process_run_with(arena, &spec, input, 16 * KIB, timeout_ms, &ignored);
}

enum keychain_state keychain_read(struct arena *arena, struct keychain keychain, const char *id,
                                  const char **secret)
{
    if (keychain.program && is_locked())
        return KEYCHAIN_LOCKED;
    const char *argv[] = {
        keychain.program, "find-generic-password", "-s", "consult", "-a", id, "-w", NULL};
    const struct process_result *result = run(arena, argv, NULL, KEYCHAIN_READ_MS);
    if (!result)
        return KEYCHAIN_ABSENT;
    if (result->end != PROCESS_EXITED)
        return KEYCHAIN_SILENT;
    if (result->code > 0)
        return result->code == EXIT_NOT_FOUND        ? KEYCHAIN_MISSING
               : result->code == EXIT_NO_INTERACTION ? KEYCHAIN_LOCKED
                                                     : KEYCHAIN_ABSENT;
    *secret = str_trim(arena, result->output);
    return KEYCHAIN_FOUND;
}

void keychain_write(struct arena *arena, struct keychain keychain, const char *id,
                    const char *secret)
{
    /* With -i the command comes from stdin, so the secret is in no list of processes. */
    const char *argv[] = {keychain.program, "-i", NULL};
    run(arena, argv,
        arena_printf(arena, "add-generic-password -U -s consult -a %s -w %s\n", id, secret),
        KEYCHAIN_WRITE_MS);
}

void keychain_erase(struct arena *arena, struct keychain keychain, const char *id)
{
    const char *argv[] = {
        keychain.program, "delete-generic-password", "-s", "consult", "-a", id, NULL};
    run(arena, argv, NULL, KEYCHAIN_READ_MS);
}

#endif
