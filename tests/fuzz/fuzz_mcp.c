/*
 * A client's messages, one a line, through the real server and the real checks of each tool's
 * arguments. No operation does its work: the linker sends job_start() here (see CMakeLists.txt),
 * where the handler is swapped for one that hands the checked arguments back.
 */
#include <fcntl.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "fuzz.h"
#include "mcp/rpc.h"
#include "mcp/server.h"
#include "ops/call.h"
#include "ops/job.h"

#define MOST_OPS 256

struct job *__real_job_start(struct engine *engine, const struct op *op, json_t *args,
                             const struct caller *caller);
struct job *__wrap_job_start(struct engine *engine, const struct op *op, json_t *args,
                             const struct caller *caller);
void forbidden(void);

static struct op idle_ops[MOST_OPS];

/* The linker puts this in place of every way to start a program or a transfer. */
void forbidden(void)
{
    fuzz_fail(__FILE__, __LINE__, "a message starts no program and no transfer");
}

static int hand_back(struct op_call *call, json_t *result, struct error *err)
{
    (void)err;
    js_set(result, "arguments", json_deep_copy(call->args));
    return 0;
}

struct job *__wrap_job_start(struct engine *engine, const struct op *op, json_t *args,
                             const struct caller *caller)
{
    size_t i = 0;
    while (ops[i] && ops[i] != op)
        i++;
    require(ops[i]);
    return __real_job_start(engine, &idle_ops[i], args, caller);
}

/* Each input is a session of one server, which can find nothing of the user's. */
static struct mcp_server *shared_server(void)
{
    static struct mcp_server *server;
    if (server)
        return server;
    for (size_t i = 0; ops[i]; i++) {
        require(i < MOST_OPS);
        idle_ops[i] = *ops[i];
        idle_ops[i].method = NULL;
        idle_ops[i].handler = hand_back;
    }
    const char *scratch = fuzz_scratch();
    require(clearenv() == 0 && setenv("HOME", scratch, 1) == 0 && setenv("PATH", scratch, 1) == 0);
    struct error err;
    struct engine *engine = engine_new(NULL, &err);
    server = engine ? mcp_server_new(engine, NULL, -1, &err) : NULL;
    require(server);
    return server;
}

struct exchange {
    json_t *id; /* of a well-formed request, or NULL */
    atomic_int finishes;
};

static void check_message(const json_t *message)
{
    struct arena *arena = arena_new();
    const char *line = js_dump(arena, message);
    require(fuzz_is_text(line) && !strchr(line, '\n'));
    require(str_eq(js_str(message, "jsonrpc"), "2.0"));
    arena_free(arena);
}

static void check_response(const json_t *response)
{
    check_message(response);
    const char *text = js_str(response, "result.content.0.text");
    require(!text || strlen(text) <= AGENT_RESULT_LIMIT);
    if (js_at(response, "result"))
        require(!js_at(response, "error") && rpc_is_id(js_at(response, "id")));
    else
        require(js_int(response, "error.code", 0) < 0 && js_str(response, "error.message"));
}

static void on_notify(void *data, const json_t *notification)
{
    const struct exchange *exchange = data;
    require(exchange->finishes == 0 && js_str(notification, "method"));
    check_message(notification);
}

static void on_finish(void *data, const json_t *response)
{
    struct exchange *exchange = data;
    js_each (each, response)
        check_response(each);
    if (json_is_object(response))
        check_response(response);
    if (response && exchange->id)
        require(json_equal(js_at(response, "id"), exchange->id));
    require(exchange->finishes++ == 0);
}

static json_t *id_of(struct arena *arena, const char *line, size_t length)
{
    struct error ignored;
    json_t *id = js_at(js_own(arena, js_parse(line, length, &ignored)), "id");
    return rpc_is_id(id) ? id : NULL;
}

static void converse(struct input *input)
{
    struct mcp_server *server = shared_server();
    struct mcp_session session = {.is_remote = fuzz_pick(input, 4) == 0};
    size_t count = fuzz_count(input->bytes, input->length, '\n') + 1;
    struct exchange *exchanges = arena_array(input->arena, count, sizeof *exchanges);

    for (size_t i = 0, at = 0; i < count; i++) {
        const char *line = input->bytes + at, *end = memchr(line, '\n', input->length - at);
        size_t length = end ? (size_t)(end - line) : input->length - at;
        exchanges[i].id = id_of(input->arena, line, length);
        mcp_receive(server, &session, line, length,
                    (struct mcp_channel){on_notify, on_finish, &exchanges[i]});
        at += length + 1;
    }
    mcp_server_settle(server, 60000);
    mcp_session_cancel(server, &session);
    /* A message that never finishes is reported by libFuzzer, as a timeout. */
    for (size_t i = 0; i < count; i++)
        while (!exchanges[i].finishes)
            sched_yield();
}

/* The working directory's .env is read, but libFuzzer's own paths may be relative. */
void fuzz_one(struct input *input)
{
    int before = open(".", O_RDONLY | O_CLOEXEC);
    require(before >= 0 && chdir(fuzz_scratch()) == 0);
    converse(input);
    require(fchdir(before) == 0);
    close(before);
}
