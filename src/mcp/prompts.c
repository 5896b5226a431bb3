#include "mcp/prompts.h"

#include <string.h>

#include "base/str.h"
#include "base/template.h"
#include "mcp/host.h"
#include "mcp/work.h"
#include "ops/table.h"
#include "ops/workflows.h"

static const char *const argument_names[] = {"prompt", "context", NULL};

static json_t *describe_arguments(void)
{
    json_t *arguments = json_array();
    for (const struct param *const *param = op_run_workflow.params; *param; param++)
        if (str_index(argument_names, (*param)->name) >= 0)
            js_push(arguments, json_pack("{s:s, s:s, s:b}", "name", (*param)->name, "description",
                                         (*param)->help, "required", false));
    return arguments;
}

void mcp_prompts_list(struct mcp_request *request)
{
    json_t *result = json_object(), *prompts = js_set(result, "prompts", json_array());
    js_each (workflow, workflows_offered(request->arena, request->server->engine)) {
        json_t *prompt = js_push(prompts, json_object());
        js_copy(prompt, workflow, "name");
        js_copy(prompt, workflow, "description");
        js_set(prompt, "arguments", describe_arguments());
    }
    mcp_request_answer(request, result);
}

static void answer(struct mcp_request *request, const char *text)
{
    mcp_request_answer(request, json_pack("{s:[{s:s, s:{s:s, s:o}}]}", "messages", "role", "user",
                                          "content", "type", "text", "text", js_text(text)));
}

/* A failure is an error of the protocol, so that the host shows it and starts no turn. */
static void refuse(struct mcp_request *request, const json_t *outcome, const char *fault)
{
    enum error_kind kind = error_kind_of(js_str(outcome, "error.code"));
    const char *id = js_str_or(outcome, "error.run_id", js_str(outcome, "run_id"));
    if (id)
        fault = arena_printf(request->arena, "%s\nTo go on with it: consult resume %s", fault, id);
    bool is_misuse = kind == ERROR_INVALID_INPUT || kind == ERROR_UNKNOWN_MODEL;
    mcp_request_fail(request, is_misuse ? RPC_INVALID_PARAMS : RPC_INTERNAL_ERROR, "%s", fault);
}

static void respond(struct mcp_request *request, json_t *outcome)
{
    struct arena *arena = request->arena;
    if (str_eq(js_str(outcome, "state"), "running"))
        answer(request,
               template_fill(arena, "workflow-running", "workflow", js_str(request->params, "name"),
                             "run_id", js_str(outcome, "run_id"), NULL));
    else if (workflows_fault(outcome))
        refuse(request, outcome, workflows_fault(outcome));
    else
        answer(request,
               workflows_message(arena, outcome, js_str(request->params, "arguments.prompt")));
}

static bool are_offered(struct arena *arena, const json_t *given)
{
    for (const char **key = js_names(arena, given); *key; key++)
        if (str_index(argument_names, *key) < 0)
            return false;
    return !given || json_is_null(given) || json_is_object(given);
}

static bool is_one_word(const char *text)
{
    return !str_blank(text) && !strpbrk(text, " \t\n");
}

/* Answers, at no cost, a request that is not what a person meant. False if it is. */
static bool turn_away(struct mcp_request *request, const char *name, const json_t *given)
{
    if (!name || !are_offered(request->arena, given))
        mcp_request_fail(request, RPC_INVALID_PARAMS,
                         "Give params.name, and no arguments but prompt and context.");
    /* opencode fetches a prompt as a template, with $1 for the words to come. */
    else if (str_eq(js_str(given, "prompt"), "$1"))
        answer(request, template_fill(request->arena, "workflow-template", "workflow", name, NULL));
    /* Claude Code gives each argument one word of an unquoted sentence, and drops the rest. */
    else if (is_one_word(js_str(given, "prompt")) && is_one_word(js_str(given, "context")))
        mcp_request_fail(request, RPC_INVALID_PARAMS,
                         "Only two words of the request arrived, so nobody was asked. Put the "
                         "request in double quotes.");
    else
        return false;
    return true;
}

void mcp_prompts_get(struct mcp_request *request)
{
    const char *name = js_str(request->params, "name");
    const json_t *given = js_at(request->params, "arguments");
    if (turn_away(request, name, given))
        return;
    json_t *args = js_own(request->arena, json_object());
    json_object_update(args, (json_t *)given);
    js_set_str(args, "workflow", name);

    /* What is known of a host's patience is about tools, so a prompt gets the usual wait. */
    struct caller person = {.is_remote = request->is_remote, .wait_s = request->server->wait_s};
    if (person.wait_s < 0)
        person.wait_s = mcp_host_wait_s(NULL, false);
    mcp_work(request, &op_run_workflow, args, &person, respond);
}
