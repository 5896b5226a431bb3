#include "methods/vote/stated.h"

#include <string.h>
#include <strings.h>

#include "base/lenient.h"
#include "base/str.h"
#include "methods/vote/notation.h"

#define SPACE " \t\r\n"
#define BOX "\\boxed{"
#define FENCE "```"

enum {
    BARE_WORDS = 6
};

static const char *const answer_keys[] = {"final_answer", "answer", "Answer", NULL};

static const char *const evasions[] = {
    "i don't",   "i do not",   "i can't",     "i cannot",   "i'm not",      "i am not",
    "i'm sorry", "i am sorry", "i am unable", "i'm unable", "sorry,",       "not sure",
    "no idea",   "as an ai",   "let me ",     "<answer>",   "<your answer", NULL,
};

static bool opens_with(const char *text, const char *words)
{
    return !strncasecmp(text, words, strlen(words));
}

static const char *find_last(const char *text, const char *words)
{
    const char *last = NULL;
    for (; *text; text++)
        if ((*text | 0x20) == (*words | 0x20) && opens_with(text, words))
            last = text;
    return last;
}

static char *cut(struct arena *arena, const char *start, const char *end)
{
    return str_trim(arena, arena_strndup(arena, start, (size_t)(end - start)));
}

static const char *line_start(const char *text, const char *at)
{
    while (at > text && at[-1] != '\n')
        at--;
    return at;
}

const char *stated_value(struct arena *arena, const json_t *value)
{
    if (!value || json_is_null(value))
        return NULL;
    return json_is_string(value) ? json_string_value(value) : js_dump(arena, value);
}

static const json_t *answer_field(const json_t *object)
{
    const char *const *key = answer_keys;
    while (*key && !js_at(object, *key))
        key++;
    return *key ? js_at(object, *key) : NULL;
}

static bool has_answer(const json_t *object)
{
    return answer_field(object) != NULL;
}

static bool has_position(const json_t *object)
{
    return js_str(object, "position") != NULL;
}

/* Working that breaks the object's syntax need not cost it the answer that comes after. */
static struct found_json find_object(struct arena *arena, const char *reply)
{
    struct found_json found = lenient_find(arena, reply, has_answer);
    const char *key = found.object ? NULL : find_last(reply, "\"answer\":");
    if (key) {
        found = lenient_find(arena, arena_printf(arena, "{%s", key), has_answer);
        found.end = found.object ? (size_t)(key - reply) + found.end - 1 : 0;
    }
    return found;
}

static const char *end_of_line(const char *text)
{
    return text + strcspn(text, "\n");
}

static bool is_list_item(const char *line)
{
    line += strspn(line, " \t");
    size_t digits = strspn(line, "0123456789");
    return line[digits] && strchr(digits ? ".)" : "-*", line[digits]) && line[digits + 1] == ' ';
}

/* A list or a bracket runs on to its end: different answers may well share their first line. */
static const char *end_of_value(const char *text)
{
    const char *end = end_of_line(text);
    while (is_list_item(text) && *end && is_list_item(end + 1))
        end = end_of_line(end + 1);
    if (!*text || !strchr("[({", *text))
        return end;
    int depth = 0;
    for (const char *at = text; *at; at++) {
        depth += (strchr("[({", *at) != NULL) - (strchr("])}", *at) != NULL);
        if (!depth)
            return end_of_line(at);
    }
    return end;
}

/* The next line that has text, or the whole of a block that begins there. */
static char *next_value(struct arena *arena, const char *text)
{
    static const char *const blocks[][2] = {{FENCE, FENCE}, {"$$", "$$"}, {"\\[", "\\]"}};
    text += strspn(text, SPACE);
    const char *line_end = end_of_line(text);
    for (size_t i = 0; i < COUNT(blocks); i++) {
        if (!str_starts(text, blocks[i][0]))
            continue;
        const char *inside = text + strlen(blocks[i][0]), *end = strstr(inside, blocks[i][1]);
        /* The rest of a fence's first line names a language. */
        if (end)
            return cut(arena, *text == '`' && end > line_end ? line_end : inside, end);
    }
    return cut(arena, text, end_of_value(text));
}

/* Where the value begins, if the word "answer" at `word` is a label. Else NULL. */
static const char *after_label(const char *text, const char *word)
{
    const char *before = word;
    bool is_final = word - text >= 6 && opens_with(word - 6, "final ");
    before -= is_final ? 6 : 0;
    while (before > text && strchr("#>*- \t", before[-1]))
        before--;
    bool leads_line = before == text || before[-1] == '\n';

    const char *after = word + strlen("answer");
    after += strspn(after, "* \r");
    if (*after != ':')
        return leads_line && *after == '\n' ? after : NULL;
    after++;
    if (str_starts(after, "**") && strchr(SPACE, after[2]))
        after += 2;
    return leads_line || is_final ? after : NULL;
}

