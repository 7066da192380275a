// Becomes a daemon, waits until the pipe that it is given has been opened, and then does its work.
#include <fcntl.h>

#include "client.h"

int main(int count, char **args) {
  assert(count == 3);
  if (!strcmp(args[1], "early")) {
    nvtxMarkA("before");
    // As setting a process's title does.
    for (char **variable = environ; *variable; variable++) memset(*variable, 0, strlen(*variable));
  }
  assert(daemon(0, 0) == 0);
  alarm(100);
  assert(open(args[2], O_RDONLY) >= 0);
  for (int i = 0; i < 500; i++) {
    nvtxRangePushA("serving");
    nvtxRangePop();
  }
}
