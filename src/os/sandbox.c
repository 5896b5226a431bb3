#include "os/sandbox.h"

#ifdef __linux__

#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

/* LANDLOCK_CREATE_RULESET_VERSION, which asks for no rules, only for the version. */
#define ASK_VERSION 1

bool sandbox_is_offered(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, (size_t)0, ASK_VERSION) > 0;
}

#else

bool sandbox_is_offered(void)
{
    return true;
}

#endif
