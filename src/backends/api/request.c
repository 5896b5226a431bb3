#include "backends/api/request.h"

#include <string.h>

#include "backends/api/search.h"
#include "backends/api/wire.h"
#include "base/str.h"
#include "net/url.h"

static const struct wire *wire_named(const char *name)
{
    static const struct wire *const wires[] = {&anthropic_wire, &chat_wire, &gemini_wire,
                                               &responses_wire};
    for (size_t i = 0; i < COUNT(wires); i++)
        if (str_eq(wires[i]->name, name))
            return wires[i];
    return NULL;
}

bool request_use(struct request *request, enum option option)
{
    if (request->attempt->avoid & option)
        return false;
    request->options |= option;
    return true;
}

const char *request_versioned(const struct request *request, const char *version, const char *path)
{
    const struct attempt *attempt = request->attempt;
    bool given = str_ends(url_display(attempt->arena, attempt->provider->base_url), version);
    return arena_printf(attempt->arena, "%s%s", given ? "" : version, path);
}

void request_add_messages(const struct request *request, json_t *list)
{
    for (size_t i = 0; i < request->attempt->message_count; i++) {
        json_t *message = js_push(list, json_object());
        js_set_str(message, "role", request->messages[i].from_model ? "assistant" : "user");
        js_set_str(message, "content", request->messages[i].text);
    }
}

void request_add_images(const struct request *request, json_t *list, const char *text_type,
                        json_t *(*block_of)(const struct image *image))
{
    size_t count = request->attempt->message_count, first = json_array_size(list) - count;
    for (size_t i = 0; i < count; i++) {
        const struct message *message = &request->messages[i];
        if (!message->image_count)
            continue;
        json_t *entry = json_array_get(list, first + i), *text = js_at(entry, "content");
        json_t *blocks = json_array();
        for (size_t j = 0; j < message->image_count; j++)
            js_push(blocks, block_of(&message->images[j]));
        if (json_is_array(text))
            json_array_extend(blocks, text);
        else
            js_push(blocks, json_pack("{ss sO}", "type", text_type, "text", text));
        js_set(entry, "content", blocks);
    }
}

json_t *request_image_url(const struct image *image)
{
    return json_sprintf("data:%s;base64,%s", image->media_type, image->data);
}

json_t *request_headers(struct arena *arena, const struct provider *provider)
{
    const struct wire *wire = wire_named(provider->wire);
    return wire && wire->headers ? wire->headers(arena, provider)
                                 : provider_headers(arena, provider, NULL);
}

static void place_system(struct request *request)
{
    const struct attempt *attempt = request->attempt;
    if (str_blank(attempt->system_prompt) || !attempt->message_count)
        return;
    if (request_use(request, OPTION_SYSTEM)) {
        request->system_prompt = attempt->system_prompt;
        return;
    }
    struct message *copy = arena_array(attempt->arena, attempt->message_count, sizeof *copy);
    memcpy(copy, attempt->messages, attempt->message_count * sizeof *copy);
    copy->text = arena_printf(attempt->arena, "%s\n\n%s", attempt->system_prompt, copy->text);
    if (copy->shared)
        copy->shared += strlen(attempt->system_prompt) + strlen("\n\n");
    request->messages = copy;
}

int request_build(struct request *request, const struct attempt *attempt, struct error *err)
{
    const struct provider *provider = attempt->provider;
    *request = (struct request){
        .attempt = attempt,
        .messages = attempt->messages,
        .headers = request_headers(attempt->arena, provider),
        .body = js_own(attempt->arena, json_object()),
        .wire = wire_named(provider->wire),
    };
    if (!request->wire || !provider->base_url)
        return fail_with(err, ERROR_INVALID_INPUT,
                         "The settings of the provider %s are incomplete. Give it a base_url, and "
                         "a wire of anthropic, chat, gemini or responses.",
                         provider->name);
    place_system(request);
    request->stream = request_use(request, OPTION_STREAM);
    if (attempt->effort && request_use(request, OPTION_EFFORT))
        request->effort =
            js_str_or(js_at(provider->row, "effort_names"), attempt->effort, attempt->effort);

    request->wire->write(request);
    search_offer(request);
    request->url = url_append(attempt->arena, provider->base_url, request->path);
    return 0;
}
