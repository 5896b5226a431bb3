#include "telemetry/protobuf.h"

#include <string.h>

enum type {
    TYPE_MESSAGE,
    TYPE_STRING,
    TYPE_ID, /* bytes, which the JSON has in hexadecimal */
    TYPE_BOOL,
    TYPE_ENUM,
    TYPE_INT64,
    TYPE_FIXED64,
    TYPE_DOUBLE,
};

enum wire_type {
    WIRE_VARINT = 0,
    WIRE_EIGHT_BYTES = 1,
    WIRE_SIZED = 2,
};

/* A message is a list of these, ended by an empty one. A JSON array is a repeated field. */
struct field {
    const char *name;
    unsigned number;
    enum type type;
    const struct field *fields; /* of a message */
};

/* The fields in use, numbered as in opentelemetry-proto's common, resource and trace files. */

static const struct field array_value[2];

static const struct field any_value[] = {
    {"stringValue", 1, TYPE_STRING, NULL},
    {"boolValue", 2, TYPE_BOOL, NULL},
    {"intValue", 3, TYPE_INT64, NULL},
    {"doubleValue", 4, TYPE_DOUBLE, NULL},
    {"arrayValue", 5, TYPE_MESSAGE, array_value},
    {0},
};

static const struct field array_value[2] = {{"values", 1, TYPE_MESSAGE, any_value}, {0}};

static const struct field key_value[] = {
    {"key", 1, TYPE_STRING, NULL},
    {"value", 2, TYPE_MESSAGE, any_value},
    {0},
};

static const struct field event[] = {
    {"timeUnixNano", 1, TYPE_FIXED64, NULL},
    {"name", 2, TYPE_STRING, NULL},
    {"attributes", 3, TYPE_MESSAGE, key_value},
    {0},
};

static const struct field status[] = {{"code", 3, TYPE_ENUM, NULL}, {0}};

static const struct field span[] = {
    {"traceId", 1, TYPE_ID, NULL},
    {"spanId", 2, TYPE_ID, NULL},
    {"traceState", 3, TYPE_STRING, NULL},
    {"parentSpanId", 4, TYPE_ID, NULL},
    {"name", 5, TYPE_STRING, NULL},
    {"kind", 6, TYPE_ENUM, NULL},
    {"startTimeUnixNano", 7, TYPE_FIXED64, NULL},
    {"endTimeUnixNano", 8, TYPE_FIXED64, NULL},
    {"attributes", 9, TYPE_MESSAGE, key_value},
    {"events", 11, TYPE_MESSAGE, event},
    {"status", 15, TYPE_MESSAGE, status},
    {0},
};

static const struct field scope[] = {
    {"name", 1, TYPE_STRING, NULL},
    {"version", 2, TYPE_STRING, NULL},
    {0},
};

static const struct field scope_spans[] = {
    {"scope", 1, TYPE_MESSAGE, scope},
    {"spans", 2, TYPE_MESSAGE, span},
    {0},
};

static const struct field resource[] = {{"attributes", 1, TYPE_MESSAGE, key_value}, {0}};

static const struct field resource_spans[] = {
    {"resource", 1, TYPE_MESSAGE, resource},
    {"scopeSpans", 2, TYPE_MESSAGE, scope_spans},
    {0},
};

static const struct field export_request[] = {
    {"resourceSpans", 1, TYPE_MESSAGE, resource_spans},
    {0},
};

static void put_varint(struct buf *out, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        buf_putc(out, (char)(number | 0x80));
    buf_putc(out, (char)number);
}

static void put_number(struct buf *out, unsigned field, enum wire_type wire, uint64_t number)
{
    put_varint(out, field << 3 | wire);
    if (wire != WIRE_EIGHT_BYTES) {
        put_varint(out, number);
        return;
    }
    for (int shift = 0; shift < 64; shift += 8)
        buf_putc(out, (char)(number >> shift));
}

static uint64_t bits_of(enum type type, const json_t *value)
{
    if (type == TYPE_BOOL)
        return json_is_true(value);
    if (type == TYPE_ENUM)
        return (uint64_t)json_integer_value(value);
    if (type != TYPE_DOUBLE)
        return (uint64_t)strtoll(json_string_value(value), NULL, 10);
    double real = json_real_value(value);
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static void put_message(struct buf *out, const struct field *fields, const json_t *message);

static void put_sized(struct buf *out, const struct field *field, const json_t *value)
{
    struct buf content = {0};
    const char *text = json_string_value(value);
    if (field->type == TYPE_MESSAGE)
        put_message(&content, field->fields, value);
    else if (field->type == TYPE_STRING)
        buf_puts(&content, text);
    else
        for (; *text; text += 2)
            buf_putc(&content, (char)strtoul((char[]){text[0], text[1], '\0'}, NULL, 16));
    put_number(out, field->number, WIRE_SIZED, content.length);
    buf_add(out, buf_text(&content), content.length);
    buf_release(&content);
}

static void put_field(struct buf *out, const struct field *field, const json_t *value)
{
    enum type type = field->type;
    if (type == TYPE_MESSAGE || type == TYPE_STRING || type == TYPE_ID)
        put_sized(out, field, value);
    else
        put_number(out, field->number,
                   type == TYPE_FIXED64 || type == TYPE_DOUBLE ? WIRE_EIGHT_BYTES : WIRE_VARINT,
                   bits_of(type, value));
}

static void put_message(struct buf *out, const struct field *fields, const json_t *message)
{
    for (const struct field *field = fields; field->name; field++) {
        const json_t *value = json_object_get(message, field->name);
        if (value && !json_is_array(value))
            put_field(out, field, value);
        js_each (item, value)
            put_field(out, field, item);
    }
}

void protobuf_write_export(struct buf *out, const json_t *request)
{
    put_message(out, export_request, request);
}
