// A thread's one long frame goes on counting in the file, however often another thread resets or
// renames the profile. The program is then killed.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=0
// DEFINE: %{compile} = xpgo-clang++ -O2 -pthread -fprofile-instr-generate -I%{inputs} %s
// DEFINE: %{apart} = %{compile} %S/Inputs/control.cpp
// DEFINE: %{run} =
// DEFINE: %{try} = rm -f 0 1 && not --crash %{run} ./a.out $worker $change > facts && \
// DEFINE:   %{stored} 0 $(cat facts)
// DEFINE: %{play} = for worker in waits reads watches endless calls dispatches recurses; do \
// DEFINE:   for change in reset rename; do %{try} || exit 1; done; done
// RUN: %{apart} && %{play}
// Where an update is one instruction, a reset needs no help from the thread.
// RUN: worker=deaf change=reset && %{try}
// In the file that makes the calls, every loop listens.
// RUN: %{compile} -include %S/Inputs/control.cpp && worker=deaf change=rename && %{try}
// RUN: %{apart} -O0 && %{play} && worker=deaf change=rename && %{try}
// RUN: %{apart} -fPIC && %{play}
// REDEFINE: %{run} = %{run-s390x}
// RUN: %{apart} %{s390x} && %{play}
// REDEFINE: %{run} = %{run-mips64}
// RUN: %{apart} %{mips64} -fPIC && %{play}
#include "case.h"
#include <map>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <string>
#include <unistd.h>

void resetProfile();
void renameProfile(const char *Name);

static long Calls, MustDrop, MayDrop;
static bool IsToEnd;
static volatile bool IsOver;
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
LEAF(other)

static void *waits(void *) {
  while (sem_wait(&Asked) == 0)
    counted();
  return nullptr;
}

// The name says nothing of waiting.
static void *reads(void *) {
  for (FILE *Zeros = fopen("/dev/zero", "r"); fgetc(Zeros) == 0;)
    counted();
  return nullptr;
}

static void *watches(void *) {
  while (!IsOver)
    counted();
  return nullptr;
}

static void *endless(void *) {
  for (;;)
    counted();
}

static void *calls(void *) {
  for (long Left = 1L << 60; Left; --Left) {
    other();
    counted();
  }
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

static void *deaf(void *) {
  for (long Left = 1L << 60; Left; --Left)
    counted();
  return nullptr;
}

static void letCount() {
  for (long Goal = numCalls() + 1000; numCalls() < Goal; usleep(100))
    REPEAT(100) { sem_post(&Asked); }
}

int main(int, char **Argv) {
  const std::map<std::string, void *(*)(void *)> Workers = {
      {"waits", waits}, {"reads", reads},           {"watches", watches},   {"endless", endless},
      {"calls", calls}, {"dispatches", dispatches}, {"recurses", recurses}, {"deaf", deaf}};
  sem_init(&Asked, 0, 0);
  IsOver = !strcmp(Argv[1], "never");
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
  __atomic_store_n(&IsToEnd, true, __ATOMIC_SEQ_CST);
  sem_post(&Asked);
  pthread_join(Worker, nullptr);
}
