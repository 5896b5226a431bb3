/*
 * Uses libconsult as test_library.py directs: library_host SCENE TOOL ARGUMENTS.
 * It prints a line for each event, and {"status": N, "result": ...} for each result.
 */
#include <consult.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define THREADS 8
#define PAST_THE_LIMIT ((size_t)16 * 1024 * 1024 + 1)

static struct consult *consult;
static const char *tool, *arguments;

static void print_result(enum consult_status status, const char *result)
{
    printf("{\"status\": %d, \"result\": %s}\n", (int)status, result);
}

static void call(struct consult *handle, const char *name, const char *text,
                 consult_listener *listen)
{
    char *result;
    enum consult_status status = consult_call(handle, name, text, listen, stdout, &result);
    print_result(status, result);
    consult_free(result);
}

static void finish(struct consult_job *job)
{
    const char *result;
    enum consult_status status = consult_job_wait(job, &result);
    print_result(status, result);
    consult_job_free(job);
}

static bool print_event(void *stream, const char *event)
{
    fprintf(stream, "%s\n", event);
    return true;
}

static void plain(void)
{
    call(consult, tool, arguments, print_event);
}

static void about(void)
{
    char *tools = consult_tools();
    printf("{\"version\": \"%s\", \"tools\": %s}\n", consult_version(), tools);
    consult_free(tools);
}

static void misuse(void)
{
    call(NULL, tool, arguments, print_event);
    call(consult, NULL, arguments, print_event);
    call(consult, tool, NULL, print_event);

    char *spaces = calloc(PAST_THE_LIMIT + 1, 1);
    call(consult, tool, spaces ? memset(spaces, ' ', PAST_THE_LIMIT) : NULL, NULL);
    free(spaces);

    struct consult *nameless = consult_open("");
    call(nameless, tool, arguments, NULL);
    consult_close(nameless);

    finish(NULL);
    consult_job_cancel(NULL);
    consult_set_uri_formatter(NULL, NULL, NULL);
    consult_close(NULL);
    consult_free(NULL);
    if (consult_job_next_event(NULL, -1) || !consult_job_finished(NULL) ||
        consult_call(consult, "", "", NULL, NULL, NULL) != CONSULT_INVALID_INPUT)
        abort();
}

static bool until_an_answer(void *data, const char *event)
{
    (void)data;
    return !strstr(event, "\"call_finished\"");
}

static void listener_cancels(void)
{
    call(consult, tool, arguments, until_an_answer);
}

static struct consult_job *start_and_await_an_answer(void)
{
    struct consult_job *job = consult_job_start(consult, tool, arguments);
    for (const char *event; !consult_job_finished(job);)
        if ((event = consult_job_next_event(job, 10)) && !until_an_answer(NULL, event))
            break;
    return job;
}

static void *cancel(void *job)
{
    consult_job_cancel(job);
    return NULL;
}

static void thread_cancels(void)
{
    struct consult_job *job = start_and_await_an_answer();
    pthread_t thread;
    pthread_create(&thread, NULL, cancel, job);
    consult_job_wait(job, NULL);
    pthread_join(thread, NULL);
    finish(job);
}

static void free_cancels(void)
{
    consult_job_free(start_and_await_an_answer());
}

static void close_first(void)
{
    struct consult *own = consult_open("elsewhere");
    struct consult_job *job = consult_job_start(own, tool, arguments);
    consult_close(own);
    finish(job);
}

/* Each URI is longer than the room that is first offered. Bo's keeps consult's own form. */
static int format_uri(void *scheme, const struct consult_resource *resource, char *uri, size_t size)
{
    if (strcmp(resource->name, "bo") == 0)
        return -1;
    return snprintf(uri, size, "%s://%s/%s/%s?%01000d", (const char *)scheme, resource->run_id,
                    resource->kind, resource->name, 0);
}

static void own_uris(void)
{
    static char scheme[] = "mine";
    consult_set_uri_formatter(consult, format_uri, scheme);
    struct consult_job *job = consult_job_start(consult, tool, arguments);
    consult_set_uri_formatter(consult, NULL, NULL);
    finish(job);
    call(consult, "get_run", "{\"run_id\": \"last\"}", NULL);
}

static void *call_on_both_handles(void *unused)
{
    struct consult *own = consult_open(NULL);
    struct consult_job *job = consult_job_start(own, tool, arguments);
    consult_set_uri_formatter(consult, NULL, NULL);
    call(consult, tool, arguments, NULL);
    consult_close(own);
    finish(job);
    return unused;
}

static void threads(void)
{
    pthread_t callers[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&callers[i], NULL, call_on_both_handles, NULL);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(callers[i], NULL);
}

static void own_locale(void)
{
    setlocale(LC_NUMERIC, "");
    plain();
    printf("{\"half\": \"%.1f\"}\n", 0.5);
}

/* The system then reaps each child itself, and nobody learns its exit code. */
static void ignoring_children(void)
{
    signal(SIGCHLD, SIG_IGN);
    plain();
}

int main(int argc, char **argv)
{
#define SCENE(name) \
    {               \
#name, name \
    }
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        SCENE(plain),
        SCENE(about),
        SCENE(misuse),
        SCENE(listener_cancels),
        SCENE(thread_cancels),
        SCENE(free_cancels),
        SCENE(close_first),
        SCENE(own_uris),
        SCENE(threads),
        SCENE(own_locale),
        SCENE(ignoring_children),
    };
    for (size_t i = 0; argc == 4 && i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(argv[1], scenes[i].name) == 0) {
            tool = argv[2];
            arguments = argv[3];
            consult = consult_open(NULL);
            scenes[i].play();
            consult_close(consult);
            return 0;
        }
    return 2;
}
