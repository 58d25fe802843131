// With no disk budget, its profile has covered shards, a baseline, leaks and a foreign target.
#include <pthread.h>
#include <setjmp.h>
#include <string.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
void __llvm_profile_reset_counters(void);
void second(void);
char From[64], To[64];
pthread_barrier_t Step;

KEEP void leave(jmp_buf Back) { longjmp(Back, 1); }
KEEP void copy(void) { memcpy(To, From, To[63] + 8); }
void (*volatile Targets[])(void) = {copy, second};

KEEP void work(int Rounds) {
  jmp_buf Back;
  for (volatile int N = 0; N < Rounds; ++N) {
    if (!setjmp(Back))
      leave(Back);
    Targets[N % 2]();
  }
}

void *worker(void *Unused) {
  for (int Rounds = 10;; Rounds *= 10) {
    work(Rounds);
    pthread_barrier_wait(&Step);
    pthread_barrier_wait(&Step);
  }
}

int main(void) {
  pthread_t Thread;
  pthread_barrier_init(&Step, 0, 3);
  pthread_create(&Thread, 0, worker, 0);
  pthread_create(&Thread, 0, worker, 0);
  pthread_barrier_wait(&Step);
  __llvm_profile_reset_counters();
  pthread_barrier_wait(&Step);
  work(1000);
  pthread_barrier_wait(&Step);
  _exit(0);
}
