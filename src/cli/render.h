/* Results for people: the substance on stdout, and remarks about it on stderr. */
#ifndef CLI_RENDER_H
#define CLI_RENDER_H

#include "cli/cli.h"
#include "cli/table.h"

/* render_run.c */
void render_markdown(struct cli *cli, const char *text); /* on stdout, ending its last line */
void render_table(struct cli *cli, struct table *table); /* on stdout, which ends the table */
void render_json(struct cli *cli, const json_t *value);  /* on stdout, indented */
renderer render_run;     /* any run, by whichever of the renderers below suits it */
renderer render_stored;  /* the same, or one answer */
renderer render_verdict; /* the synthesis, or else each answer, or the plan; then the footer */

/* In the files of their commands, for finished runs */
renderer render_refine, render_sequence, render_vote, render_eval, render_delphi;
renderer render_answers, render_chat, render_outputs;

/* render_footer.c */
renderer render_footer; /* who answered, what was cut, the cost, and what to do next */
renderer render_failure;
renderer render_passages; /* given the array of them: where each came from */

/* render_history.c */
const char *render_local_time(struct arena *arena, const char *iso); /* results carry UTC */
renderer render_runs;
renderer render_ledger;
renderer render_export;
renderer render_gc;
renderer render_message;

/* render_models.c */
renderer render_models;
renderer render_refresh;

#endif
