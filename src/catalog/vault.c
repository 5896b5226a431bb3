#include "catalog/vault.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/str.h"
#include "catalog/vault_master.h"
#include "os/file.h"
#include "os/keychain.h"
#include "os/lock.h"
#include "os/path.h"

#define VAULT_LIMIT MIB

enum {
    VAULT_VERSION = 1,
    LOCK_WAIT_MS = 2 * KEYCHAIN_WRITE_MS
};

const char *const vault_places[] = {VAULT_IN_KEYCHAIN, VAULT_IN_FILE, NULL};

struct vault {
    struct arena *arena;
    const char *home, *path;
    json_t *root;       /* {version, master_key, keys}; NULL until it is read */
    const char *damage; /* if set, `root` is an empty stand-in that must not be saved */

    bool has_master;
    struct master_key master;
    const char *master_problem;
    bool has_new_way; /* to the keychain, which the file does not record yet */
};

struct vault *vault_new(struct arena *arena, const char *home)
{
    struct vault *vault = arena_alloc(arena, sizeof *vault);
    *vault = (struct vault){arena, home, .path = path_join(arena, home, "keys.json")};
    return vault;
}

static void forget(struct vault *vault)
{
    *vault = (struct vault){vault->arena, vault->home, .path = vault->path};
}

static json_t *read_file(struct vault *vault)
{
    struct arena *arena = vault->arena;
    struct error ignored;
    json_t *root = js_read(arena, file_read_text(arena, vault->path, VAULT_LIMIT, &ignored));
    int64_t version = js_int(root, "version", 0);
    if (version == VAULT_VERSION && json_is_object(js_at(root, "keys")) &&
        vault_master_is_record(js_at(root, "master_key")))
        return root;
    vault->damage = arena_printf(
        arena, "The file of stored keys, %s, %s", path_display(arena, vault->path),
        version > VAULT_VERSION
            ? "was written by a newer consult. Upgrade this one."
            : "is damaged or unreadable. Restore it, or run `consult keys reset`, which sets it "
              "aside and deletes nothing, and store the keys again.");
    return NULL;
}

static json_t *root_of(struct vault *vault)
{
    if (!vault->root && file_exists(vault->path))
        vault->root = read_file(vault);
    if (!vault->root)
        vault->root = js_own(
            vault->arena, json_pack("{sisns{}}", "version", VAULT_VERSION, "master_key", "keys"));
    return vault->root;
}

const char **vault_names(struct vault *vault)
{
    return js_names(vault->arena, js_at(root_of(vault), "keys"));
}

static const json_t *entry_of(struct vault *vault, const char *name)
{
    return json_object_get(js_at(root_of(vault), "keys"), name);
}

bool vault_has(struct vault *vault, const char *name)
{
    return entry_of(vault, name) != NULL;
}

const char *vault_place(struct vault *vault)
{
    return js_str(root_of(vault), "master_key.place");
}

const char *vault_damage(struct vault *vault)
{
    root_of(vault);
    return vault->damage;
}

static bool fetch_master(struct vault *vault)
{
    if (vault->has_master || vault->master_problem)
        return vault->has_master;
    json_t *record = js_at(root_of(vault), "master_key");
    const json_t *before = js_own(vault->arena, json_deep_copy(record));
    struct error err;
    vault->has_master =
        vault_master_fetch(vault->arena, vault->home, record, &vault->master, &err) == 0;
    vault->master_problem = vault->has_master ? NULL : arena_strdup(vault->arena, err.message);
    vault->has_new_way = !json_equal(record, before);
    return vault->has_master;
}

const char *vault_key(struct vault *vault, const char *name, const char **problem)
{
    const json_t *entry = entry_of(vault, name);
    if (!entry)
        return NULL;
    const char *key = fetch_master(vault) ? vault_cipher_open(vault->arena, &vault->master, name,
                                                              js_str_or(entry, "", ""))
                                          : NULL;
    if (!key && problem)
        *problem = vault->master_problem
                       ? vault->master_problem
                       : arena_printf(vault->arena,
                                      "The stored key %s is damaged. Store it again with `consult "
                                      "keys set %s`, or remove it with `consult keys rm %s`.",
                                      name, name, name);
    return key;
}

/* Another process may have written since the file was read, so it is read afresh. */
static struct lock *begin_change(struct vault *vault, struct error *err)
{
    struct lock *lock = NULL;
    const char *path = path_join(vault->arena, vault->home, "keys.lock");
    if (file_make_folder(vault->home, err) < 0 || lock_wait(path, LOCK_WAIT_MS, &lock, err) < 0)
        return NULL;
    forget(vault);
    return lock ? lock
                : fail_null(err, ERROR_INTERNAL,
                            "Another consult is changing the stored keys. Try again when it has "
                            "finished.");
}

