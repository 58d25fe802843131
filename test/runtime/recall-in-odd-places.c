// A new name is chosen while a thread is in a key's destructor or a vfork, or has left a fibre to another.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=first
// DEFINE: %{run} =
// DEFINE: %{scenes} = destructor vfork fibre
// DEFINE: %{play} = for scene in %{scenes}; do rm -f first second third && \
// DEFINE:   %{run} ./a.out $scene > facts && %{stored} third $(cat facts) || exit 1; done
// RUN: %{instrument} %s -O2 && %{play}
// RUN: %{instrument} %s -O2 -fPIC && %{play}
// Here a function keeps the thread pointer in a register.
// REDEFINE: %{run} = %{run-aarch64}
// REDEFINE: %{scenes} = fibre
// RUN: %{instrument} %s -O2 %{aarch64} && %{play}
#include "Inputs/interface.h"
#include "case.h"
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum { NumCalls = 5000000 };
LEAF(served)
static sem_t Waiting, Renamed;
static pthread_key_t Key;

static void awaitName(void) {
  sem_post(&Waiting);
  sem_wait(&Renamed);
}

static void *serve(void *Unused) {
  REPEAT(NumCalls) { served(); }
  return 0;
}

static void destroy(void *Unused) {
  awaitName();
  serve(0);
}

static void *end(void *Unused) {
  pthread_key_create(&Key, destroy);
  pthread_setspecific(Key, &Key);
  return 0;
}

static void *spawn(void *Unused) {
  if (vfork() == 0) {
    awaitName();
    _exit(0);
  }
  wait(0);
  awaitName();
  serve(0);
  awaitName();
  return 0;
}

static ucontext_t Fibre, Home;
static volatile long Rounds;

KEEP void yieldForEver(void) {
  for (;; ++Rounds)
    swapcontext(&Fibre, &Home);
}

static void *startFibre(void *Unused) {
  static char Stack[1 << 18];
  getcontext(&Fibre);
  Fibre.uc_stack = (stack_t){.ss_sp = Stack, .ss_size = sizeof(Stack)};
  makecontext(&Fibre, yieldForEver, 0);
  swapcontext(&Home, &Fibre);
  awaitName();
  return serve(0);
}

static void chooseName(const char *Name) {
  sem_wait(&Waiting);
  __llvm_profile_set_filename(Name);
}

int main(int Argc, char **Argv) {
  sem_init(&Waiting, 0, 0);
  sem_init(&Renamed, 0, 0);
  char Scene = *Argv[1];
  pthread_t Thread;
  pthread_create(&Thread, 0, Scene == 'd' ? end : Scene == 'v' ? spawn : startFibre, 0);
  if (Scene == 'v') {
    chooseName("second");
    sem_post(&Renamed);
  }
  chooseName("third");
  if (Scene == 'f')
    swapcontext(&Home, &Fibre);
  sem_post(&Renamed);
  // If the fibre has made the two threads share a shard, they now lose counts.
  serve(0);
  if (Scene == 'v')
    sem_wait(&Waiting);
  else
    pthread_join(Thread, 0);
  dprintf(STDOUT_FILENO, "served=%d", 2 * NumCalls);
  _exit(0);
}
