/*
 * libconsult: ask a panel of models for a second opinion, from your own program.
 *
 * Open a handle, call a tool with a JSON object of arguments, and read a JSON object back. The
 * tools, settings, keys, caps and stored runs are those of the `consult` program.
 *
 * All text is UTF-8, ended by a NUL. Nothing here prints, exits, handles a signal, or changes the
 * environment, the locale or the working directory. Bad input, NULL included, gives a failure:
 *
 *     {"ok": false, "error": {"code": "invalid_input", "message": "...", "run_id": null}}
 *
 * The process is aborted only if it runs out of memory or threads. Do not change the environment
 * while a handle is open, and do not use the library on both sides of a fork().
 */
#ifndef CONSULT_H
#define CONSULT_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CONSULT_API __attribute__((visibility("default")))

/* Each failure is named after its `error.code`. Later releases may add more. */
enum consult_status {
    CONSULT_OK = 0, /* there is a result, though it may say that it is `partial` or cancelled */
    CONSULT_INVALID_INPUT = 1,
    CONSULT_UNKNOWN_MODEL = 2,
    CONSULT_RUN_NOT_FOUND = 3,
    CONSULT_UPSTREAM_ERROR = 4,
    CONSULT_INTERNAL_ERROR = 5,
};

/* The library's release, such as "0.1.0". */
CONSULT_API const char *consult_version(void);

/* Frees a string that a function here returned as `char *`. NULL is allowed. */
CONSULT_API void consult_free(char *text);

/* The tools, as a JSON array of {name, group, description, inputSchema}. */
CONSULT_API char *consult_tools(void);

/*
 * A handle holds what its calls share: connections to the store, and each provider's limit on calls
 * at once. Any number of threads may use one at the same time.
 */
struct consult;

/*
 * `home` is the folder of settings and state; NULL means $CONSULT_HOME, else ~/.consult. It is not
 * read until a call needs it. This never returns NULL: a fault is the result of each call.
 */
CONSULT_API struct consult *consult_open(const char *home);

/* Jobs that are not yet freed go on, and the last of them closes the handle. NULL is allowed. */
CONSULT_API void consult_close(struct consult *consult);

/* A piece of a run's stored text. */
struct consult_resource {
    const char *run_id;
    const char *kind; /* "responses" or "attachments" */
    const char *name; /* the panellist's slug, or the attachment's number from 1 */
};

/*
 * Writes a resource's URI as snprintf() would, and returns its length. If that did not fit it is
 * called again with more room. A negative length keeps consult://runs/RUN_ID/KIND/NAME.
 */
typedef int consult_uri_formatter(void *data, const struct consult_resource *resource, char *uri,
                                  size_t size);

/*
 * Chooses the form of each `resource_uri` in the results of jobs that start after this. The stored
 * run is unchanged. It is called on the thread that first asks for the result. NULL resets it.
 */
CONSULT_API void consult_set_uri_formatter(struct consult *consult, consult_uri_formatter *format,
                                           void *data);

/*
 * Takes a progress event: a JSON object with `event`, `run_id` and a one-line `message`, which
 * lasts until it returns. Returning false cancels the call.
 */
typedef bool consult_listener(void *data, const char *event);

/*
 * Calls a tool, and waits for it. `arguments` is a JSON object, or NULL for none. `listen`, unless
 * NULL, gets the events on this thread. `*result`, unless `result` is NULL, is set to the result or
 * the failure, for consult_free().
 */
CONSULT_API enum consult_status consult_call(struct consult *consult, const char *tool,
                                             const char *arguments, consult_listener *listen,
                                             void *data, char **result);

/*
 * A job is a call that runs on a thread of its own. consult_job_cancel() may come from any thread
 * until the job is freed; the other functions are for one thread at a time.
 */
struct consult_job;

/* Starts a call, and returns at once. This never returns NULL: a fault is the job's result. */
CONSULT_API struct consult_job *consult_job_start(struct consult *consult, const char *tool,
                                                  const char *arguments);

/*
 * The next event, which lasts until the next one is asked for, or NULL once the time is up or the
 * job has finished. A negative `timeout_ms` is no limit. Events need not be taken.
 */
CONSULT_API const char *consult_job_next_event(struct consult_job *job, int timeout_ms);

/* Whether the work has ended and every event has been taken. */
CONSULT_API bool consult_job_finished(struct consult_job *job);

/* Asks it to end soon. The answers that a run has so far are kept, and `resume_run` finishes it. */
CONSULT_API void consult_job_cancel(struct consult_job *job);

/*
 * Waits for the end, dropping the events that are left. `*result`, unless `result` is NULL, is set
 * to the result or the failure, which lasts until the job is freed.
 */
CONSULT_API enum consult_status consult_job_wait(struct consult_job *job, const char **result);

/* Cancels it if it is still running, and waits for it to end. NULL is allowed. */
CONSULT_API void consult_job_free(struct consult_job *job);

#ifdef __cplusplus
}
#endif

#endif
