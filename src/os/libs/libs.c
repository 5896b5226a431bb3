/* The libraries that are loaded on first use. cmake/libraries.cmake names their files. */
#include <stddef.h>

#include "os/libs/libcrypto.h"
#include "os/libs/libcurl.h"
#include "os/libs/libmicrohttpd.h"
#include "os/libs/libzip.h"

#define NAME_OF(function) #function,

#define DEFINE(library, FUNCTIONS, its_file, its_purpose)            \
    struct library##_functions library;                              \
    struct dynamic_library library##_library = {                     \
        .name = #library,                                            \
        .purpose = (its_purpose),                                    \
        .file = (its_file),                                          \
        .functions = (const char *const[]){FUNCTIONS(NAME_OF) NULL}, \
        .table = &(library),                                         \
    }

DEFINE(libcurl, LIBCURL_FUNCTIONS, CONSULT_FILE_curl, "HTTP requests");
DEFINE(libcrypto, LIBCRYPTO_FUNCTIONS, CONSULT_FILE_crypto, "stored keys, tokens and checksums");
DEFINE(libzip, LIBZIP_FUNCTIONS, CONSULT_FILE_zip, "DOCX files and other archives");
DEFINE(libmicrohttpd, LIBMICROHTTPD_FUNCTIONS, CONSULT_FILE_microhttpd, "serving HTTP");

struct dynamic_library *const dynamic_libraries[] = {
    &libcurl_library, &libcrypto_library, &libzip_library, &libmicrohttpd_library, NULL,
};
