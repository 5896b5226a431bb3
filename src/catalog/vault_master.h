/*
 * Keeping the vault's master key. A `record` is what the vault's file says of it: {place, id}, and
 * for a keychain the `program` and `address` that last reached it. Any thread may call these.
 */
#ifndef CATALOG_VAULT_MASTER_H
#define CATALOG_VAULT_MASTER_H

#include "base/json.h"
#include "catalog/vault_cipher.h"

bool vault_master_is_record(const json_t *record);

/*
 * Gets the key from its recorded place and no other. A keychain is asked once in a process's life,
 * and if this process reached it by a new way, `record` is brought up to date.
 */
int vault_master_fetch(struct arena *arena, const char *home, json_t *record,
                       struct master_key *master, struct error *err);

/*
 * Puts the key in `place`, or with NULL in the keychain if there is one and else in a file. Gives
 * its record, which the arena owns.
 */
json_t *vault_master_keep(struct arena *arena, const char *home, const char *place,
                          const struct master_key *master, struct error *err);

/* Removes the copy that a record describes. */
void vault_master_erase(struct arena *arena, const char *home, const json_t *record);

#endif
