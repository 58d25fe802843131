// Threads that contend, in a process that is killed, keep every count.
// RUN: %{scratch}
// DEFINE: %{build-it} = xpgo-clang -O2 -pthread -fprofile-instr-generate -fcoverage-mapping %s -o program
// DEFINE: %{check} = llvm-profdata merge default.profraw -o run.profdata && rm default.profraw && \
// DEFINE:   llvm-cov show program -instr-profile=run.profdata -format=text | FileCheck %s
// RUN: %{build-it} && not --crash ./program && %{check}
// RUN: %{build-it} -fprofile-update=atomic && not --crash ./program && %{check}
// RUN: %{build-it} %{s390x} && not --crash %{run-s390x} ./program && %{check}
// RUN: llvm-cov export program -instr-profile=run.profdata -format=lcov | grep -x FNDA:2000000,step

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static pthread_barrier_t Done;
static _Thread_local volatile int Sink;

// CHECK: {{^ *}}[[@LINE+1]]| 2.00M|
void step(int I) {
  if (I % 100000 == 0)
    Sink = I; // CHECK: {{^ *}}[[@LINE]]| 20|
}

static void *work(void *Unused) {
  for (int I = 0; I < 500000; ++I)
    step(I);
  pthread_barrier_wait(&Done);
  pause();
  return Unused;
}

int main(void) {
  pthread_t Thread;
  pthread_barrier_init(&Done, 0, 5);
  for (int I = 0; I < 4; ++I)
    pthread_create(&Thread, 0, work, 0);
  pthread_barrier_wait(&Done);
  raise(SIGKILL);
}
