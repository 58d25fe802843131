// A thread's one long frame goes on counting in a file, however often another thread resets or
// renames the profile. The program is then killed.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=profiles/0
// DEFINE: %{compile} = xpgo-clang++ -O2 -pthread -fprofile-instr-generate -fno-coverage-mapping \
// DEFINE:   -I%{inputs} %s %S/Inputs/control.cpp
// DEFINE: %{run} =
// DEFINE: %{play} = for worker in waits computes ends-late; do for change in reset rename; do \
// DEFINE:   rm -rf profiles && not --crash %{run} ./a.out $worker $change > facts && \
// DEFINE:   %{merged} profiles $(cat facts) || exit 1; done; done
// RUN: %{compile} && %{play}
// RUN: %{compile} -O0 && %{play}
// RUN: %{compile} -fPIC && %{play}
// RUN: %{compile} %{atomic} && %{play}
// REDEFINE: %{run} = %{run-s390x}
// RUN: %{compile} %{s390x} && %{play}
// REDEFINE: %{run} = %{run-mips64}
// RUN: %{compile} %{mips64} -fPIC && %{play}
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

static void letCount() {
  for (long Goal = numCalls() + 1000; numCalls() < Goal; usleep(100))
    REPEAT(100) { sem_post(&Asked); }
}

int main(int, char **Argv) {
  const std::map<std::string, void *(*)(void *)> Workers = {
      {"waits", waits},
      {"computes", computes},
      {"ends-late", ends<4>},
  };
  sem_init(&Asked, 0, 0);
  pthread_t Worker;
  pthread_create(&Worker, nullptr, Workers.at(Argv[1]), nullptr);
  REPEAT(20) {
    letCount();
    if (!strcmp(Argv[2], "rename")) {
      renameProfile(Round % 2 ? "profiles/0" : "profiles/1");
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
