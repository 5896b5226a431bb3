/* Setting up search by meaning: for the user's own commands, and never offered to agents. */
#include "knowledge/meaning.h"
#include "knowledge/minilm/install.h"
#include "knowledge/minilm/minilm.h"
#include "ops/call.h"
#include "ops/table.h"

static int embed(struct op_call *call, json_t *result, struct error *err)
{
    const struct library *library = op_library(call, err);
    struct embedder *embedder;
    if (!library || embedder_find(library, &embedder, err) < 0)
        return -1;
    if (!embedder)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "No embedding model is set up. Run `consult docs setup` to install one.");
    int64_t before, after;
    if (meaning_missing(library, embedder, &before, err) < 0 ||
        meaning_catch_up(library, embedder, 0, err) < 0 ||
        meaning_missing(library, embedder, &after, err) < 0)
        return -1;
    js_set_str(result, "embedder", embedder_id(embedder));
    js_set_int(result, "embedded", MAX(before - after, 0));
    js_set_int(result, "remaining", after);
    return 0;
}

static int install(struct op_call *call, json_t *result, struct error *err)
{
    const struct library *library = op_library(call, err);
    struct minilm_install outcome;
    if (!library || minilm_install(library, js_str(call->args, "from"), &outcome, err) < 0)
        return -1;
    js_set_str(result, "model", MINILM_ID);
    js_set_str(result, "folder", outcome.folder);
    js_set_str(result, "runtime", outcome.runtime);
    js_set_bool(result, "changed", outcome.changed);
    if (embed(call, result, err) == 0)
        return 0;
    error_prefix(err, MINILM_ID " is installed, but the stored text was not embedded. ");
    return -1;
}

static const struct param from = {
    .name = "from",
    .help = "The URL of a mirror of Hugging Face, or a folder that holds the files",
};

const struct op op_install_embedder = {
    .name = "install_embedder",
    .group = "setup",
    .summary = "Install a local model (about 100 MiB) to search by meaning",
    .params = PARAMS(&from),
    .handler = install,
};

const struct op op_embed_documents = {
    .name = "embed_documents",
    .group = "setup",
    .summary = "Embed the stored text that has no vectors yet",
    .params = NO_PARAMS,
    .handler = embed,
};
