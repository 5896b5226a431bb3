/* Workflows. A person starts one, so neither of these is a tool that a model is offered. */
#include "methods/method.h"
#include "ops/table.h"
#include "ops/workflows.h"

static const struct param workflow = {
    .name = "workflow",
    .required = true,
    .help = "The workflow; `consult workflows` lists them",
};

static const struct param prompt = {
    .name = "prompt",
    .help = "The request, which every consultant sees",
};

static const struct param context = {
    .name = "context",
    .help = "The conversation so far, or other text to work on",
};

const struct op op_run_workflow = {
    .name = "run_workflow",
    .group = "workflows",
    .summary = "Run a workflow: stages of consultants, each building on the last",
    .params =
        PARAMS(&workflow, &prompt, &context, &param_effort, &param_max_output_tokens, RUN_PARAMS),
    .flags = OP_RUNS | OP_READ_ONLY | OP_PAGE,
    .method = &method_workflow,
};

const struct op op_list_workflows = {
    .name = "list_workflows",
    .group = "workflows",
    .summary = "List the workflows",
    .params = (const struct param *const[]){NULL},
    .flags = OP_READ_ONLY | OP_PAGE,
    .handler = workflows_list,
};
