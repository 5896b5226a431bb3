/* For the files that define operations: the rows, and the parameters that several of them share. */
#ifndef OPS_TABLE_H
#define OPS_TABLE_H

#include "ops/op.h"

#define PARAMS(...) ((const struct param *const[]){__VA_ARGS__, NULL})

extern const struct param param_run_id, param_max_run_usd, param_dry_run, param_max_privacy_tier;

extern const struct param param_effort, param_cwd, param_attachments;

extern const struct param param_doc_ids, param_doc_titles, param_folder;

/* What draws on the stored documents. */
#define DOCUMENT_PARAMS &param_doc_ids, &param_doc_titles, &param_folder

/* What every operation that calls a model takes. */
#define RUN_PARAMS &param_max_run_usd, &param_max_privacy_tier, &param_dry_run

/* table_panels.c */
extern const struct op op_consult, op_panel, op_synthesise, op_refine, op_sequence;
extern const struct param param_prompt, param_models, param_tier, param_stance;
extern const struct param param_max_output_tokens;

/* table_vote.c */
extern const struct op op_vote, op_eval;

/* table_delphi.c */
extern const struct op op_delphi_query, op_delphi_factcheck;
extern const struct op op_delphi_estimate_cost, op_delphi_list_models;

/* table_workflows.c */
extern const struct op op_run_workflow, op_list_workflows;

/* table_agents.c */
extern const struct op op_ask_agent, op_ask_agents, op_list_agents, op_ask_session;

/* table_messages.c */
extern const struct op op_send_message;

/* table_sessions.c */
extern const struct op op_list_sessions, op_list_all_sessions;

/* table_review.c */
extern const struct op op_review_changes;

/* table_install.c */
extern const struct op op_install, op_uninstall, op_settings;

/* table_chat.c */
extern const struct op op_consult_agent, op_continue_conversation, op_end_conversation,
    op_list_conversations;

/* table_rag.c */
extern const struct op op_rag_upload_files, op_rag_search, op_rag_list_docs, op_rag_list_folders;
extern const struct op op_rag_get_doc_chunks, op_rag_add_memory, op_rag_list_memories;
extern const struct op op_rag_update_doc_folder, op_rag_delete_document, op_rag_bulk_update_folders;
extern const struct param param_if_exists, param_into_folder;

/* table_app.c */
extern const struct op op_describe_project, op_store_upload, op_discard_upload, op_render_markdown;

/* table_embedding.c */
extern const struct op op_install_embedder, op_embed_documents;

/* table_tasks.c */
extern const struct op op_dispatch_task, op_task_status, op_cancel_task;

/* table_runs.c */
extern const struct op op_get_run, op_resume_run, op_cancel_run;
extern const struct op op_list_runs, op_describe_run, op_export_run, op_ledger, op_gc;

/* spending.c */
extern const struct op op_spending;

/* table_setup.c */
extern const struct op op_list_models, op_refresh_models;

/* table_keys.c */
extern const struct op op_list_keys, op_set_key, op_remove_key, op_test_key;
extern const struct op op_move_master_key, op_reset_keys;
extern const struct param param_key_provider;

/* doctor.c */
extern const struct op op_doctor, op_ping;

#endif
