#include "catalog/vault_master.h"

#include <pthread.h>
#include <string.h>

#include "base/base64.h"
#include "base/str.h"
#include "catalog/vault.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/keychain.h"
#include "os/libs/libcrypto.h"
#include "os/path.h"
#include "os/user_file.h"

#define START_AFRESH                                                                             \
    "run `consult keys reset`, which sets the stored keys aside and deletes nothing, and store " \
    "them again."

/* A keychain that fails is left alone for this many times as long as it took to. */
enum {
    REST_FACTOR = 10
};

/* The keychain's last answer, so that a server does not start a child for each call. */
static struct {
    pthread_mutex_t mutex;
    char id[MASTER_ID_LENGTH];
    enum keychain_state state;
    struct master_key master;
    int64_t ask_again_ms;
} last = {.mutex = PTHREAD_MUTEX_INITIALIZER};

bool vault_master_is_record(const json_t *record)
{
    const char *id = js_str_or(record, "id", "");
    return str_index(vault_places, js_str(record, "place")) >= 0 &&
           strspn(id, "0123456789abcdef") == MASTER_ID_LENGTH && !id[MASTER_ID_LENGTH];
}

static bool is_in_file(const json_t *record)
{
    return str_eq(js_str(record, "place"), VAULT_IN_FILE);
}

/* It is named by its id, so a new key never overwrites one that an old vault needs. */
static const char *file_of(struct arena *arena, const char *home, const char *id)
{
    return path_join(arena, home, arena_printf(arena, "master-%s.key", id));
}

static bool decode(struct arena *arena, const char *text, const char *id, struct master_key *master)
{
    size_t length;
    const char *bytes = base64_decode(arena, str_trim(arena, text), &length);
    if (length != sizeof master->bytes)
        return false;
    memcpy(master->bytes, bytes, length);
    return str_eq(vault_cipher_id(arena, master), id);
}

static int fetch_from_file(struct arena *arena, const char *path, const char *id,
                           struct master_key *master, struct error *err)
{
    const char *text = file_read_text(arena, path, KIB, err);
    if (text && decode(arena, text, id, master))
        return 0;
    return fail_with(
        err, ERROR_INTERNAL,
        "The master key of the stored keys, %s, is %s. Restore that file, or " START_AFRESH,
        path_display(arena, path), file_exists(path) ? "damaged or unreadable" : "gone");
}

static struct keychain recorded_way(const json_t *record)
{
    return (struct keychain){js_str(record, "program"), js_str(record, "address")};
}

static void record_way(json_t *record, struct keychain way)
{
    js_set_optional(record, "program", way.program);
    js_set_optional(record, "address", way.address);
}

static enum keychain_state ask_keychain(struct arena *arena, json_t *record, const char *id,
                                        struct master_key *master)
{
    struct keychain way = keychain_here(arena), recorded = recorded_way(record);
    way.program = way.program ? way.program : recorded.program;
    const char *text = NULL;
    enum keychain_state state = keychain_read(arena, way, id, &text);
    if (state == KEYCHAIN_FOUND)
        record_way(record, way);
    else if (state == KEYCHAIN_ABSENT && recorded.address && !str_eq(way.address, recorded.address))
        state = keychain_read(arena, (struct keychain){way.program, recorded.address}, id, &text);
    return state == KEYCHAIN_FOUND && !decode(arena, text, id, master) ? KEYCHAIN_MISSING : state;
}

