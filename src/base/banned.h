/*
 * Included ahead of every product source file, so that these calls do not compile: they overflow
 * buffers, keep hidden state, run a shell, or change the process that consult is a guest in.
 */
#ifndef BASE_BANNED_H
#define BASE_BANNED_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#undef sprintf
#undef strcat
#undef strcpy
#undef strncat
#undef strncpy
#undef vsprintf

#pragma GCC poison gets sprintf vsprintf strcpy strncpy strcat strncat atoi atol atof
#pragma GCC poison strtok asctime ctime gmtime localtime
#pragma GCC poison system popen setenv putenv unsetenv chdir

/* OpenSSL's headers have parameters of this name, so only the call is barred. */
#define rand() rand_is_banned

#endif
