#include "knowledge/extract_fault.h"

#include "knowledge/extract.h"

int extract_damaged(const char *path, const char *format, struct error *err)
{
    return fail_with(err, ERROR_INVALID_INPUT,
                     "%s is damaged, and cannot be read as a %s. Download or export it again.",
                     path, format);
}

int extract_locked(const char *path, struct error *err)
{
    return fail_with(err, ERROR_INVALID_INPUT,
                     "%s is password-protected. Save a copy without the password, and add that.",
                     path);
}

int extract_too_large(const char *path, struct error *err)
{
    return fail_with(err, ERROR_INVALID_INPUT,
                     "%s unpacks to more than the limit of %zu MiB. Split it into smaller files.",
                     path, DOCUMENT_LIMIT / MIB);
}
