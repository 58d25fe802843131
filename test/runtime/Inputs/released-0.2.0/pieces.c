// xpgo 0.2.0 wrote the files beside this file. Never change them, or this code. For x86-64:
//
//   xpgo-clang -O2 -pthread -Wl,--build-id=0x0123456789abcdef -fprofile-generate pieces.c
//   XPGO_DISK_BUDGET_MB=0 LLVM_PROFILE_FILE=pieces.profraw ./a.out
//
// That file has a whole shard, and covered ones with and without a baseline. The other two are from
// 0.1.0's program.c, made as it says, but with `xpgo merge`.
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

void __llvm_profile_reset_counters(void);
static pthread_barrier_t Together;
static volatile int Sink;

__attribute__((noinline)) void tick(void) { Sink = 1; }
__attribute__((noinline)) void call(void (*volatile Target)(void), int Times) {
  while (Times--)
    Target();
}

static void *count(void *SeesReset) {
  if (SeesReset) {
    call(tick, 1000);
    pthread_barrier_wait(&Together);
    pthread_barrier_wait(&Together);
  }
  call(tick, SeesReset ? 20 : 300);
  pthread_barrier_wait(&Together);
  pause();
  return 0;
}

int main(void) {
  pthread_t Thread;
  pthread_barrier_init(&Together, 0, 2);
  pthread_create(&Thread, 0, count, &Thread);
  pthread_barrier_wait(&Together);
  __llvm_profile_reset_counters();
  pthread_barrier_wait(&Together);
  pthread_barrier_wait(&Together);
  pthread_create(&Thread, 0, count, 0);
  pthread_barrier_wait(&Together);
  call(tick, 1);
  raise(SIGKILL);
}
