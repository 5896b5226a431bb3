#include "knowledge/minilm/wordpiece.h"

#include <string.h>
#include <utf8proc.h>

#include "base/alloc.h"
#include "base/str.h"
#include "base/utf8.h"
#include "os/file.h"

#define VOCABULARY_LIMIT MIB
#define CONTINUATION "##"

enum {
    LONGEST_WORD = 100, /* characters; a longer one is unknown */
    WORD_BYTES = LONGEST_WORD * 4,
    LONGEST_DECOMPOSITION = 4,
    REPLACEMENT_CHARACTER = 0xFFFD
};

/* These stand for themselves even inside a text, as they do for the reference tokenizer. */
static const char *const markers[] = {"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"};

struct encoder {
    const json_t *vocabulary;
    struct tokens *tokens;
    char word[WORD_BYTES + 1];
    size_t bytes, characters; /* of the word so far */
};

const json_t *wordpiece_load(struct arena *arena, const char *path, struct error *err)
{
    char *line = file_read_text(arena, path, VOCABULARY_LIMIT, err);
    if (!line)
        return NULL;
    json_t *vocabulary = js_own(arena, must(json_object()));
    for (char *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        js_set_int(vocabulary, line, (int64_t)json_object_size(vocabulary));
    }
    for (size_t i = 0; i < COUNT(markers); i++)
        if (!json_object_get(vocabulary, markers[i]))
            return fail_null(err, ERROR_INVALID_INPUT, "%s is not a BERT vocabulary.", path);
    return vocabulary;
}

static int32_t id_of(const struct encoder *encoder, const char *piece)
{
    const json_t *id = json_object_get(encoder->vocabulary, piece);
    return id ? (int32_t)json_integer_value(id) : -1;
}

/* The last place is kept for [SEP]. */
static bool is_full(const struct encoder *encoder)
{
    return encoder->tokens->count == MOST_TOKENS - 1;
}

static void emit(struct encoder *encoder, int32_t id)
{
    if (!is_full(encoder))
        encoder->tokens->ids[encoder->tokens->count++] = id;
}

/* The id of the longest piece at `*offset` in the word, which moves past it, or -1. */
static int32_t take_piece(const struct encoder *encoder, size_t *offset)
{
    char piece[sizeof CONTINUATION + WORD_BYTES] = CONTINUATION;
    char *text = piece + strlen(CONTINUATION);
    size_t length = encoder->bytes - *offset;
    memcpy(text, encoder->word + *offset, length);
    for (; length; length = utf8_floor(text, length - 1)) {
        text[length] = '\0';
        int32_t id = id_of(encoder, *offset ? piece : text);
        if (id >= 0) {
            *offset += length;
            return id;
        }
    }
    return -1;
}

/* A word with any part that is unknown is unknown as a whole. */
static void end_word(struct encoder *encoder)
{
    size_t start = encoder->tokens->count;
    bool is_known = encoder->characters <= LONGEST_WORD;
    for (size_t offset = 0; is_known && offset < encoder->bytes;) {
        int32_t id = take_piece(encoder, &offset);
        is_known = id >= 0;
        emit(encoder, id);
    }
    if (!is_known) {
        encoder->tokens->count = start;
        emit(encoder, id_of(encoder, "[UNK]"));
    }
    encoder->bytes = encoder->characters = 0;
}

static bool is_space(int32_t code)
{
    utf8proc_category_t kind = utf8proc_category(code);
    return code == '\t' || code == '\n' || code == '\r' ||
           (kind >= UTF8PROC_CATEGORY_ZS && kind <= UTF8PROC_CATEGORY_ZP);
}

/* Control and format characters, those for private use, and accents. */
static bool is_dropped(int32_t code)
{
    utf8proc_category_t kind = utf8proc_category(code);
    return code == REPLACEMENT_CHARACTER || kind == UTF8PROC_CATEGORY_CC ||
           kind == UTF8PROC_CATEGORY_CF || kind == UTF8PROC_CATEGORY_CO ||
           kind == UTF8PROC_CATEGORY_MN;
}

static bool is_ideograph(int32_t code)
{
    static const struct {
        int32_t first, last;
    } blocks[] = {{0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},  {0x20000, 0x2A6DF},
                  {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F}};
    for (size_t i = 0; i < COUNT(blocks); i++)
        if (code >= blocks[i].first && code <= blocks[i].last)
            return true;
    return false;
}

/* In ASCII, symbols such as $ and + count too. */
static bool is_punctuation(int32_t code)
{
    if (code < 0x80)
        return code == '_' || !str_is_word_byte((char)code);
    utf8proc_category_t kind = utf8proc_category(code);
    return kind >= UTF8PROC_CATEGORY_PC && kind <= UTF8PROC_CATEGORY_PO;
}

static void add_part(struct encoder *encoder, int32_t code)
{
    bool stands_alone = is_punctuation(code) || is_ideograph(code);
    if (stands_alone)
        end_word(encoder);
    if (++encoder->characters <= LONGEST_WORD)
        encoder->bytes += (size_t)utf8proc_encode_char(utf8proc_tolower(code),
                                                       (uint8_t *)encoder->word + encoder->bytes);
    if (stands_alone)
        end_word(encoder);
}

static void add_character(struct encoder *encoder, int32_t code)
{
    if (is_space(code)) {
        end_word(encoder);
        return;
    }
    int32_t parts[LONGEST_DECOMPOSITION];
    utf8proc_ssize_t count =
        utf8proc_decompose_char(code, parts, LONGEST_DECOMPOSITION, UTF8PROC_DECOMPOSE, NULL);
    for (utf8proc_ssize_t i = 0; i < MIN(count, LONGEST_DECOMPOSITION); i++)
        if (!is_dropped(parts[i]))
            add_part(encoder, parts[i]);
}

/* Takes a marker or a character from the start of the text, and gives its length. */
static size_t add_next(struct encoder *encoder, const char *text)
{
    for (size_t i = 0; *text == '[' && i < COUNT(markers); i++) {
        if (str_starts(text, markers[i])) {
            end_word(encoder);
            emit(encoder, id_of(encoder, markers[i]));
            return strlen(markers[i]);
        }
    }
    int32_t code;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, -1, &code);
    if (length < 1)
        return 1;
    add_character(encoder, code);
    return (size_t)length;
}

void wordpiece_encode(const json_t *vocabulary, const char *text, struct tokens *tokens)
{
    struct encoder encoder = {.vocabulary = vocabulary, .tokens = tokens};
    tokens->count = 0;
    emit(&encoder, id_of(&encoder, "[CLS]"));
    while (*text && !is_full(&encoder))
        text += add_next(&encoder, text);
    end_word(&encoder);
    tokens->ids[tokens->count++] = id_of(&encoder, "[SEP]");
}
