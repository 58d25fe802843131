// With a process for each connection, a new one seldom looks at all the others' shards, and yet
// shards that were given up are found again.
// RUN: %{scratch} && %{instrument} %s
// RUN: ./a.out && %{stored} profiles dispatch=10000
// RUN: test $(llvm-profdata show --function=pick profiles/* | grep -c '^  pick:') -lt 220
#include "work.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NumAlive = 200, NumChildren = 1000 };

static long numReads(void) {
  long Count = 0;
  FILE *Figures = fopen("/proc/self/io", "r");
  assert(Figures && fscanf(Figures, "%*s %*d %*s %*d syscr: %ld", &Count) == 1);
  return Count;
}

int main(void) {
  pid_t Alive[NumAlive] = {0};
  int Pipe[2];
  long AllReads = 0;
  assert(pipe(Pipe) == 0);
  for (int Child = 0; Child < NumChildren; ++Child) {
    pid_t *Place = &Alive[Child < NumAlive ? Child : rand() % NumAlive];
    if (*Place && kill(*Place, SIGKILL) == 0)
      waitpid(*Place, 0, 0);
    long Reads = 0;
    if ((*Place = fork()) == 0) {
      work(10);
      Reads = numReads();
      write(Pipe[1], &Reads, sizeof(Reads));
      pause();
    }
    assert(read(Pipe[0], &Reads, sizeof(Reads)) == sizeof(Reads));
    AllReads += Reads;
  }
  REPEAT(NumAlive) {
    if (Alive[Round])
      kill(Alive[Round], SIGKILL);
  }
  assert(AllReads / NumChildren < NumAlive / 2);
}
