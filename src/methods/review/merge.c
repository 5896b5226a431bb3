#include "methods/review/merge.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "methods/review/wording.h"

/* The further apart two findings are, the more alike their wording must be. */
#define LIKENESS_SAME_PLACE 0.22
#define LIKENESS_NEAR 0.35
#define LIKENESS_FAR 0.55

enum {
    NEAR_LINES = 5,
    FAR_LINES = 30
};

/* A finding, in a group that is a list with its spokesman first. */
struct entry {
    const struct finding *finding;
    struct wording wording;
    struct entry *head, *next;
    size_t support; /* of a head */
};

struct pair {
    struct entry *a, *b;
    double margin;
};

/* Whether the code that `a` quotes, or what it says, takes in the code that `b` quotes. */
static bool reaches(const struct entry *a, const struct entry *b)
{
    const char *own = a->finding->code, *other = b->finding->code;
    return !*other || (strstr(own, other) && !str_eq(own, other)) ||
           wording_refers_to(&a->wording, &b->wording);
}

/* By how much two findings are more alike than their distance asks. Negative if they are not. */
static double margin_of(const struct entry *a, const struct entry *b)
{
    const struct finding *x = a->finding, *y = b->finding;
    int64_t apart = x->line && y->line ? llabs(x->line - y->line) : FAR_LINES;
    if (str_eq(x->reviewer, y->reviewer) || !str_eq(x->file, y->file) || apart > FAR_LINES)
        return -1;
    double likeness = wording_likeness(&a->wording, &b->wording);
    if (!apart)
        return likeness - LIKENESS_SAME_PLACE;

    /* Findings that quote different code, and never speak of the other's, are of two faults. */
    if (!reaches(a, b) && !reaches(b, a))
        return -1;
    /* Nearer pairs come first, so that a fault made twice is paired off line by line. */
    double margin = likeness - (apart <= NEAR_LINES ? LIKENESS_NEAR : LIKENESS_FAR);
    return margin / (double)(1 + apart);
}

static int by_margin(const void *left, const void *right)
{
    const struct pair *p = left, *q = right;
    if (p->margin != q->margin)
        return p->margin > q->margin ? -1 : 1;
    return p->a != q->a ? (p->a > q->a) - (p->a < q->a) : (p->b > q->b) - (p->b < q->b);
}

/* A reviewer that gave two findings meant two. */
static bool share_reviewer(const struct entry *a, const struct entry *b)
{
    for (; a; a = a->next)
        for (const struct entry *other = b; other; other = other->next)
            if (str_eq(a->finding->reviewer, other->finding->reviewer))
                return true;
    return false;
}

/* A grounded finding speaks for its group, so an invented one cannot raise its severity. */
static bool speaks_before(const struct entry *a, const struct entry *b)
{
    if (!a->finding->doubt != !b->finding->doubt)
        return !a->finding->doubt;
    if (a->finding->severity != b->finding->severity)
        return a->finding->severity < b->finding->severity;
    return a < b;
}

static void join(struct entry *a, struct entry *b)
{
    struct entry *head = speaks_before(a, b) ? a : b, *tail = head;
    while (tail->next)
        tail = tail->next;
    tail->next = head == a ? b : a;
    head->support += tail->next->support;
    while ((tail = tail->next))
        tail->head = head;
}

/* The likest pairs are joined first. */
static void group(struct entry *entries, size_t count)
{
    struct buf found = {0};
    for (struct entry *a = entries; a < entries + count; a++)
        for (struct entry *b = a + 1; b < entries + count; b++) {
            struct pair pair = {a, b, margin_of(a, b)};
            if (pair.margin >= 0)
                buf_add(&found, &pair, sizeof pair);
        }
    struct pair *pairs = (void *)found.data;
    size_t pair_count = found.length / sizeof *pairs;
    if (pair_count)
        qsort(pairs, pair_count, sizeof *pairs, by_margin);
    for (size_t i = 0; i < pair_count; i++)
        if (!share_reviewer(pairs[i].a->head, pairs[i].b->head))
            join(pairs[i].a->head, pairs[i].b->head);
    buf_release(&found);
}

static int by_rank(const void *left, const void *right)
{
    const struct entry *a = *(struct entry *const *)left, *b = *(struct entry *const *)right;
    if (a->finding->severity != b->finding->severity)
        return a->finding->severity - b->finding->severity;
    if (a->support != b->support)
        return a->support > b->support ? -1 : 1;
    return speaks_before(a, b) ? -1 : a != b;
}

static json_t *describe(const struct entry *head)
{
    const struct finding *finding = head->finding;
    json_t *merged = json_object();
    js_set_str(merged, "severity", severity_names[finding->severity]);
    js_set_str(merged, "file", *finding->file ? finding->file : NULL);
    js_set(merged, "line", finding->line ? json_integer(finding->line) : json_null());
    js_set_str(merged, "problem", finding->problem);
    js_set_str(merged, "fix", NULL);
    js_set_optional(merged, "code", *finding->code ? finding->code : NULL);
    json_t *found_by = js_set(merged, "found_by", json_array());
    js_set_bool(merged, "grounded", !finding->doubt);
    js_set_optional(merged, "doubt", finding->doubt);
    json_t *also = head->next ? js_set(merged, "also", json_array()) : NULL;
    for (const struct entry *entry = head; entry; entry = entry->next) {
        const struct finding *each = entry->finding;
        js_push(found_by, js_text(each->reviewer));
        if (*each->fix && !js_str(merged, "fix"))
            js_set_str(merged, "fix", each->fix);
        if (entry == head)
            continue;
        json_t *other = js_push(also, json_object());
        js_set_str(other, "agent", each->reviewer);
        js_set_str(other, "severity", severity_names[each->severity]);
        js_set_str(other, "problem", each->problem);
    }
    return merged;
}

json_t *merge_findings(struct arena *arena, const struct finding *findings, size_t count)
{
    struct entry *entries = arena_array(arena, count, sizeof *entries);
    for (size_t i = 0; i < count; i++)
        entries[i] = (struct entry){&findings[i], wording_of(arena, &findings[i]),
                                    .head = &entries[i], .support = 1};
    group(entries, count);

    struct entry **heads = arena_array(arena, count, sizeof(struct entry *));
    size_t groups = 0;
    for (size_t i = 0; i < count; i++)
        if (entries[i].head == &entries[i])
            heads[groups++] = &entries[i];
    qsort(heads, groups, sizeof(struct entry *), by_rank);
    json_t *merged = json_array();
    for (size_t i = 0; i < groups; i++)
        js_push(merged, describe(heads[i]));
    return merged;
}
