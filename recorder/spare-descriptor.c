#include "spare-descriptor.h"

#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_BYTES = 128 << 10 };

typedef struct {
  void (*work)(void *);
  void *argument;
} Job;

static int run(void *job) {
  close(STDIN_FILENO);
  ((Job *)job)->work(((Job *)job)->argument);
  return 0;
}

// The task is made as `posix_spawn` makes its own: the caller waits meanwhile, and no signal handler runs on
// the shared memory. It sends no SIGCHLD, so the program's `wait` does not see it.
void run_with_spare_descriptor(void (*work)(void *), void *argument) {
  char *stack =
      mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) return;
  sigset_t all, programs;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &programs);
  pid_t task = clone(run, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK, &(Job){work, argument});
  if (task > 0) waitpid(task, NULL, (int)__WCLONE);
  pthread_sigmask(SIG_SETMASK, &programs, NULL);
  munmap(stack, STACK_BYTES);
}
