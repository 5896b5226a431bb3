#include "methods/eval/questions.h"

#include <ctype.h>
#include <string.h>

#include "base/csv.h"
#include "base/str.h"
#include "methods/vote/stated.h"
#include "os/file.h"

#define DIGITS "0123456789"

enum {
    MOST_TITLE_ROWS = 20
};

/* In order of preference. Case, punctuation, a plural and a note in brackets do not count. */
static const char *const question_names[] = {
    "question", "questiontext", "prompt", "problem", "input", "query", "q", NULL,
};
static const char *const answer_names[] = {
    "expected",    "expectedanswer", "expectedoutput", "correctanswer", "answer",
    "finalanswer", "target",         "groundtruth",    "gold",          "reference",
    "ideal",       "label",          "output",         "solution",      "a",
    NULL,
};

struct reader {
    struct arena *arena;
    const char *path;
    json_t *questions;
    size_t first;
    const char *unit; /* what `place` counts: "line" or "item" */
    size_t place;
};

struct columns {
    int question, answer;
    size_t count;
};

static int refuse(const struct reader *reader, const char *fault, const char *remedy,
                  struct error *err)
{
    const char *cause = arena_strdup(reader->arena, fault); /* it may be the error's own message */
    return fail_with(err, ERROR_INVALID_INPUT, "%s, %s %zu: %s. %s", reader->path, reader->unit,
                     reader->place, cause, remedy);
}

static bool wants_more(const struct reader *reader)
{
    return !reader->first || json_array_size(reader->questions) < reader->first;
}

static int add(struct reader *reader, const char *question, const char *expected, struct error *err)
{
    if (str_blank(question) || str_blank(expected))
        return refuse(reader,
                      str_blank(question) ? "there is no question" : "there is no expected answer",
                      "Give each row a \"question\" and an \"answer\", or take it out.", err);
    if (strlen(expected) > STATED_LIMIT)
        return refuse(
            reader,
            arena_printf(reader->arena, "the expected answer is over %d bytes", STATED_LIMIT),
            "Answers are compared in code, so give a short one.", err);
    if (json_array_size(reader->questions) == QUESTIONS_LIMIT)
        return refuse(reader,
                      arena_printf(reader->arena, "there are over %d questions", QUESTIONS_LIMIT),
                      "Split the file, or ask only the first few with --limit.", err);
    json_t *entry = js_push(reader->questions, json_object());
    js_set_str(entry, "prompt", question);
    js_set_str(entry, "expected", expected);
    return 0;
}

static bool is_called(const char *heading, const char *name)
{
    for (; *heading && *heading != '('; heading++) {
        if (!str_is_word_byte(*heading))
            continue;
        int letter = tolower((unsigned char)*heading);
        if (!*name)
            return letter == 's' && !heading[1];
        if (letter != *name++)
            return false;
    }
    return !*name;
}

static int find_heading(const char *const *headings, const char *const *names)
{
    for (; *names; names++)
        for (int i = 0; headings[i]; i++)
            if (is_called(headings[i], *names))
                return i;
    return -1;
}

static const char *field(struct arena *arena, const json_t *object, const char *const *names)
{
    const char **keys = js_names(arena, object);
    int found = find_heading(keys, names);
    return found < 0 ? NULL : stated_value(arena, json_object_get(object, keys[found]));
}

static int add_object(struct reader *reader, const json_t *object, struct error *err)
{
    if (!json_is_object(object))
        return refuse(reader, "this is not a JSON object",
                      "Write it as {\"question\": \"...\", \"answer\": \"...\"}.", err);
    return add(reader, field(reader->arena, object, question_names),
               field(reader->arena, object, answer_names), err);
}

static int read_array(struct reader *reader, const json_t *array, struct error *err)
{
    reader->unit = "item";
    while (reader->place < json_array_size(array) && wants_more(reader))
        if (add_object(reader, json_array_get(array, reader->place++), err) < 0)
            return -1;
    return 0;
}

/* Skips white space and lines of comment or Markdown fence, counting the line ends. */
static const char *skip_filler(const char *text, size_t *lines)
{
    for (;; text++, ++*lines) {
        text += strspn(text, " \t");
        if (*text == '#' || str_starts(text, "//") || str_starts(text, "```"))
            text += strcspn(text, "\n");
        if (*text != '\n')
            return text;
    }
}

static int read_lines(struct reader *reader, const char *text, struct error *err)
{
    reader->place = 1;
    while (wants_more(reader) && *(text = skip_filler(text, &reader->place))) {
        size_t length = strcspn(text, "\n");
        json_t *object = js_parse(text, length, err);
        if (!object)
            return refuse(reader, "this is not valid JSON",
                          "Write each question as one whole object on a line of its own.", err);
        int status = add_object(reader, object, err);
        json_decref(object);
        if (status < 0)
            return -1;
        text += length;
    }
    return 0;
}

