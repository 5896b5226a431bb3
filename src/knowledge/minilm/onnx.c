/*
 * ONNX Runtime's C API is a table of functions that only ever grows at its end. The few that are
 * used are declared here by their places in it, so that consult builds without its headers.
 */
#include "knowledge/minilm/onnx.h"

#include <unistd.h>

#include "os/dynamic.h"

enum {
    API_VERSION = 12, /* that of release 1.12 */
    LOG_FATAL_ONLY = 4,
    TENSOR_FLOAT = 1,
    TENSOR_INT64 = 7,
    DEVICE_ALLOCATOR = 0,
    DEFAULT_MEMORY = 0,
    MOST_THREADS = 4 /* a model this small gains little from more */
};

enum place {
    GET_ERROR_MESSAGE = 2,
    CREATE_ENV = 3,
    DISABLE_TELEMETRY_EVENTS = 6,
    CREATE_SESSION = 7,
    RUN = 9,
    CREATE_SESSION_OPTIONS = 10,
    DISABLE_MEM_PATTERN = 17,
    SET_INTRA_OP_NUM_THREADS = 24,
    CREATE_TENSOR_WITH_DATA = 49,
    CREATE_CPU_MEMORY_INFO = 69,
    RELEASE_ENV = 92,
    RELEASE_STATUS = 93,
    RELEASE_MEMORY_INFO = 94,
    RELEASE_SESSION = 95,
    RELEASE_VALUE = 96,
    RELEASE_SESSION_OPTIONS = 100,
    ADD_SESSION_CONFIG_ENTRY = 130,
};

/* The runtime's objects are opaque. So is the status that most calls give, NULL for success. */
typedef const char *get_error_message(void *status);
typedef void *create_env(int log_level, const char *log_name, void **env);
typedef void *disable(void *object);
typedef void *create_session(void *env, const char *path, void *options, void **session);
typedef void *run(void *session, void *run_options, const char *const *input_names,
                  void *const *inputs, size_t input_count, const char *const *output_names,
                  size_t output_count, void **outputs);
typedef void *create_session_options(void **options);
typedef void *set_threads(void *options, int count);
typedef void *create_tensor(void *memory, void *data, size_t bytes, const int64_t *shape,
                            size_t rank, int type, void **tensor);
typedef void *create_memory_info(int allocator, int memory_type, void **memory);
typedef void release(void *object);
typedef void *add_config_entry(void *options, const char *key, const char *value);

struct api_base {
    const dynamic_function *(*get_api)(uint32_t version);
    const char *(*get_version)(void);
};
typedef const struct api_base *get_api_base(void);

struct onnx {
    const dynamic_function *api;
    void *env, *options, *memory, *session;
};

static const dynamic_function *load_api(const char *path, struct error *err)
{
    dynamic_function entry;
    if (dynamic_load(path, "OrtGetApiBase", &entry, err) < 0)
        return NULL;
    const struct api_base *base = ((get_api_base *)entry)();
    const dynamic_function *api = base->get_api(API_VERSION);
    if (!api)
        error_set(err, ERROR_INVALID_INPUT, "%s is ONNX Runtime %s, and 1.%d or later is needed.",
                  path, base->get_version(), API_VERSION);
    return api;
}

int onnx_check(const char *runtime_path, struct error *err)
{
    return load_api(runtime_path, err) ? 0 : -1;
}

static void let_go(const struct onnx *onnx, enum place place, void *object)
{
    if (object)
        ((release *)onnx->api[place])(object);
}

static int check(const struct onnx *onnx, void *status, struct error *err)
{
    if (!status)
        return 0;
    error_set(err, ERROR_INTERNAL, "ONNX Runtime failed: \"%s\".",
              ((get_error_message *)onnx->api[GET_ERROR_MESSAGE])(status));
    let_go(onnx, RELEASE_STATUS, status);
    return -1;
}

static void close_onnx(void *data)
{
    const struct onnx *onnx = data;
    let_go(onnx, RELEASE_SESSION, onnx->session);
    let_go(onnx, RELEASE_MEMORY_INFO, onnx->memory);
    let_go(onnx, RELEASE_SESSION_OPTIONS, onnx->options);
    let_go(onnx, RELEASE_ENV, onnx->env);
}

static void *make_options(struct onnx *onnx)
{
    const dynamic_function *api = onnx->api;
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    int threads = (int)MIN(MAX(cores, 1), MOST_THREADS);
    void *status = ((create_session_options *)api[CREATE_SESSION_OPTIONS])(&onnx->options);
    if (!status)
        status = ((set_threads *)api[SET_INTRA_OP_NUM_THREADS])(onnx->options, threads);
    if (!status) /* it would keep a plan for each shape of batch, and few shapes come twice */
        status = ((disable *)api[DISABLE_MEM_PATTERN])(onnx->options);
    if (!status)
        status = ((add_config_entry *)api[ADD_SESSION_CONFIG_ENTRY])(
            onnx->options, "session.intra_op.allow_spinning", "0");
    return status;
}

static void *make_session(struct onnx *onnx, const char *model_path)
{
    const dynamic_function *api = onnx->api;
    void *status = ((create_env *)api[CREATE_ENV])(LOG_FATAL_ONLY, "consult", &onnx->env);
    if (!status)
        status = ((disable *)api[DISABLE_TELEMETRY_EVENTS])(onnx->env);
    if (!status)
        status = make_options(onnx);
    if (!status)
        status = ((create_memory_info *)api[CREATE_CPU_MEMORY_INFO])(DEVICE_ALLOCATOR,
                                                                     DEFAULT_MEMORY, &onnx->memory);
    if (!status)
        status = ((create_session *)api[CREATE_SESSION])(onnx->env, model_path, onnx->options,
                                                         &onnx->session);
    return status;
}

const struct onnx *onnx_open(struct arena *arena, const char *runtime_path, const char *model_path,
                             struct error *err)
{
    struct onnx *onnx = arena_defer(arena, close_onnx, arena_alloc(arena, sizeof *onnx));
    onnx->api = load_api(runtime_path, err);
    return onnx->api && check(onnx, make_session(onnx, model_path), err) == 0 ? onnx : NULL;
}

int onnx_run(const struct onnx *onnx, const struct onnx_batch *batch, struct error *err)
{
    static const char *const input_names[] = {"input_ids", "attention_mask", "token_type_ids"};
    static const char *const output_name = "last_hidden_state";
    int64_t *const data[] = {batch->ids, batch->mask, batch->segments};
    const int64_t shape[] = {(int64_t)batch->rows, (int64_t)batch->columns,
                             (int64_t)batch->dimensions};
    size_t cells = batch->rows * batch->columns;

    create_tensor *wrap = (create_tensor *)onnx->api[CREATE_TENSOR_WITH_DATA];
    void *inputs[COUNT(data)] = {0}, *output = NULL;
    void *status = wrap(onnx->memory, batch->states, cells * batch->dimensions * sizeof(float),
                        shape, 3, TENSOR_FLOAT, &output);
    for (size_t i = 0; !status && i < COUNT(data); i++)
        status = wrap(onnx->memory, data[i], cells * sizeof(int64_t), shape, 2, TENSOR_INT64,
                      &inputs[i]);
    if (!status)
        status = ((run *)onnx->api[RUN])(onnx->session, NULL, input_names, inputs, COUNT(data),
                                         &output_name, 1, &output);

    for (size_t i = 0; i < COUNT(data); i++)
        let_go(onnx, RELEASE_VALUE, inputs[i]);
    let_go(onnx, RELEASE_VALUE, output);
    return check(onnx, status, err);
}