static const char *last_label(const char *text)
{
    const char *last = NULL;
    for (const char *at = text; *at; at++) {
        const char *value = opens_with(at, "answer") ? after_label(text, at) : NULL;
        last = value ? value : last;
    }
    return last;
}

/* What follows "the answer is" on the text's last line. */
static const char *from_sentence(const char *text)
{
    const char *words = find_last(line_start(text, text + strlen(text)), "answer is");
    const char *value = words ? words + strlen("answer is") : "";
    return strspn(value, ": ") ? value + strspn(value, ": ") : NULL;
}

static const char *from_label(struct arena *arena, const char *label)
{
    char *value = next_value(arena, label);
    /* Words that end in a colon only lead up to the answer. */
    if (str_ends(value, ":") && strchr(value, ' ') && !strchr(value, '\n'))
        value = next_value(arena, strstr(label, value) + strlen(value));
    /* The label's bold may close only at the end of the line. */
    char *bold = strstr(value, "**");
    if (bold && bold > value && !bold[2])
        *bold = '\0';
    const char *said = from_sentence(value);
    return said ? said : value;
}

/* Several boxes on a line are parts of one answer, and the last alone would be half of it. */
static const char *from_box(struct arena *arena, const char *text, const char *box)
{
    const char *first = strstr(line_start(text, box), BOX);
    const char *close = notation_closing(box + strlen(BOX) - 1);
    if (!close)
        return NULL;
    return first && first < box ? cut(arena, first, close + 1)
                                : cut(arena, box + strlen(BOX), close);
}

/* The last answer that is marked as one: a model may correct itself. */
static const char *from_marks(struct arena *arena, const char *text)
{
    const char *label = last_label(text), *since = label ? label : text;
    const char *box = find_last(since, BOX), *tag = find_last(box ? box : since, "<answer>");
    const char *tag_end = tag ? strcasestr(tag, "</answer>") : NULL;
    if (tag_end)
        return cut(arena, tag + strlen("<answer>"), tag_end);
    if (box)
        return from_box(arena, text, box);
    return label ? from_label(arena, label) : NULL;
}

static const char *from_capsule(struct arena *arena, const char *reply)
{
    const char *position = js_str(lenient_find(arena, reply, has_position).object, "position");
    const char *said = position ? from_sentence(position) : NULL;
    return said ? said : position;
}

/* A few words, or a value of any length with no words outside its brackets or quotes. */
static const char *from_bare(struct arena *arena, const char *reply)
{
    if (str_starts(reply, FENCE) && str_ends(reply, FENCE))
        reply = next_value(arena, reply);
    if (!*reply || strchr(reply, '\n') || strstr(reply, BOX))
        return NULL;
    char last = reply[strlen(reply) - 1];
    if (strchr("[({'\"", *reply))
        return strchr("])}'\".", last) || (*reply == '(' && !strchr(reply, ',')) ? reply : NULL;
    size_t words = 0;
    for (const char **word = str_split(arena, reply, ' '); *word; word++)
        words += !strspn(*word, "-0123456789");
    return words <= BARE_WORDS && !strchr(":?,", last) ? reply : NULL;
}

static bool is_evasion(struct arena *arena, const char *answer)
{
    answer = notation_plain(arena, answer);
    answer += strspn(answer, "*\"`$" SPACE);
    for (const char *const *evasion = evasions; *evasion; evasion++)
        if (opens_with(answer, *evasion) || (*answer == '<' && opens_with(answer + 1, *evasion)))
            return true;
    return str_eq(answer, "...");
}

static const char *find_answer(struct arena *arena, const char *reply)
{
    struct found_json found = find_object(arena, reply);
    const char *answer = from_marks(arena, reply + found.end);
    if (found.object && !answer)
        return stated_value(arena, answer_field(found.object));
    if (!answer)
        answer = from_capsule(arena, reply);
    if (!answer)
        answer = from_sentence(reply);
    return answer ? answer : from_bare(arena, reply);
}

const char *stated_answer(struct arena *arena, const char *reply)
{
    const char *answer = find_answer(arena, str_trim(arena, reply));
    if (str_blank(answer) || strlen(answer) > STATED_LIMIT)
        return NULL;
    return is_evasion(arena, answer) ? NULL : answer;
}
