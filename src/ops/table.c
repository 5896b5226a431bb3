#include "ops/table.h"

#include "base/str.h"
#include "catalog/provider.h"
#include "context/attachment.h"

const struct op *const ops[] = {
    &op_consult,
    &op_panel,
    &op_synthesise,
    &op_refine,
    &op_sequence,
    &op_vote,
    &op_eval,
    &op_ask_agent,
    &op_ask_agents,
    &op_review_changes,
    &op_list_agents,
    &op_ask_session,
    &op_list_sessions,
    &op_list_all_sessions,
    &op_send_message,
    &op_delphi_query,
    &op_delphi_factcheck,
    &op_delphi_estimate_cost,
    &op_delphi_list_models,
    &op_run_workflow,
    &op_list_workflows,
    &op_consult_agent,
    &op_continue_conversation,
    &op_end_conversation,
    &op_list_conversations,
    &op_rag_upload_files,
    &op_rag_search,
    &op_rag_list_docs,
    &op_rag_list_folders,
    &op_rag_get_doc_chunks,
    &op_rag_add_memory,
    &op_rag_list_memories,
    &op_rag_update_doc_folder,
    &op_rag_delete_document,
    &op_rag_bulk_update_folders,
    &op_describe_project,
    &op_render_markdown,
    &op_store_upload,
    &op_discard_upload,
    &op_install_embedder,
    &op_embed_documents,
    &op_dispatch_task,
    &op_task_status,
    &op_cancel_task,
    &op_get_run,
    &op_resume_run,
    &op_cancel_run,
    &op_list_runs,
    &op_describe_run,
    &op_export_run,
    &op_ledger,
    &op_spending,
    &op_gc,
    &op_list_models,
    &op_refresh_models,
    &op_list_keys,
    &op_set_key,
    &op_remove_key,
    &op_test_key,
    &op_move_master_key,
    &op_reset_keys,
    &op_install,
    &op_uninstall,
    &op_settings,
    &op_doctor,
    &op_ping,
    NULL,
};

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

const struct op *op_find(const char *name, struct error *err)
{
    const char *names[COUNT(ops)] = {0};
    for (size_t i = 0; ops[i]; i++) {
        if (str_eq(ops[i]->name, name))
            return ops[i];
        names[i] = ops[i]->name;
    }
    struct arena *arena = arena_new();
    error_set(err, ERROR_INVALID_INPUT, "There is no tool called \"%s\".%s The tools are %s.",
              str_excerpt(arena, name, 60), str_suggest(arena, name, names),
              str_join(arena, names, ", "));
    arena_free(arena);
    return NULL;
}
