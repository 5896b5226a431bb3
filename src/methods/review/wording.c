#include "methods/review/wording.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/str.h"

/* Two faults in one line both name what is in that line, so such words count for little. */
#define QUOTED_WEIGHT 0.25
#define SAME_FAULT_BONUS 0.3
#define OTHER_FAULT_PENALTY 0.2

enum {
    STEM_BYTES = 6
};

static const char *const common_words[] = {
    "a",      "add",   "after", "all",     "also",   "an",      "and",   "any", "are",
    "as",     "at",    "be",    "because", "before", "but",     "by",    "can", "cause",
    "causes", "code",  "could", "do",      "does",   "for",     "from",  "has", "have",
    "here",   "if",    "in",    "instead", "into",   "is",      "it",    "its", "line",
    "may",    "might", "no",    "not",     "of",     "on",      "or",    "s",   "should",
    "so",     "than",  "that",  "the",     "then",   "there",   "this",  "to",  "use",
    "was",    "when",  "which", "will",    "with",   "without", "would", NULL};

/*
 * The ways of naming each class of fault, as beginnings of words. The first of each is the `kind`
 * that data/prompts/review.md offers. A phrase that ends in a space must end its word.
 */
static const char *const fault_phrases[] = {
    "bounds|off by one|out of range|past the|beyond the|one past|overrun|over read|overread|"
    "buffer overflow|too many|too far|one extra|indexerror|fencepost",
    "null|nil |none |nonetype|undefined |uninitiali",
    "leak|never closed|not closed|never freed|not freed|never released|not released|unclosed|"
    "left open|stays open",
    "lifetime|after free|double free|freed twice|dangling|already freed|freed memory",
    "concurrency|race |races |racy|deadlock|thread safe|atomic|concurrent|unsynchroni|toctou",
    "injection|inject|unescaped|unsaniti|sanitis|sanitiz|parameteris|parameteriz|xss|traversal|"
    "arbitrary sql|arbitrary command",
    "authoris|authoriz|authentic|unauthori|unauthentic|permission|privilege",
    "secret|credential|hard coded|hardcoded|api key",
    "arithmetic|integer overflow|wraps around|wrap around|wraparound|rounding|precision|"
    "integer division|underflow",
    "zero division|by zero|zerodivision|divisor",
    "error handling|swallow|ignored error|error is ignored|errors are ignored|return value is|"
    "silently ignor",
    "performance|quadratic|n 1 quer|slow",
    "hang |hangs |infinite|never terminat|never ends|forever|endless",
    "inverted|reversed|backwards|opposite|wrong way|negated|swapped|flipped",
};

/* Lower case, with one space before, between and after the words. */
static const char *plain_words(struct arena *arena, const char *text)
{
    struct buf out = {0};
    buf_putc(&out, ' ');
    for (; *text; text++) {
        if (str_is_word_byte(*text))
            buf_putc(&out, *text & 0x80 ? *text : (char)tolower((unsigned char)*text));
        else if (out.data[out.length - 1] != ' ')
            buf_putc(&out, ' ');
    }
    buf_putc(&out, ' ');
    return buf_finish(&out, arena);
}

static const char *stem(struct arena *arena, const char *word)
{
    static const char *const endings[] = {"ing", "ed", "es", "s", "e"};
    static const char *const crashes[] = {"exception", "raises",    "throws", "panics",
                                          "segfault",  "segfaults", "aborts", NULL};
    if (str_index(crashes, word) >= 0)
        return "crash";
    size_t length = strlen(word);
    for (size_t i = 0; i < COUNT(endings); i++)
        if (str_ends(word, endings[i]) && length >= strlen(endings[i]) + 3)
            return arena_strndup(arena, word, MIN(length - strlen(endings[i]), STEM_BYTES));
    return arena_strndup(arena, word, MIN(length, STEM_BYTES));
}

static json_t *stems_of(struct arena *arena, const char *text)
{
    json_t *stems = js_own(arena, json_object());
    for (const char **word = str_split(arena, plain_words(arena, text), ' '); *word; word++)
        if (str_index(common_words, *word) < 0)
            json_object_set_new_nocheck(stems, stem(arena, *word), json_true());
    return stems;
}

static unsigned faults_in(struct arena *arena, const char *text)
{
    const char *words = plain_words(arena, text);
    unsigned faults = 0;
    for (size_t i = 0; i < COUNT(fault_phrases); i++)
        for (const char *at = fault_phrases[i]; *at; at += *at == '|') {
            int length = (int)strcspn(at, "|");
            if (strstr(words, arena_printf(arena, " %.*s", length, at)))
                faults |= 1U << i;
            at += length;
        }
    return faults;
}

struct wording wording_of(struct arena *arena, const struct finding *finding)
{
    return (struct wording){
        .words = stems_of(arena, arena_printf(arena, "%s %s", finding->problem, finding->fix)),
        .quoted = stems_of(arena, finding->code),
        .faults = faults_in(arena, finding->kind) | faults_in(arena, finding->problem),
    };
}

/* The weight of the words of `a`: all of them, or those that `b` has too. */
static double weigh(const struct wording *a, const struct wording *b, bool only_shared)
{
    double weight = 0;
    const char *word;
    json_t *unused;
    json_object_foreach (a->words, word, unused) {
        bool is_quoted = json_object_get(a->quoted, word) || json_object_get(b->quoted, word);
        if (!only_shared || json_object_get(b->words, word))
            weight += is_quoted ? QUOTED_WEIGHT : 1;
    }
    return weight;
}

double wording_likeness(const struct wording *a, const struct wording *b)
{
    double size = sqrt(weigh(a, b, false) * weigh(b, a, false));
    double cosine = size > 0 ? weigh(a, b, true) / size : 0;
    if (!a->faults || !b->faults)
        return cosine;
    if (!(a->faults & b->faults))
        return cosine - OTHER_FAULT_PENALTY;
    int fewest = MIN(__builtin_popcount(a->faults), __builtin_popcount(b->faults));
    return cosine + SAME_FAULT_BONUS * __builtin_popcount(a->faults & b->faults) / fewest;
}

bool wording_refers_to(const struct wording *a, const struct wording *b)
{
    const char *word;
    json_t *unused;
    json_object_foreach (b->quoted, word, unused)
        if (json_object_get(a->words, word) && !json_object_get(a->quoted, word))
            return true;
    return false;
}
