/* A program that consult is a guest in may have set a locale in which 0.5 is written 0,5. */
#ifndef OS_LOCALE_H
#define OS_LOCALE_H

#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

/* Puts this thread, and no other, in the C locale. Returns the one that it was in. */
locale_t locale_use_plain(void);

void locale_restore(locale_t before);

#endif
