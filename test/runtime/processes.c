// Nothing is lost or counted twice across vfork, posix_spawn, daemon, or a fork from any thread.
// RUN: %{check} --flags= --flags=-fPIC --flags=%{atomic} --flags=-static
// ENTRY: pick 4209000
// STORED: dispatch:seldom=420900
#include "in_threads.h"
#include "work.h"
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static void expectSuccess(pid_t Child) {
  int Status;
  assert(waitpid(Child, &Status, 0) == Child && Status == 0);
}

static void workALittle(void) { work(1000); }

static void forkAmongThreads(void) {
  REPEAT(25) {
    work(20000);
    pid_t Child = fork();
    if (Child == 0) {
      work(20000);
      inThreads(2, workALittle);
      _exit(0);
    }
    expectSuccess(Child);
  }
}

int main(int Argc, char **Argv) {
  work(1000);
  if (Argc > 1)
    return 0;
  char *Arguments[] = {Argv[0], "again", 0};
  pid_t Child = vfork();
  if (Child == 0) {
    work(2000);
    execv(Argv[0], Arguments);
  }
  expectSuccess(Child);
  assert(posix_spawn(&Child, Argv[0], 0, 0, Arguments, 0) == 0);
  expectSuccess(Child);
  inThreads(4, forkAmongThreads);
  // The checker waits for the daemon, which keeps its output open.
  assert(daemon(/*nochdir=*/0, /*noclose=*/1) == 0);
  inThreads(4, workALittle);
}
