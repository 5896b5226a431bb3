/* The `delphi` group. */
#include "catalog/available.h"
#include "catalog/panel.h"
#include "methods/delphi/delphi.h"
#include "methods/delphi/document.h"
#include "methods/delphi/experts.h"
#include "methods/delphi/preset.h"
#include "ops/call.h"
#include "ops/table.h"

static const struct param any_question = {
    .name = "question",
    .help = "The question, whose length counts towards the estimate",
};

static const struct param claim = {
    .name = "claim",
    .required = true,
    .help = "The statement to check",
};

static const struct param preset = {
    .name = "preset",
    .choices = preset_names,
    .help = "The models, rounds and grounding (default balanced, or factcheck for a fact check)",
};

static const struct param models = {
    .name = "models",
    .is_common = true,
    .type = PARAM_MODELS,
    .min = 1,
    .max = PANEL_LIMIT,
    .help = "The panel, in place of the preset's: aliases or provider/model, with :N for copies",
};

static const struct param administrator = {
    .name = "administrator",
    .help = "Who lists the claims and writes the conclusion (default: the strongest member)",
};

static const struct param max_rounds = {
    .name = "max_rounds",
    .type = PARAM_INTEGER,
    .min = 1,
    .max = 10,
    .help = "The most rounds, counting the blind one (default: the preset's)",
};

static const struct param threshold = {
    .name = "threshold",
    .type = PARAM_NUMBER,
    .max = 1,
    .help = "The agreement at which the panel has converged (default 0.85)",
};

static const struct param grounding = {
    .name = "grounding",
    .type = PARAM_BOOLEAN,
    .help = "Have members search the web (default: as the preset does)",
    .hint = "Web search",
};

static const struct param expertise = {
    .name = "expertise",
    .choices = experts_fields,
    .help = "Have members answer as experts in this field",
};

static const struct param diverse_personas = {
    .name = "diversePersonas",
    .type = PARAM_BOOLEAN,
    .help = "Give each member a different role in the field",
};

static const struct param auto_expertise = {
    .name = "autoExpertise",
    .type = PARAM_BOOLEAN,
    .help = "Have the administrator design the experts for this question",
};

static const struct param max_tokens = {
    .name = "max_tokens",
    .type = PARAM_INTEGER,
    .min = 1,
    .max = 1e9,
    .help = "The most tokens, read and written, for the whole run",
    .hint = "Whole run",
};

static const struct param format = {
    .name = "format",
    .choices = document_formats,
    .help = "The form of the synthesis (default markdown)",
};

#define PLAN_PARAMS                                                                         \
    &preset, &models, &administrator, &max_rounds, &threshold, &grounding, &expertise,      \
        &diverse_personas, &auto_expertise, &max_tokens, &format, &param_max_output_tokens, \
        &param_attachments, &param_effort

#define STUDY_PARAMS PLAN_PARAMS, &param_cwd, DOCUMENT_PARAMS, RUN_PARAMS

static int estimate(struct op_call *call, const json_t *args, json_t *result, struct error *err)
{
    struct setup setup = {
        .arena = call->site.arena, .catalog = op_catalog(call, err), .args = args};
    if (!setup.catalog)
        return -1;
    catalog_limit_privacy(setup.catalog, js_str(args, "max_privacy_tier"));
    setup.roots = op_roots(call, setup.catalog);
    return delphi_estimate(&setup, result, err);
}

static int estimate_cost(struct op_call *call, json_t *result, struct error *err)
{
    return estimate(call, call->args, result, err);
}

/* With nobody to seat, the presets are still listed, beside the ways to get a panellist. */
static int list_presets(struct op_call *call, json_t *result, struct error *err)
{
    struct arena *arena = call->site.arena;
    if (!op_catalog(call, err))
        return -1;
    json_t *presets = js_set(result, "presets", json_array());
    for (const char *const *name = preset_names; *name; name++) {
        const json_t *row = preset_load(arena, *name);
        json_t *entry = js_push(presets, json_pack("{sss[]}", "preset", *name, "models"));
        js_copy(entry, row, "about");
        js_copy(entry, row, "max_rounds");
        js_copy(entry, row, "grounding");
        js_copy(entry, row, "aim_usd");
        struct error why;
        if (estimate(call, js_own(arena, json_pack("{ss}", "preset", *name)), entry, &why) < 0)
            js_set_str(result, "notice", why.message);
    }
    json_t *available = js_set(result, "models", json_array());
    struct candidates all = available_all(call->site.catalog);
    for (size_t i = 0; i < all.count; i++)
        js_push(available, json_pack("{sosb}", "name", js_text(all.list[i]->name), "searches",
                                     all.list[i]->searches));
    json_t *fields = js_set(result, "expertise", json_array());
    for (const char *const *field = experts_fields; *field; field++)
        js_push(fields, js_text(*field));
    return 0;
}

const struct op op_delphi_query = {
    .name = "delphi_query",
    .title = "Delphi",
    .group = "delphi",
    .summary = "Have a panel deliberate claim by claim, and count its agreement",
    .description = "Models answer blind, then debate each claim over rounds; returns counted "
                   "agreement and dissent. For contested questions; consult is quicker.",
    .params = PARAMS(&param_question, STUDY_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &method_delphi,
};

const struct op op_delphi_factcheck = {
    .name = "delphi_factcheck",
    .title = "Fact check",
    .group = "delphi",
    .summary = "Have a panel check a claim against the web",
    .description = "Checks one factual claim with a panel and web search; returns a verdict and "
                   "sources. Not for opinions.",
    .params = PARAMS(&claim, STUDY_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &method_delphi,
};

const struct op op_delphi_estimate_cost = {
    .name = "delphi_estimate_cost",
    .group = "delphi",
    .summary = "Estimate what a Delphi run would cost",
    .description = "Prices a delphi_query beforehand. Free; calls no model.",
    .params = PARAMS(&any_question, PLAN_PARAMS, &param_max_privacy_tier),
    .flags = OP_TOOL | OP_READ_ONLY,
    .handler = estimate_cost,
};

const struct op op_delphi_list_models = {
    .name = "delphi_list_models",
    .group = "delphi",
    .summary = "List the Delphi presets and the models that each would seat",
    .description = "Lists each Delphi preset's models and cost. Use to choose one.",
    .params = NO_PARAMS,
    .flags = OP_TOOL | OP_READ_ONLY,
    .handler = list_presets,
};
