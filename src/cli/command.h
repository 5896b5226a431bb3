/* The table of commands. A new command is a row in commands.c, and perhaps a renderer. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/cli.h"

enum {
    MOST_WORDS = 2,
    MOST_EXAMPLES = 4
};

enum word_flag {
    WORD_OPTIONAL = 1 << 0,
    WORD_REST = 1 << 1,  /* it takes all the words that are left, joined by spaces */
    WORD_STDIN = 1 << 2, /* `-` stands for what is on stdin */
    WORD_LIST = 1 << 3,  /* it takes all the words that are left, as a list */
};

/* A word on the command line that is not a flag, and the parameter that it fills. */
struct word {
    const char *label; /* "QUESTION" */
    const char *param;
    unsigned flags;
};

struct command {
    const char *name; /* one word, or two: "models refresh" */
    struct word words[MOST_WORDS];
    const char *examples[MOST_EXAMPLES]; /* each is what follows "consult " */
    const char *summary;                 /* NULL for the operation's own */

    /* Most commands call an operation, which gives them their flags. */
    const char *op;
    renderer *render;

    /* The others have these instead. `run` gets checked arguments, and gives the exit code. */
    const struct param *const *params;
    int (*run)(struct cli *cli, const json_t *args);
    bool always_json;

    bool
        may_be_given_keys; /* by mistake, so a stray word or flag is refused without being quoted */
};

/* NULL-ended. The first is the command that needs no name: a question. */
extern const struct command *const commands[];

/* Rows that stand beside their renderers, in the files command_*.c. */
extern const struct command command_ask, command_agents, command_review, command_sessions;
extern const struct command command_sessions_ask;
extern const struct command command_refine, command_sequence, command_vote, command_eval;
extern const struct command command_delphi, command_factcheck, command_run, command_workflows;
extern const struct command command_chat, command_chat_continue, command_chat_end;
extern const struct command command_conversations, command_ui, command_view;
extern const struct command command_docs, command_docs_add, command_docs_search, command_docs_list,
    command_docs_show, command_docs_rm, command_docs_move, command_docs_folders,
    command_docs_remember, command_docs_memories, command_docs_setup, command_docs_embed;
extern const struct command command_keys, command_keys_list, command_keys_set, command_keys_rm,
    command_keys_test, command_keys_master, command_keys_reset;
extern const struct command command_tasks, command_tasks_start, command_tasks_show,
    command_tasks_cancel;
extern const struct command command_sessions_send, command_hook;
extern const struct command command_install, command_uninstall, command_settings, command_doctor;
extern const struct command command_completions;

/* An unknown name is an ERROR_INVALID_INPUT with near matches. */
const struct command *command_find(struct arena *arena, const char *name, struct error *err);

/* NULL if it calls none. */
const struct op *command_op(const struct command *command);

const struct param *const *command_params(const struct command *command);
const char *command_summary(const struct command *command);

/* The word that fills a parameter, or NULL if only a flag does. */
const struct word *command_word(const struct command *command, const struct param *param);

/* Its name and words: "show ID [SLUG]". */
const char *command_synopsis(struct arena *arena, const struct command *command);

#endif