/* Reads past any title rows and the header. False if this separator gives no header. */
static bool find_header(struct arena *arena, struct csv *csv, struct columns *columns)
{
    struct error ignored;
    for (int row = 0; row < MOST_TITLE_ROWS; row++) {
        json_t *cells = js_own(arena, json_array());
        if (csv_next(csv, cells, &ignored) <= 0)
            break;
        const char **headings = js_names(arena, cells);
        *columns = (struct columns){find_heading(headings, question_names),
                                    find_heading(headings, answer_names), json_array_size(cells)};
        if (columns->question >= 0 && columns->answer >= 0)
            return true;
    }
    return false;
}

/* A spreadsheet that puts semicolons between cells writes a half as 0,5. 1,234 stays as it is. */
static const char *with_decimal_point(struct arena *arena, const char *text)
{
    const char *digits = text + (*text == '-'), *comma = digits + strspn(digits, DIGITS);
    size_t places = comma > digits && *comma == ',' ? strspn(comma + 1, DIGITS) : 0;
    bool is_decimal = places && !comma[1 + places] && (places != 3 || *digits == '0');
    return is_decimal ? str_replace(arena, text, ",", ".") : text;
}

static int add_row(struct reader *reader, const json_t *cells, const struct columns *columns,
                   char separator, struct error *err)
{
    size_t filled = 0;
    js_each (cell, cells)
        filled = str_blank(json_string_value(cell)) ? filled : cell_index + 1;
    const char *question = json_string_value(json_array_get(cells, (size_t)columns->question));
    const char *expected = json_string_value(json_array_get(cells, (size_t)columns->answer));
    size_t lines = 0;
    if (!filled || (filled == 1 && !*skip_filler(js_str_or(cells, "0", ""), &lines)))
        return 0;
    if (filled > columns->count)
        return refuse(reader, "the row has more cells than the header",
                      "Put double quotes round a cell that holds the separator.", err);
    /* Files that were joined end to end repeat their header. */
    if (question && expected &&
        find_heading((const char *[]){question, NULL}, question_names) == 0 &&
        find_heading((const char *[]){expected, NULL}, answer_names) == 0)
        return 0;
    if (expected && separator == ';')
        expected = with_decimal_point(reader->arena, expected);
    return add(reader, question, expected, err);
}

static int read_rows(struct reader *reader, struct csv *csv, const struct columns *columns,
                     struct error *err)
{
    json_t *cells = js_own(reader->arena, json_array());
    for (int status; wants_more(reader) && (status = csv_next(csv, cells, err));) {
        reader->place = csv->line;
        if (status < 0)
            return refuse(reader, err->message, "Mend the row, or save the file again.", err);
        if (add_row(reader, cells, columns, csv->separator, err) < 0)
            return -1;
        json_array_clear(cells);
    }
    return 0;
}

static int read_table(struct reader *reader, const char *text, struct error *err)
{
    for (const char *separator = ",;\t|"; *separator; separator++) {
        struct csv csv = {.at = text, .separator = *separator};
        struct columns columns;
        if (find_header(reader->arena, &csv, &columns))
            return read_rows(reader, &csv, &columns, err);
    }
    return fail_with(err, ERROR_INVALID_INPUT,
                     "%s has no header that names its columns in its first %d rows. Begin it with "
                     "the row question,answer, or write it as JSON Lines.",
                     reader->path, MOST_TITLE_ROWS);
}

static int read_text(struct reader *reader, const char *text, struct error *err)
{
    size_t lines = 0;
    const char *start = skip_filler(text, &lines);
    if (*start == '{' || !*start)
        return read_lines(reader, text, err);
    if (*start != '[' || start[1 + strspn(start + 1, " \t\n")] != '{')
        return read_table(reader, text, err);
    const json_t *array = js_own(reader->arena, js_parse(text, strlen(text), err));
    if (array)
        return read_array(reader, array, err);
    const char *fault = arena_strdup(reader->arena, err->message);
    return fail_with(err, ERROR_INVALID_INPUT, "%s, %s. Mend the JSON there.", reader->path, fault);
}

json_t *questions_load(struct arena *arena, const char *path, size_t first, struct error *err)
{
    struct reader reader = {arena, path, js_own(arena, json_array()), first, "line", 0};
    const char *text = file_read_text(arena, path, QUESTIONS_FILE_LIMIT, err);
    if (!text || read_text(&reader, text, err) < 0)
        return NULL;
    if (!json_array_size(reader.questions))
        return fail_null(err, ERROR_INVALID_INPUT,
                         "%s has no questions. Add some, each with its expected answer.", path);
    return reader.questions;
}
