/* One use of the command line, and what every command does with it. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "cli/console.h"
#include "ops/job.h"

enum exit_code {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_FINDINGS = 3, /* a review found what --fail-on asked about */
};

struct cli {
    struct arena *arena;
    struct engine *engine; /* NULL until a command needs it */
    struct console out;
    struct console err;
    bool json; /* results and failures go to stdout as JSON */
};

/* Prints a result for people. */
typedef void renderer(struct cli *cli, const json_t *result);

/* Reports a failure, and gives the exit code for it. */
int cli_fail(struct cli *cli, const struct error *err);

/* Calls an operation, shows its progress, prints its result, and gives the exit code. */
int cli_perform(struct cli *cli, const struct op *op, json_t *args, renderer *render);

/* Its two halves, for a command that looks at the result too. The arena owns the result. */
json_t *cli_watch(struct cli *cli, const struct op *op, json_t *args);
int cli_present(struct cli *cli, const struct op *op, const json_t *result, renderer *render);

/* For a renderer that needs more than its result: another operation's, which the arena owns. */
json_t *cli_fetch(struct cli *cli, const struct op *op, json_t *args, struct error *err);

#endif
