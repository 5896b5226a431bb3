/*
 * API keys at rest: keys.json in the home folder, each key encrypted under its variable's name. A
 * vault is one operation's view of that file, and reads nothing until it is asked. Changes are made
 * under a lock, to the file as it then is, and carry over every other entry, damaged ones too.
 */
#ifndef CATALOG_VAULT_H
#define CATALOG_VAULT_H

#include "base/json.h"

/* Where the master key can be. The list is NULL-ended. */
#define VAULT_IN_KEYCHAIN "keychain"
#define VAULT_IN_FILE "file"
extern const char *const vault_places[];

struct vault;

struct vault *vault_new(struct arena *arena, const char *home) NEVER_NULL;

/* These four do without the master key. */
const char **vault_names(struct vault *vault); /* NULL-ended */
bool vault_has(struct vault *vault, const char *name);
const char *vault_place(struct vault *vault);  /* NULL until there is a master key */
const char *vault_damage(struct vault *vault); /* why the file cannot be read, or NULL */

/* NULL if nothing is stored there, or else with `*problem`, unless NULL, set to why it is shut. */
const char *vault_key(struct vault *vault, const char *name, const char **problem);

/*
 * What keeps every key from being read, with its remedy, or NULL. If the keychain has moved, this
 * records the new way to it for the processes that cannot find it themselves.
 */
const char *vault_check(struct vault *vault);

/* The first key stored makes the master key. */
int vault_store(struct vault *vault, const char *name, const char *key, struct error *err);

/* Takes a NULL-ended list, and needs no master key. */
int vault_remove(struct vault *vault, const char *const *names, struct error *err);

/* Moves the master key to one of vault_places, or makes it there. */
int vault_move_master(struct vault *vault, const char *place, struct error *err);

/* Renames the file, whatever its state, and gives its new path. Its master key is left alone. */
const char *vault_set_aside(struct vault *vault, struct error *err);

#endif
