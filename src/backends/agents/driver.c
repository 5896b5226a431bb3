/* Runs a turn's processes under a keeper, from the loop: the survey if any, and then the call. */
#include <string.h>

#include "backends/agents/agents.h"
#include "backends/agents/environment.h"
#include "backends/agents/outcome.h"
#include "backends/agents/prompt.h"
#include "backends/agents/worker.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/keeper.h"

/* Events repeat the prompt and hold every file that is read, so they outweigh the answer. */
#define OUTPUT_LIMIT (128 * MIB)
#define WORKER_OUTPUT_LIMIT (2048 * MIB) /* grok repeats a command's output as it grows */
#define LINE_LIMIT (2 * REPLY_LIMIT)
#define NOISE_LIMIT (16 * KIB)

#define SURVEY_PATIENCE_MS 30000

/* After its last event, a CLI has this long to save its session and exit. */
#define FAREWELL_MS 5000

struct driver {
    struct turn turn;
    struct loop *loop;
    bool surveying, running;
    struct kept kept;
    struct watch input, output, errors, timer;
    const char *unsent;
    size_t unsent_length, received;
    struct buf pending; /* output that is not yet a whole line, or all of a survey's */
    struct buf noise;   /* the last of its standard error, and of output that is not an event */
};

/* Ends the process and all that it started. */
static int halt(struct driver *driver)
{
    if (!driver->running)
        return 0;
    driver->running = false;
    struct watch *watches[] = {&driver->input, &driver->output, &driver->errors, &driver->timer};
    for (size_t i = 0; i < COUNT(watches); i++)
        loop_unwatch(driver->loop, watches[i]);
    return keeper_finish(&driver->kept);
}

static void trim_noise(struct driver *driver)
{
    if (driver->noise.length > NOISE_LIMIT)
        buf_consume(&driver->noise, driver->noise.length - NOISE_LIMIT / 2);
}

static void read_line(struct driver *driver, const char *line, size_t length)
{
    struct error ignored;
    json_t *event = *line == '{' ? js_parse(line, length, &ignored) : NULL;
    if (event) {
        if (driver->turn.attempt->work)
            driver->turn.seat->agent->follow(&driver->turn, event);
        driver->turn.seat->agent->read(&driver->turn, event);
        json_decref(event);
        return;
    }
    buf_add(&driver->noise, line, length);
    trim_noise(driver);
}

/* No line ends before `from`. */
static void read_lines(struct driver *driver, size_t from)
{
    struct buf *pending = &driver->pending;
    size_t start = 0;
    while (from < pending->length && !driver->turn.attempt->done) {
        const char *end = memchr(pending->data + from, '\n', pending->length - from);
        if (!end)
            break;
        from = (size_t)(end - pending->data) + 1;
        read_line(driver, pending->data + start, from - start);
        start = from;
    }
    if (start)
        buf_consume(pending, start);
}

static void begin_call(struct driver *driver, const json_t *survey);

static void conclude(struct driver *driver)
{
    struct turn *turn = &driver->turn;
    int code = halt(driver);
    if (!driver->surveying) {
        if (driver->pending.length)
            read_line(driver, driver->pending.data, driver->pending.length);
        if (!turn->attempt->done)
            outcome_settle(turn, code, buf_text(&driver->noise));
        return;
    }
    const json_t *survey = code ? NULL : js_read(turn->arena, buf_text(&driver->pending));
    if (survey)
        begin_call(driver, survey);
    else
        outcome_unsafe(turn,
                       "it did not say what it would load in this folder (%s). Run it there by "
                       "hand to see why.",
                       outcome_excerpt(turn, driver->noise.length ? driver->noise.data : "silence",
                                       OUTCOME_EXCERPT_LIMIT));
}

/* Reads once from one of its two pipes. */
static void take(struct driver *driver, struct watch *watch, int *fd, struct buf *into)
{
    size_t before = into->length;
    process_take(fd, into, SIZE_MAX);
    watch->fd = *fd;
    driver->received += into->length - before;
    driver->turn.attempt->heard_ms = clock_steady_ms();
    size_t limit = driver->turn.attempt->work ? WORKER_OUTPUT_LIMIT : OUTPUT_LIMIT;
    if (driver->received > limit || into->length > LINE_LIMIT)
        outcome_too_large(&driver->turn);
}

static void move_on(struct driver *driver)
{
    if (driver->turn.attempt->done)
        halt(driver);
    else if (driver->output.fd < 0 && driver->errors.fd < 0)
        conclude(driver);
}

static void on_output(void *data)
{
    struct driver *driver = data;
    size_t before = driver->pending.length;
    take(driver, &driver->output, &driver->kept.keeper.output, &driver->pending);
    if (!driver->surveying) {
        read_lines(driver, before);
        if (!driver->turn.finished)
            driver->timer.due_ms = 0;
        else if (!driver->timer.due_ms)
            driver->timer.due_ms = clock_steady_ms() + FAREWELL_MS;
    }
    move_on(driver);
}

static void read_retries(struct driver *driver, const char *mark)
{
    char *words, *end;
    while (driver->noise.length && (words = strstr(driver->noise.data, mark)) &&
           (end = strchr(words, '\n'))) {
        *end = '\0';
        outcome_check_retry(&driver->turn, words + strlen(mark), 0);
        buf_consume(&driver->noise, (size_t)(end + 1 - driver->noise.data));
    }
}

