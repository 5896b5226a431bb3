#include "mcp/rpc.h"

#include <string.h>

bool rpc_is_id(const json_t *value)
{
    return json_is_string(value) || json_is_integer(value);
}

static json_t *envelope(json_t *id)
{
    json_t *message = json_object();
    js_set_str(message, "jsonrpc", "2.0");
    if (rpc_is_id(id))
        js_set(message, "id", json_incref(id));
    return message;
}

json_t *rpc_result(json_t *id, json_t *result)
{
    json_t *message = envelope(id);
    js_set(message, "result", result);
    return message;
}

json_t *rpc_notification(const char *method, json_t *params)
{
    json_t *message = envelope(NULL);
    js_set_str(message, "method", method);
    js_set(message, "params", params);
    return message;
}

json_t *rpc_error(json_t *id, enum rpc_code code, const char *format, ...)
{
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);

    json_t *message = envelope(id), *error = js_set(message, "error", json_object());
    js_set_int(error, "code", code);
    js_set_str(error, "message", buf_text(&text));
    buf_release(&text);
    return message;
}

static void end_member(struct rpc_id_finder *finder)
{
    static const char key[] = "\"id\":";
    size_t skip = strlen(key), length = finder->length;
    finder->length = 0;
    if (length <= skip || memcmp(finder->member, key, skip))
        return;
    struct error ignored;
    finder->id = js_parse(finder->member + skip, length - skip, &ignored);
}

static void find_in_byte(struct rpc_id_finder *finder, char byte)
{
    if (finder->quoted) {
        finder->quoted = finder->escaped || byte != '"';
        finder->escaped = !finder->escaped && byte == '\\';
    } else if (byte == '"') {
        finder->quoted = true;
    } else if (byte == '{' || byte == '[') {
        finder->depth++;
        return;
    } else if (byte == '}' || byte == ']' || byte == ',') {
        if (finder->depth == 1)
            end_member(finder);
        finder->depth -= byte != ',' && finder->depth > 0;
        return;
    } else if ((unsigned char)byte <= ' ') {
        return;
    }
    if (finder->depth == 1 && finder->length < sizeof finder->member)
        finder->member[finder->length++] = byte;
}

void rpc_find_id(struct rpc_id_finder *finder, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length && !finder->id; i++)
        find_in_byte(finder, bytes[i]);
}