static int check_sound(struct vault *vault, struct error *err)
{
    return vault_damage(vault) ? fail_with(err, ERROR_INTERNAL, "%s", vault->damage) : 0;
}

static int save(struct vault *vault, struct error *err)
{
    struct buf text = {0};
    js_write(&text, vault->root, JSON_INDENT(2));
    buf_putc(&text, '\n');
    int status = text.length > VAULT_LIMIT
                     ? fail_with(err, ERROR_INVALID_INPUT,
                                 "The file of stored keys is full. Remove those you do not use.")
                     : file_write(vault->path, text.data, text.length, err);
    buf_release(&text);
    return status;
}

static int keep_master(struct vault *vault, const char *place, struct error *err)
{
    json_t *record = vault_master_keep(vault->arena, vault->home, place, &vault->master, err);
    return record ? json_object_set(vault->root, "master_key", record) : -1;
}

/* A key is made only where the file records none: one that cannot be had is never replaced. */
static int need_master(struct vault *vault, const char *place, struct error *err)
{
    if (check_sound(vault, err) < 0)
        return -1;
    if (vault_place(vault))
        return fetch_master(vault) ? 0
                                   : fail_with(err, ERROR_INTERNAL, "%s", vault->master_problem);
    vault_cipher_new_master(&vault->master);
    vault->has_master = true;
    return keep_master(vault, place, err);
}

static void save_new_way(struct vault *vault)
{
    struct error ignored; /* this process has its keys regardless */
    json_t *record = js_at(vault->root, "master_key");
    struct lock *lock = begin_change(vault, &ignored);
    if (lock && str_eq(vault_place(vault), VAULT_IN_KEYCHAIN) &&
        str_eq(js_str(vault->root, "master_key.id"), js_str(record, "id"))) {
        json_object_set(vault->root, "master_key", record);
        save(vault, &ignored);
    }
    lock_free(lock);
}

const char *vault_check(struct vault *vault)
{
    if (vault_place(vault) && fetch_master(vault) && vault->has_new_way)
        save_new_way(vault);
    return vault->damage ? vault->damage : vault->master_problem;
}

int vault_store(struct vault *vault, const char *name, const char *key, struct error *err)
{
    struct lock *lock = begin_change(vault, err);
    int status = lock ? need_master(vault, NULL, err) : -1;
    if (status == 0) {
        js_set_str(js_at(vault->root, "keys"), name,
                   vault_cipher_seal(vault->arena, &vault->master, name, key));
        status = save(vault, err);
    }
    lock_free(lock);
    return status;
}

int vault_remove(struct vault *vault, const char *const *names, struct error *err)
{
    struct lock *lock = begin_change(vault, err);
    int status = lock ? check_sound(vault, err) : -1;
    if (status == 0 && vault_place(vault)) {
        for (; *names; names++)
            json_object_del(js_at(vault->root, "keys"), *names);
        status = save(vault, err);
    }
    lock_free(lock);
    return status;
}

/* The old copy goes last, so that a crash at any point leaves a file that can be opened. */
static int move_master(struct vault *vault, const char *place, struct error *err)
{
    if (need_master(vault, place, err) < 0)
        return -1;
    if (str_eq(vault_place(vault), place))
        return save(vault, err);
    const json_t *old = js_own(vault->arena, json_incref(js_at(vault->root, "master_key")));
    if (keep_master(vault, place, err) < 0 || save(vault, err) < 0)
        return -1;
    vault_master_erase(vault->arena, vault->home, old);
    return 0;
}

int vault_move_master(struct vault *vault, const char *place, struct error *err)
{
    struct lock *lock = begin_change(vault, err);
    int status = lock ? move_master(vault, place, err) : -1;
    lock_free(lock);
    return status;
}

const char *vault_set_aside(struct vault *vault, struct error *err)
{
    struct lock *lock = begin_change(vault, err);
    if (!lock)
        return NULL;
    const char *aside;
    int number = 0;
    do
        aside = arena_printf(vault->arena, "%s.old%d", vault->path, ++number);
    while (file_exists(aside));
    if (!file_exists(vault->path))
        aside = fail_null(err, ERROR_INVALID_INPUT,
                          "There are no stored keys to set aside. `consult keys set` stores one.");
    else if (rename(vault->path, aside) < 0)
        aside =
            fail_null(err, ERROR_INTERNAL, "Cannot rename %s: %s. Check the folder's permissions.",
                      vault->path, strerror(errno));
    lock_free(lock);
    return aside;
}
