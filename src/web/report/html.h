/* Writing HTML. Whatever is passed as an argument is text, and is escaped. */
#ifndef WEB_REPORT_HTML_H
#define WEB_REPORT_HTML_H

#include "base/format.h"

struct html {
    struct arena *arena;
    struct buf out;
    bool is_in_app; /* other runs can be linked to */
};

/* `markup` is a literal in which each %s is replaced by a text. NULL is "". It knows no other %. */
void html_add(struct html *html, const char *markup, ...) PRINTF(2);

/* The same with one %s, unless the text is NULL. */
void html_add_if(struct html *html, const char *markup, const char *text);

/* Rendered, with its headings beneath the page's own. */
void html_markdown(struct html *html, const char *markdown);

/* One of consult's messages, in which `backticks` mark a command. */
void html_message(struct html *html, const char *text);

/* A card with a heading. The caller closes it with </section>. */
void html_section(struct html *html, const char *title);

/* A table's start, up to its first row. A heading that starts with # is that of a number. */
void html_table(struct html *html, const char *label, const char *const *headings);
void html_table_end(struct html *html);
#define HEADINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

void html_number_cell(struct html *html, const char *text);

/* A state, status, severity or the like, in words and in the colour that goes with it. */
void html_badge(struct html *html, const char *word);
const char *html_tone(const char *word);

/* A bar between two shares of its width, with a tick at `mark` unless that is negative. */
void html_bar(struct html *html, double from, double to, double mark, const char *tone);

/* In the app a link, and in a file the id to give to `consult view`. */
void html_run_link(struct html *html, const char *id, const char *words);

/* Texts for html_add(): a field as a whole number, a share as "85%", and an object's cost. */
const char *html_int(struct html *html, const json_t *object, const char *path);
const char *html_percent(struct html *html, double share);
const char *html_cost(struct html *html, const json_t *object);

#endif