static void on_errors(void *data)
{
    struct driver *driver = data;
    take(driver, &driver->errors, &driver->kept.keeper.errors, &driver->noise);
    if (driver->turn.seat->agent->retry_mark)
        read_retries(driver, driver->turn.seat->agent->retry_mark);
    trim_noise(driver);
    move_on(driver);
}

static void on_room(void *data)
{
    struct driver *driver = data;
    ssize_t written = write(driver->kept.input, driver->unsent, driver->unsent_length);
    if (written > 0) {
        driver->unsent += written;
        driver->unsent_length -= (size_t)written;
    }
    if (!driver->unsent_length)
        process_close(&driver->kept.input);
    driver->input.fd = driver->kept.input;
}

static void on_time(void *data)
{
    conclude(data);
}

static void watch(struct driver *driver, struct watch *watch, int fd, void (*ready)(void *))
{
    *watch = (struct watch){.fd = fd, .writing = ready == on_room, .ready = ready, .data = driver};
    loop_watch(driver->loop, watch);
}

/* Runs the program with the turn's arguments, which are then cleared for the next. */
static void launch(struct driver *driver, const char *input)
{
    struct turn *turn = &driver->turn;
    json_array_insert_new(turn->argv, 0, json_string_nocheck(turn->seat->advisor.program));
    struct process_spec spec = {
        .argv = js_names(turn->arena, turn->argv),
        .env = environment_list(turn->arena, turn->env),
        .cwd = turn->attempt->cwd,
    };
    turn->argv = js_own(turn->arena, json_array());
    struct error err;
    if (keeper_start(&driver->kept, &spec, &err) < 0) {
        outcome_fail(turn, "%s", err.message);
        return;
    }
    driver->running = true;
    driver->unsent = input;
    driver->unsent_length = strlen(input);
    buf_release(&driver->pending);
    buf_release(&driver->noise);
    watch(driver, &driver->input, driver->kept.input, on_room);
    watch(driver, &driver->output, driver->kept.keeper.output, on_output);
    watch(driver, &driver->errors, driver->kept.keeper.errors, on_errors);
    watch(driver, &driver->timer, -1, on_time);
}

static void begin_call(struct driver *driver, const json_t *survey)
{
    struct turn *turn = &driver->turn;
    driver->surveying = false;
    prompt_compose(turn);
    turn->seat->agent->prepare(turn, survey);
    if (!turn->attempt->done)
        launch(driver, turn->prompt);
    if (driver->running)
        turn->attempt->billing = BILLING_UNKNOWN;
}

static void begin_survey(struct driver *driver)
{
    driver->surveying = true;
    turn_args(&driver->turn, driver->turn.seat->agent->survey);
    launch(driver, "");
    driver->timer.due_ms = clock_steady_ms() + SURVEY_PATIENCE_MS;
}

static void check_request(struct turn *turn)
{
    const struct attempt *attempt = turn->attempt;
    const char *name = turn->seat->agent->name;
    if (turn->seat->advisor.access == ACCESS_NONE)
        outcome_fail(turn, "%s", turn->seat->advisor.problem);
    else if (turn->model && !turn_is_plain(turn->model))
        outcome_fail(turn, "That is not a model's name. `consult agents` lists those of %s.", name);
    else if (attempt->session && !turn_is_plain(attempt->session))
        outcome_fail(turn, "That is not a session of %s. Ask again without one.", name);
    else if (attempt->fork_of && !turn->past.found)
        outcome_fail(turn, "%s no longer has that session's transcript. Ask another.", name);
    else if (attempt->fork_of && turn->past.problem)
        outcome_fail(turn, "%s", turn->past.problem);
    else if (!attempt->cwd)
        outcome_fail(turn, "%s has no folder to read. Give `cwd`.", name);
}

static void start(struct loop *loop, struct attempt *attempt)
{
    const struct seat *seat = attempt->provider->advisor->state;
    struct driver *driver = arena_alloc(attempt->arena, sizeof *driver);
    attempt->state = driver;
    attempt->retry_after_ms = -1;
    if (!attempt->cwd)
        attempt->cwd = env_cwd(attempt->arena);
    driver->loop = loop;
    driver->turn = (struct turn){
        .attempt = attempt,
        .arena = attempt->arena,
        .seat = seat,
        .model = *attempt->who->model ? attempt->who->model : seat->model,
        .argv = js_own(attempt->arena, json_array()),
        .env = js_own(attempt->arena, json_copy(seat->env)),
    };
    if (attempt->session || attempt->fork_of)
        driver->turn.past = past_of(seat, attempt->session ? attempt->session : attempt->fork_of);
    check_request(&driver->turn);
    if (attempt->done)
        return;
    /* opencode believes this over the folder that it is really in. */
    environment_set(driver->turn.env, "PWD", attempt->cwd);
    if (attempt->work)
        environment_set(driver->turn.env, WORKER_VARIABLE, attempt->work->task_id);
    if (seat->agent->survey)
        begin_survey(driver);
    else
        begin_call(driver, NULL);
}

static void stop(struct attempt *attempt)
{
    struct driver *driver = attempt->state;
    if (!driver)
        return;
    halt(driver);
    buf_release(&driver->pending);
    buf_release(&driver->noise);
    attempt->state = NULL;
}

bool worker_is_unkept(const struct attempt *attempt)
{
    const struct driver *driver = attempt->state;
    return driver && driver->running && process_has_exited(&driver->kept.keeper);
}

const struct backend agents_backend = {.start = start, .stop = stop};
