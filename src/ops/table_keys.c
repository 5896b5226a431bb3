/* API keys: for the user's own commands and the web app, and never offered to agents. */
#include "catalog/vault.h"
#include "ops/keys.h"
#include "ops/table.h"

const struct param param_key_provider = {
    .name = "provider",
    .required = true,
    .help = "A provider's name, or that of its key's variable",
};

static const struct param only = {
    .name = "provider",
    .help = "Only this provider",
};

static const struct param key = {
    .name = "key",
    .required = true,
    .is_secret = true,
    .help = "The key, bare or as a line of a .env file",
};

static const struct param place = {
    .name = "place",
    .required = true,
    .choices = vault_places,
    .help = "Where the master key is to be kept",
};

const struct op op_list_keys = {
    .name = "list_keys",
    .group = "setup",
    .summary = "Show which providers have a key, and where each comes from",
    .params = PARAMS(&only),
    .flags = OP_PAGE | OP_READ_ONLY,
    .handler = keys_list,
};

const struct op op_set_key = {
    .name = "set_key",
    .group = "setup",
    .summary = "Store a provider's key, encrypted",
    .params = PARAMS(&param_key_provider, &key),
    .flags = OP_PAGE,
    .handler = keys_set,
};

const struct op op_remove_key = {
    .name = "remove_key",
    .group = "setup",
    .summary = "Remove a provider's stored key",
    .params = PARAMS(&param_key_provider),
    .flags = OP_PAGE,
    .handler = keys_remove,
};

const struct op op_test_key = {
    .name = "test_key",
    .group = "setup",
    .summary = "Try a provider's key, at no cost where the provider has a way",
    .params = PARAMS(&param_key_provider),
    .flags = OP_PAGE | OP_READ_ONLY,
    .handler = keys_test,
};

const struct op op_move_master_key = {
    .name = "move_master_key",
    .group = "setup",
    .summary = "Keep the master key in the system keychain, or in a file",
    .params = PARAMS(&place),
    .flags = OP_PAGE,
    .handler = keys_move_master,
};

const struct op op_reset_keys = {
    .name = "reset_keys",
    .group = "setup",
    .summary = "Set the stored keys aside and start afresh, deleting nothing",
    .params = NO_PARAMS,
    .flags = OP_PAGE,
    .handler = keys_reset,
};
