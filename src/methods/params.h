/* The parameters that several operations take, grouped by what reads them. */
#ifndef METHODS_PARAMS_H
#define METHODS_PARAMS_H

#include "methods/operation.h"

/* Every method takes these, and needs no code for them. */
extern const struct param param_max_run_usd, param_max_privacy_tier, param_dry_run;
#define RUN_PARAMS &param_max_run_usd, &param_max_privacy_tier, &param_dry_run

/* question_resolve() */
extern const struct param param_prompt, param_question, param_attachments, param_cwd;
extern const struct param param_effort, param_max_output_tokens;
extern const struct param param_doc_ids, param_doc_titles, param_folder;
#define DOCUMENT_PARAMS &param_doc_ids, &param_doc_titles, &param_folder

/* answers_resolve(), which also reads the question's */
extern const struct param param_tier, param_models, param_stance, param_blinded;
extern const struct param param_capsule_kind, param_extract_capsules;
#define PANEL_PARAMS                                                                            \
    &param_attachments, &param_tier, &param_models, &param_stance, &param_effort,               \
        &param_max_output_tokens, &param_blinded, &param_capsule_kind, &param_extract_capsules, \
        &param_cwd, DOCUMENT_PARAMS

/* For passing to synthesis_resolve() */
extern const struct param param_synthesiser, param_rubric;

extern const struct param param_run_id, param_agent_model;

#endif
