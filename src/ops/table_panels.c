/* The `panels` group. */
#include "catalog/panel.h"
#include "methods/capsule.h"
#include "methods/method.h"
#include "ops/table.h"

const struct param param_prompt = {
    .name = "prompt",
    .is_common = true,
    .required = true,
    .help = "The question",
    .hint = "Self-contained: the goal, constraints and what was tried",
};

const struct param param_models = {
    .name = "models",
    .is_common = true,
    .type = PARAM_MODELS,
    .min = 1,
    .max = PANEL_LIMIT,
    .help = "The panel, in place of a tier: aliases or provider/model, with :N for copies",
    .hint = "Overrides tier. model: alias (claude-opus, gpt, gemini-pro) or provider/id",
};

const struct param param_tier = {
    .name = "tier",
    .is_common = true,
    .help = "A named panel: auto (the default), nano, quick, standard, wide, deep, code, review",
    .hint = "auto (default), nano, quick, standard, wide, deep, code, review",
};

const struct param param_stance = {
    .name = "stance",
    .is_common = true,
    .help = "How members without a stance of their own should look at it: neutral, staff_engineer, "
            "security, sre, product, contrarian, future_self, cost, junior, for, against, or a "
            "sentence",
    .hint = "security, sre, cost, contrarian, for, against… or a sentence",
};

static const struct param roles = {
    .name = "roles",
    .type = PARAM_MAP,
    .help = "Stances for single members, as name=stance",
    .hint = "{alias:stance}",
};

const struct param param_max_output_tokens = {
    .name = "max_output_tokens",
    .type = PARAM_INTEGER,
    .min = 16,
    .max = 2e6,
    .help = "Each call's output limit, thinking included (default 16000)",
};

static const struct param blinded = {
    .name = "blinded",
    .type = PARAM_BOOLEAN,
    .help = "Call the members panellist-1, panellist-2 and so on",
};

static const struct param capsule_kind = {
    .name = "capsule_kind",
    .choices = capsule_kinds,
    .help = "The form of each answer's short summary (default decision)",
};

static const struct param extract_capsules = {
    .name = "extract_capsules",
    .type = PARAM_BOOLEAN,
    .help = "Get a short summary of each answer (on by default)",
};

static const struct param peer_rank = {
    .name = "peer_rank",
    .type = PARAM_BOOLEAN,
    .help = "Have each member rank the others' unnamed answers",
};

static const struct param synthesiser = {
    .name = "synthesiser",
    .help = "Who writes the verdict (default: the strongest member that answered)",
};

static const struct param by_model = {
    .name = "by_model",
    .help = "Who writes the verdict (default: as for a new run)",
};

static const struct param rubric = {
    .name = "rubric",
    .is_common = true,
    .help = "What the verdict is for: consensus (the default), code_review, research_brief, "
            "critique, or a sentence",
    .hint = "consensus, code_review, research_brief, critique or a sentence",
};

#define PANEL_PARAMS                                                                      \
    &param_attachments, &param_tier, &param_models, &param_stance, &param_effort,         \
        &param_max_output_tokens, &blinded, &capsule_kind, &extract_capsules, &param_cwd, \
        DOCUMENT_PARAMS

const struct op op_consult = {
    .name = "consult",
    .group = "panels",
    .summary = "Ask a panel, and get a verdict with the dissent kept",
    .description =
        "Get a second opinion: asks several models at once and returns one verdict with the "
        "dissent kept. Use when stuck, or before a choice that is hard to undo. Not for "
        "what you can look up or test. They see only the prompt and attachments.",
    .params = PARAMS(&param_prompt, PANEL_PARAMS, &roles, &synthesiser, &rubric, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY | OP_IN_FULL,
    .method = &method_consult,
};

const struct op op_panel = {
    .name = "panel",
    .group = "panels",
    .summary = "Ask a panel, and get each member's answer",
    .description = "Asks several models at once and returns a short capsule of each answer. Use to "
                   "weigh the views yourself; for a verdict use consult.",
    .params = PARAMS(&param_prompt, PANEL_PARAMS, &peer_rank, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &method_panel,
};

const struct op op_synthesise = {
    .name = "synthesise",
    .group = "panels",
    .summary = "Write a new verdict from a stored run's answers",
    .description =
        "Writes a new verdict from a run's answers so far, without asking the panel again. "
        "Use after panel, or to skip a straggler.",
    .params = PARAMS(&param_run_id, &by_model, &rubric, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &method_synthesise,
};

static const struct param arbiter = {
    .name = "arbiter",
    .help = "Who scores each round (default: the synthesiser)",
};

static const struct param threshold = {
    .name = "threshold",
    .type = PARAM_NUMBER,
    .max = 1,
    .help = "The score, from 0 to 1, at which to stop (default 0.85)",
};

static const struct param max_rounds = {
    .name = "max_rounds",
    .type = PARAM_INTEGER,
    .min = 1,
    .max = 10,
    .help = "The most rounds (default 3)",
};

static const struct param continuation_id = {
    .name = "continuation_id",
    .help = "An earlier run, whose question and conclusion are brought in",
    .hint = "An earlier run_id to build on",
};

const struct op op_refine = {
    .name = "refine",
    .group = "panels",
    .summary = "Ask in rounds, until an arbiter is satisfied",
    .description =
        "consult in rounds: an arbiter scores each and names gaps for the next. For a hard "
        "design question that one round left open. Costs about 3x.",
    .params = PARAMS(&param_prompt, PANEL_PARAMS, &arbiter, &synthesiser, &rubric, &threshold,
                     &max_rounds, &continuation_id, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &method_refine,
};

static const struct param prompts = {
    .name = "prompts",
    .type = PARAM_TEXTS,
    .required = true,
    .min = 1,
    .max = 25,
    .help = "The questions, in order",
};

const struct op op_sequence = {
    .name = "sequence",
    .group = "panels",
    .summary = "Consult on several questions in turn, each seeing the verdicts before it",
    .description =
        "Up to 25 consults in order, each seeing the earlier verdicts, under one cap. Not for "
        "independent questions.",
    .params = PARAMS(&prompts, PANEL_PARAMS, &synthesiser, &rubric, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &method_sequence,
};