static int fetch_from_keychain(struct arena *arena, json_t *record, const char *id,
                               struct master_key *master, struct error *err)
{
    static const char *const faults[] = {
        [KEYCHAIN_MISSING] = "no longer has it, or hides it while locked. Unlock or restore the "
                             "keychain, or " START_AFRESH,
        [KEYCHAIN_LOCKED] = "is locked. Unlock it, and try again.",
        [KEYCHAIN_SILENT] = "did not answer in time. Unlock or restart it, and try again.",
        [KEYCHAIN_ABSENT] = "is out of reach. Log in to your desktop and run `consult keys` in a "
                            "terminal there. If the keychain is gone for good, " START_AFRESH,
    };
    pthread_mutex_lock(&last.mutex);
    int64_t start = clock_steady_ms();
    if (memcmp(last.id, id, sizeof last.id) != 0 ||
        (last.state != KEYCHAIN_FOUND && start >= last.ask_again_ms)) {
        memcpy(last.id, id, sizeof last.id);
        last.state = ask_keychain(arena, record, id, &last.master);
        last.ask_again_ms = start + (clock_steady_ms() - start) * (1 + REST_FACTOR);
    }
    enum keychain_state state = last.state;
    *master = last.master;
    pthread_mutex_unlock(&last.mutex);
    if (state == KEYCHAIN_FOUND)
        return 0;
    return fail_with(err, ERROR_INTERNAL,
                     "The master key of the stored keys was put in the system keychain, which %s",
                     faults[state]);
}

int vault_master_fetch(struct arena *arena, const char *home, json_t *record,
                       struct master_key *master, struct error *err)
{
    if (libcrypto_need(err) < 0)
        return -1;
    const char *id = js_str_or(record, "id", "");
    return is_in_file(record) ? fetch_from_file(arena, file_of(arena, home, id), id, master, err)
                              : fetch_from_keychain(arena, record, id, master, err);
}

/* Only a key that can be read back counts as kept. */
static enum keychain_state offer_to_keychain(struct arena *arena, struct keychain way,
                                             const char *id, const char *text)
{
    const char *kept = NULL;
    enum keychain_state state = keychain_read(arena, way, id, &kept);
    if (state != KEYCHAIN_MISSING && state != KEYCHAIN_FOUND)
        return state;
    keychain_write(arena, way, id, text);
    bool is_kept = keychain_read(arena, way, id, &kept) == KEYCHAIN_FOUND && str_eq(kept, text);
    return is_kept ? KEYCHAIN_FOUND : KEYCHAIN_LOCKED;
}

json_t *vault_master_keep(struct arena *arena, const char *home, const char *place,
                          const struct master_key *master, struct error *err)
{
    if (libcrypto_need(err) < 0)
        return NULL;
    const char *id = vault_cipher_id(arena, master);
    const char *text = base64_encode(arena, master->bytes, sizeof master->bytes);
    struct keychain way = keychain_here(arena);
    enum keychain_state state =
        str_eq(place, VAULT_IN_FILE) ? KEYCHAIN_ABSENT : offer_to_keychain(arena, way, id, text);
    if (state != KEYCHAIN_FOUND && state != KEYCHAIN_ABSENT)
        return fail_null(err, ERROR_INTERNAL,
                         "The system keychain did not take the master key. Unlock it and try "
                         "again, or run `consult keys master file` to keep that key in a file.");
    if (state == KEYCHAIN_ABSENT && str_eq(place, VAULT_IN_KEYCHAIN))
        return fail_null(err, ERROR_INTERNAL,
                         "No system keychain is within reach. On Linux, install secret-tool "
                         "(libsecret-tools) and run this in a terminal on your desktop.");

    json_t *record = js_own(arena, json_object());
    js_set_str(record, "place", state == KEYCHAIN_FOUND ? VAULT_IN_KEYCHAIN : VAULT_IN_FILE);
    js_set_str(record, "id", id);
    if (state == KEYCHAIN_FOUND) {
        record_way(record, way);
        return record;
    }
    text = arena_printf(arena, "%s\n", text);
    return file_write(file_of(arena, home, id), text, strlen(text), err) < 0 ? NULL : record;
}

void vault_master_erase(struct arena *arena, const char *home, const json_t *record)
{
    const char *id = js_str_or(record, "id", "");
    if (is_in_file(record))
        user_file_discard(file_of(arena, home, id));
    else
        keychain_erase(arena, recorded_way(record), id);
}
