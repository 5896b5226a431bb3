#include "knowledge/search_query.h"

#include "base/json.h"
#include "base/str.h"
#include "base/utf8.h"
#include "knowledge/terms.h"

#define MOST_BYTES (32 * KIB)

/* English, then the commonest of French, German, Spanish and Portuguese. */
static const char stop_words[] =
    " a about above after again against all also am an and any are aren as at be because been "
    "before being below between both but by can cannot could couldn d did didn do does doesn "
    "doing don down during each either else few for from further had has hasn have haven having "
    "he her here hers him his how however i if in into is isn it its itself just ll m may me "
    "might more most much must my myself neither no nor not of off on once only onto or other "
    "ought our ours out over own per please re s same shall she should shouldn so some such t "
    "than that the their theirs them themselves then there these they this those though through "
    "thus to too under until up upon us ve very via was wasn we were weren what when where "
    "whether which while who whom whose why will with within without won would wouldn yet you "
    "your yours au aux avec ce dans de des du elle en est et il je la le les nous ou par pas "
    "pour que quel quelle qui sont sur un une vous auf das dem den der ein eine fur ich im ist "
    "mit nicht sind und von wie wir wird zu como con cual da del el em es las lo los para por "
    "se uma una y ";

/* A small library cannot show that these are common, so it has to be told. */
static const char everyday_words[] =
    " able across actually add advice ago allow almost alone along already although always among "
    "amount another answer anybody anyone anything anyway anywhere appear approach area around "
    "ask available away back bad based became become began begin behind believe best better big "
    "bit bring brought call came care case cause certain change check choose clear close "
    "colleague come common consider continue correct course current day deal decide describe "
    "detail different difficult discuss done early easy end enough especially even evening ever "
    "every everybody everyone everything exactly example expect explain fact far feel felt find "
    "fine first five follow forget forgot found four friend full gave general get getting give "
    "given go goes going gone good got great guess half hand handle happen hard hear heard "
    "hello help hi high hold home hope hour idea important include information inside instead "
    "interest issue keep kept kind knew know known large last late later least leave left less "
    "let life like likely little live long look lot low made main make many matter maybe mean "
    "meant mention mind minute moment month morning move name near need never new next nice "
    "night nobody normal nothing now number often ok okay old one open others outside part past "
    "people perhaps person place plan point possible pretty probably problem provide put "
    "question quick quite rather read ready real really reason recent remember remind result "
    "right run running said saw say second see seem seen set several short show side simple "
    "since small somebody someone something sometimes somewhere soon sorry sort start stay "
    "still stop stuff suggest suppose sure take taken talk team tell ten thank thing think "
    "third thought three time today together told tomorrow took top toward try turn two "
    "understand use usual various want way week well went whatever whole wonder word work world "
    "write written wrong wrote year yes yesterday ";

/* Whether the list has the first `length` bytes of `word`, followed by `ending`. */
static bool is_listed(const char *list, const char *word, size_t length, const char *ending)
{
    char spaced[24];
    int needed = snprintf(spaced, sizeof spaced, " %.*s%s ", (int)length, word, ending);
    return needed < (int)sizeof spaced && strstr(list, spaced);
}

static bool is_everyday(const char *word)
{
    static const struct {
        const char *ending, *was;
    } forms[] = {{"", ""},     {"s", ""},  {"ed", ""},   {"ed", "e"}, {"ing", ""},
                 {"ing", "e"}, {"ly", ""}, {"ies", "y"}, {"ied", "y"}};
    size_t length = strlen(word);
    for (size_t i = 0; i < COUNT(forms); i++)
        if (str_ends(word, forms[i].ending) &&
            is_listed(everyday_words, word, length - strlen(forms[i].ending), forms[i].was))
            return true;
    return length == 1 || (length == 2 && strspn(word, "0123456789") == 2);
}

/* Two sets of terms, each saying whether the term is an everyday one. */
struct gathered {
    json_t *kept, *stopped;
};

static void gather(void *data, const char *term, enum term_role role)
{
    struct gathered *gathered = data;
    if (role == TERM_PARTICLE || is_listed(stop_words, term, strlen(term), ""))
        js_set_bool(gathered->stopped, term, true);
    else if (!json_is_false(json_object_get(gathered->kept, term)))
        js_set_bool(gathered->kept, term, role == TERM_FRAGMENT || is_everyday(term));
}

const char *query_ends(struct arena *arena, const char *text, size_t limit)
{
    size_t length = strlen(text);
    if (length <= limit)
        return text;
    return arena_printf(arena, "%s\n%s", arena_strndup(arena, text, utf8_floor(text, limit / 2)),
                        text + utf8_floor(text, length - limit / 2));
}

struct query query_read(struct arena *arena, const char *text)
{
    struct gathered gathered = {js_own(arena, json_object()), js_own(arena, json_object())};
    terms_each(query_ends(arena, text, MOST_BYTES), gather, &gathered);
    json_t *terms = json_object_size(gathered.kept) > 0 ? gathered.kept : gathered.stopped;
    struct query query = {arena_array(arena, json_object_size(terms), sizeof *query.terms), 0};
    for (const char **term = js_names(arena, terms); *term; term++)
        query.terms[query.count++] =
            (struct query_term){*term, json_is_true(json_object_get(terms, *term))};
    return query;
}
