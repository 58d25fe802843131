// A thread's one long frame goes on counting in the file, however often another thread resets or
// renames the profile. The program is then killed.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=0
// DEFINE: %{compile} = xpgo-clang++ -O2 -pthread -fprofile-instr-generate -I%{inputs} %s \
// DEFINE:   %S/Inputs/control.cpp
// DEFINE: %{run} =
// DEFINE: %{try} = rm -f 0 1 && not --crash %{run} ./a.out $worker $change > facts && \
// DEFINE:   %{stored} 0 $(cat facts)
// DEFINE: %{workers} = waits computes tangles interprets jumps dispatches recurses ends ends-late
// DEFINE: %{play} = for worker in %{workers}; do \
// DEFINE:   for change in reset rename; do %{try} || exit 1; done; done
// RUN: %{compile} && %{play}
// RUN: worker=jumps-by-builtin change=rename && %{try}
// RUN: %{compile} -O0 && %{play}
// RUN: %{compile} -fPIC && %{play}
// REDEFINE: %{run} = %{run-s390x}
// RUN: %{compile} %{s390x} && %{play}
// REDEFINE: %{run} = %{run-mips64}
// RUN: %{compile} %{mips64} -fPIC && %{play}
#include "case.h"
#include <map>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <string>
#include <unistd.h>

extern "C" volatile int __xpgo_is_any_recalled;
void resetProfile();
void renameProfile(const char *Name);

static long Calls, MustDrop, MayDrop;
static bool IsToEnd;
static sem_t Asked;

UNCOUNTED static long numCalls() { return __atomic_load_n(&Calls, __ATOMIC_SEQ_CST); }

UNCOUNTED void tally() {
  __atomic_add_fetch(&Calls, 1, __ATOMIC_SEQ_CST);
  if (!__atomic_load_n(&IsToEnd, __ATOMIC_SEQ_CST))
    return;
  dprintf(STDOUT_FILENO, "counted=%ld..%ld", Calls - MayDrop, Calls - MustDrop);
  raise(SIGKILL);
}

// Inlined, it counts where its caller's frame does.
extern "C" [[gnu::always_inline]] inline void counted() { tally(); }

static void *waits(void *) {
  while (sem_wait(&Asked) == 0)
    counted();
  return nullptr;
}

static void *computes(void *) {
  for (long Left = 1L << 60; Left; --Left)
    counted();
  return nullptr;
}

// Its loop has two ways in.
static void *tangles(void *Start) {
  long Left = 1L << 60;
  if (Start)
    goto Middle;
  while (--Left) {
    asm volatile("" ::"r"(Left));
  Middle:
    counted();
  }
  return nullptr;
}

static void *interprets(void *) {
  static void *const Steps[] = {&&Count, &&Skip, &&Count, &&End};
  unsigned long Next = 0;
Count:
  counted();
  goto *Steps[++Next % 3];
Skip:
  goto *Steps[++Next >> 60 ? 3 : 0];
End:
  return nullptr;
}

static void *jumps(void *) {
  jmp_buf Again;
  setjmp(Again);
  counted();
  longjmp(Again, 1);
}

#ifdef __x86_64__
static void *Landing[5];
UNCOUNTED static void jumpByBuiltin() { __builtin_longjmp(Landing, 1); }

static void *jumpsByBuiltin(void *) {
  __builtin_setjmp(Landing);
  counted();
  jumpByBuiltin();
  return nullptr;
}
#endif

// It computes in that round of its key destructors.
template <long Round> static void *ends(void *) {
  static pthread_key_t Key;
  pthread_key_create(&Key, [](void *Left) {
    if (long Rounds = reinterpret_cast<long>(Left) - 1)
      pthread_setspecific(Key, reinterpret_cast<void *>(Rounds));
    else
      computes(nullptr);
  });
  pthread_setspecific(Key, reinterpret_cast<void *>(Round));
  return nullptr;
}

template <int Kind> [[gnu::noinline]] static void serve() {
  counted();
  asm volatile("" ::"r"(Kind));
}

static void *dispatches(void *) {
  for (long Left = 1L << 60; Left; --Left)
    Left % 3 ? serve<0>() : serve<1>();
  return nullptr;
}

template <bool IsLeft> [[gnu::noinline]] static void walk(int Depth) {
  if (!Depth)
    return;
  walk<!IsLeft>(Depth - 1);
  walk<!IsLeft>(Depth - 1);
  counted();
}

static void *recurses(void *) {
  walk<true>(60);
  return nullptr;
}

static void letCount() {
  for (long Goal = numCalls() + 1000; numCalls() < Goal; usleep(100))
    REPEAT(100) { sem_post(&Asked); }
}

int main(int, char **Argv) {
  const std::map<std::string, void *(*)(void *)> Workers = {
      {"waits", waits},
      {"computes", computes},
      {"tangles", tangles},
      {"interprets", interprets},
      {"jumps", jumps},
      {"dispatches", dispatches},
      {"recurses", recurses},
      {"ends", ends<1>},
      {"ends-late", ends<4>},
#ifdef __x86_64__
      {"jumps-by-builtin", jumpsByBuiltin},
#endif
  };
  sem_init(&Asked, 0, 0);
  pthread_t Worker;
  pthread_create(&Worker, nullptr, Workers.at(Argv[1]), nullptr);
  REPEAT(20) {
    letCount();
    if (!strcmp(Argv[2], "rename")) {
      renameProfile(Round % 2 ? "0" : "1");
      continue;
    }
    MustDrop = numCalls();
    resetProfile();
    MayDrop = numCalls() + 1;
  }
  letCount();
  assert(!__xpgo_is_any_recalled); // Or all loops would stay slower.
  __atomic_store_n(&IsToEnd, true, __ATOMIC_SEQ_CST);
  sem_post(&Asked);
  pthread_join(Worker, nullptr);
}
