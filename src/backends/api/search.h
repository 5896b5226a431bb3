/* A provider's own web search: asking for it, and reading what it cited and charged for. */
#ifndef BACKENDS_API_SEARCH_H
#define BACKENDS_API_SEARCH_H

#include "backends/api/request.h"

/* Adds the provider's `web_search.request` to the body, if the attempt is to search. */
void search_offer(struct request *request);

/* Notes a source, unless it is known already, is not an http or https URL, or is one too many. */
void search_cite(struct attempt *attempt, const char *url, const char *title);

/* The same for a URL, a {url, title}, or OpenAI's `url_citation` in either of its forms. */
void search_cite_object(struct attempt *attempt, const json_t *source);
void search_cite_all(struct attempt *attempt, const json_t *sources);

/* Notes that at least so many searches have been made. */
void search_count(struct attempt *attempt, double searches);

#endif
