#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "cli/help.h"
#include "cli/link_name.h"
#include "cli/parse.h"
#include "cli/signals.h"
#include "os/file.h"
#include "os/keeper.h"
#include "peers/task.h"

/* Were stdout closed, the next file opened would take its number, and the output with it. */
static void occupy_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            _exit(EXIT_FAILED);
}

/* Reading it unasked would hang on a pipe that a caller keeps open, or eat a loop's input. */
static void note_unread_input(struct cli *cli, const struct command *command)
{
    bool could_read = false;
    for (size_t i = 0; i < MOST_WORDS; i++)
        could_read = could_read || command->words[i].flags & WORD_STDIN;
    if (could_read && !isatty(STDIN_FILENO) && file_has_unread(STDIN_FILENO))
        console_say(&cli->err, "Standard input was not read. To send it, give - in place of the "
                               "text.");
}

static int run_command(struct cli *cli, const struct request *request)
{
    struct error err;
    const struct command *command = request->command;
    cli->json = request->json || command->always_json;
    json_t *args = parse_arguments(cli->arena, request, &err);
    if (args && command->run)
        args = params_check(cli->arena, command_params(command), args, &err);
    if (!args || !(cli->engine = engine_new(NULL, &err)))
        return cli_fail(cli, &err);
    int code = command->run ? command->run(cli, args)
                            : cli_perform(cli, command_op(command), args, command->render);
    note_unread_input(cli, command);
    return code;
}

static int dispatch(struct cli *cli, const char *const *argv)
{
    struct request request = parse_request(cli->arena, argv);
    if (!*argv) {
        help_print(cli->arena, &cli->out, NULL);
        return EXIT_USAGE;
    }
    if (request.help)
        help_print(cli->arena, &cli->out, request.is_named ? request.command : NULL);
    else if (request.version)
        console_print(&cli->out, "consult " CONSULT_VERSION "\n");
    else
        return run_command(cli, &request);
    return EXIT_DONE;
}

int main(int argc, char **argv)
{
    keeper_enter(argc, argv);
    if (task_keeper_enter(argc, argv))
        return EXIT_DONE;
    occupy_standard_descriptors();
    signals_set_up();
    struct cli cli = {
        .arena = arena_new(),
        .out = console_open(STDOUT_FILENO),
        .err = console_open(STDERR_FILENO),
    };
    int code = dispatch(&cli, link_name_expand(cli.arena, (const char *const *)argv));
    engine_free(cli.engine);
    arena_free(cli.arena);

    if (signals_caught())
        signals_die(signals_caught());
    if (cli.out.failure == EPIPE)
        signals_die(SIGPIPE); /* the reader has had enough, as `head` does: no complaint */
    if (cli.out.failure) {
        console_say(&cli.err, "consult: Cannot write the output: %s. Send it somewhere else.",
                    strerror(cli.out.failure));
        return EXIT_FAILED;
    }
    return code;
}
