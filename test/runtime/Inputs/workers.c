// usage: workers THREADS [COMMAND]
// Each thread calls pick 1000 times while all are alive. The command runs after the first half.
// It prints "done", and its status is 0 if errno and its descriptors were left alone.
#include "in_threads.h"
#include "work.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_barrier_t Together;
static const char *Command;

static void task(void) {
  work(500);
  if (pthread_barrier_wait(&Together) && Command)
    assert(system(Command) == 0);
  pthread_barrier_wait(&Together);
  errno = EDOM;
  work(500);
  assert(errno == EDOM);
}

int main(int Argc, char **Argv) {
  assert(errno == 0);
  int LowestFree = dup(1);
  close(LowestFree);
  Command = Argv[2];
  pthread_barrier_init(&Together, 0, atoi(Argv[1]));
  inThreads(atoi(Argv[1]), task);
  assert(dup(1) == LowestFree);
  puts("done");
}
