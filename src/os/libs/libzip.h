/* What consult uses of libzip. Call it only after dynamic_need(&libzip_library). */
#ifndef OS_LIBS_LIBZIP_H
#define OS_LIBS_LIBZIP_H

#include <zip.h>

#include "os/dynamic.h"

#define LIBZIP_FUNCTIONS(X)     \
    X(zip_discard)              \
    X(zip_fclose)               \
    X(zip_fopen)                \
    X(zip_fopen_index)          \
    X(zip_fread)                \
    X(zip_get_num_entries)      \
    X(zip_name_locate)          \
    X(zip_open)                 \
    X(zip_open_from_source)     \
    X(zip_source_buffer_create) \
    X(zip_source_free)          \
    X(zip_stat_index)

DYNAMIC_DECLARE(libzip, LIBZIP_FUNCTIONS);

#endif
