#include "methods/params.h"

#include "catalog/panel.h"
#include "catalog/provider.h"
#include "context/attachment.h"
#include "methods/capsule.h"

const struct param param_run_id = {
    .name = "run_id",
    .required = true,
    .help = "The run: its id, either end of it, or \"last\"",
};

const struct param param_max_run_usd = {
    .name = "max_run_usd",
    .type = PARAM_NUMBER,
    .max = 1e6,
    .help = "The most that the run may cost, in US dollars (default 5)",
};

const struct param param_dry_run = {
    .name = "dry_run",
    .is_common = true,
    .type = PARAM_BOOLEAN,
    .help = "Show who would be asked and the estimate, and call nobody",
    .hint = "Estimate only",
};

const struct param param_max_privacy_tier = {
    .name = "max_privacy_tier",
    .choices = privacy_names,
    .help = "Bar every model beyond this tier, in any role",
};

const struct param param_effort = {
    .name = "effort",
    .choices = (const char *const[]){"low", "medium", "high", NULL},
    .help = "How hard reasoning models should think",
};

const struct param param_attachments = {
    .name = "attachments",
    .is_common = true,
    .type = PARAM_ATTACHMENTS,
    .max = ATTACHMENT_COUNT_LIMIT,
    .help = "A text file or an image to send with the question",
    .hint = "{path} or {source:\"git_diff\",base}",
};

const struct param param_doc_ids = {
    .name = "docIds",
    .type = PARAM_STRINGS,
    .max = 1000,
    .is_common = true,
    .help = "Draw on these stored documents",
    .hint = "With docTitles and folder: stored documents (rag_*) to draw on",
};

const struct param param_doc_titles = {
    .name = "docTitles",
    .type = PARAM_STRINGS,
    .max = 1000,
    .help = "Draw on stored documents whose titles hold any of these",
};

const struct param param_folder = {
    .name = "folder",
    .help = "Draw on the stored documents in this folder",
};

const struct param param_cwd = {
    .name = "cwd",
    .help = "The project folder, where agent CLIs read (default: the working directory)",
};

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

const struct param param_max_output_tokens = {
    .name = "max_output_tokens",
    .type = PARAM_INTEGER,
    .min = 16,
    .max = 2e6,
    .help = "Each call's output limit, thinking included (default 16000)",
};

const struct param param_blinded = {
    .name = "blinded",
    .type = PARAM_BOOLEAN,
    .help = "Call the members panellist-1, panellist-2 and so on",
};

const struct param param_capsule_kind = {
    .name = "capsule_kind",
    .choices = capsule_kinds,
    .help = "The form of each answer's short summary (default decision)",
};

const struct param param_extract_capsules = {
    .name = "extract_capsules",
    .type = PARAM_BOOLEAN,
    .help = "Get a short summary of each answer (on by default)",
};

const struct param param_synthesiser = {
    .name = "synthesiser",
    .help = "Who writes the verdict (default: the strongest member that answered)",
};

const struct param param_rubric = {
    .name = "rubric",
    .is_common = true,
    .help = "What the verdict is for: consensus (the default), code_review, research_brief, "
            "critique, or a sentence",
    .hint = "consensus, code_review, research_brief, critique or a sentence",
};

const struct param param_question = {
    .name = "question",
    .required = true,
    .help = "The question",
};

const struct param param_agent_model = {
    .name = "model",
    .help = "The agent CLI's model, if not its default",
};
