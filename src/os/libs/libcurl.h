/* What consult uses of libcurl. Call it only after dynamic_need(&libcurl_library). */
#ifndef OS_LIBS_LIBCURL_H
#define OS_LIBS_LIBCURL_H

#include <curl/curl.h>

#include "os/dynamic.h"

#define LIBCURL_FUNCTIONS(X)    \
    X(curl_easy_cleanup)        \
    X(curl_easy_getinfo)        \
    X(curl_easy_init)           \
    X(curl_easy_setopt)         \
    X(curl_easy_strerror)       \
    X(curl_free)                \
    X(curl_getdate)             \
    X(curl_global_init)         \
    X(curl_multi_add_handle)    \
    X(curl_multi_cleanup)       \
    X(curl_multi_info_read)     \
    X(curl_multi_init)          \
    X(curl_multi_perform)       \
    X(curl_multi_poll)          \
    X(curl_multi_remove_handle) \
    X(curl_slist_append)        \
    X(curl_slist_free_all)      \
    X(curl_url)                 \
    X(curl_url_cleanup)         \
    X(curl_url_get)             \
    X(curl_url_set)             \
    X(curl_version_info)

DYNAMIC_DECLARE(libcurl, LIBCURL_FUNCTIONS);

/*
 * libcurl's header checks an option's value by a macro that has the function's name, and ends by
 * calling that name. A local pointer of the same name keeps the check.
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): in brackets, the name would not call that macro. */
#define LIBCURL_CHECKED(function, easy, option, value)             \
    __extension__({                                                \
        __typeof__(libcurl.function)(function) = libcurl.function; \
        function(easy, option, value);                             \
    })
/* NOLINTEND(bugprone-macro-parentheses) */
#define libcurl_setopt(easy, option, value) LIBCURL_CHECKED(curl_easy_setopt, easy, option, value)
#define libcurl_getinfo(easy, info, value) LIBCURL_CHECKED(curl_easy_getinfo, easy, info, value)

#endif
