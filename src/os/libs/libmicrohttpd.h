/* What consult uses of libmicrohttpd. Call it only after dynamic_need(&libmicrohttpd_library). */
#ifndef OS_LIBS_LIBMICROHTTPD_H
#define OS_LIBS_LIBMICROHTTPD_H

#include <microhttpd.h>

#include "os/dynamic.h"

#define LIBMICROHTTPD_FUNCTIONS(X)       \
    X(MHD_add_response_header)           \
    X(MHD_create_response_from_buffer)   \
    X(MHD_create_response_from_callback) \
    X(MHD_destroy_response)              \
    X(MHD_get_connection_info)           \
    X(MHD_http_unescape)                 \
    X(MHD_lookup_connection_value)       \
    X(MHD_queue_response)                \
    X(MHD_set_connection_option)         \
    X(MHD_start_daemon)                  \
    X(MHD_stop_daemon)

DYNAMIC_DECLARE(libmicrohttpd, LIBMICROHTTPD_FUNCTIONS);

#endif
