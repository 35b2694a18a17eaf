/* Preloaded, kills the process as it starts its KILL_AT-th rename. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

int rename(const char *From, const char *To) {
  static long Count;
  const char *Last = getenv("KILL_AT");
  if (Last && ++Count == strtol(Last, NULL, 10))
    raise(SIGKILL);
  return renameat(AT_FDCWD, From, AT_FDCWD, To);
}
