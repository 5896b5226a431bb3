/* vote, of the `panels` group, and the evaluation that measures it. */
#include "methods/eval/questions.h"
#include "methods/method.h"
#include "ops/table.h"

const struct op op_vote = {
    .name = "vote",
    .group = "panels",
    .summary = "Have models vote on a question with one short answer",
    .description = "For a question with one short answer (a number, name or option): asks two "
                   "models, and more only if they differ. For open questions use consult.",
    .params = PARAMS(&param_prompt, &param_attachments, &param_tier, &param_models, &param_effort,
                     &param_max_output_tokens, DOCUMENT_PARAMS, RUN_PARAMS),
    .flags = OP_TOOL | OP_RUNS | OP_READ_ONLY,
    .method = &method_vote,
};

static const struct param file = {
    .name = "file",
    .required = true,
    .help = "JSON Lines or CSV, with a question and its expected answer in each row",
};

static const struct param limit = {
    .name = "limit",
    .type = PARAM_INTEGER,
    .min = 1,
    .max = QUESTIONS_LIMIT,
    .help = "Ask only the first so many questions",
};

const struct op op_eval = {
    .name = "eval",
    .group = "panels",
    .summary = "Measure models and their votes on your own questions",
    .params = PARAMS(&file, &param_models, &param_tier, &limit, &param_effort,
                     &param_max_output_tokens, RUN_PARAMS),
    .flags = OP_RUNS | OP_READ_ONLY,
    .method = &method_eval,
};
