/* What the system offers to programs that confine themselves. */
#ifndef OS_SANDBOX_H
#define OS_SANDBOX_H

#include <stdbool.h>

/* Whether a process can give up access to files: by Landlock on Linux, or Seatbelt on macOS. */
bool sandbox_is_offered(void);

#endif
