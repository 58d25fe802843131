// Runs a random program's entry() again and again, and then prints its tallies.
#include "events.h"
#include <exception>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" void __llvm_profile_reset_counters();

Tallies *Tally;
__thread unsigned Seed;
__thread int Last;

static __thread jmp_buf Restart;
static __thread bool IsWorker;
static bool MayThrow, MayReset, IsChild;
static int NumForks, NumThreads;

static unsigned draw(unsigned Limit) {
  (void)COIN;
  return (Seed >> 16) % Limit;
}

static void split() {
  ++NumForks;
  if (fork() == 0) {
    IsChild = true;
    Seed += 1;
  } else {
    wait(nullptr);
  }
}

void event() {
  switch (draw(60)) {
  case 0:
    longjmp(Restart, 1);
  case 1:
  case 2:
    if (MayThrow)
      throw 1;
    break;
  case 3:
    if (IsWorker)
      pthread_exit(nullptr);
    if (IsChild)
      draw(2) ? exit(0) : draw(2) ? _exit(0) : (void)raise(SIGKILL);
    break;
  case 4:
    if (IsWorker || IsChild)
      break;
    if (MayReset) {
      __llvm_profile_reset_counters();
      memset(Tally, 0, sizeof(*Tally));
    } else if (NumForks < 12) {
      split();
    }
  }
}

Guard::~Guard() noexcept(false) {
  // Leaving a thread unwinds it too, but not by an exception that C++ counts.
  if (!IsWorker && !std::uncaught_exceptions())
    event();
}

void maybeJumpTo(jmp_buf Place) {
  if (draw(3) == 0)
    longjmp(Place, 1);
}

static void attempt(void (*Work)()) {
  try {
    if (setjmp(Restart) == 0)
      Work();
  } catch (int) {
  }
}

void inTwoThreads(void (*Work)()) {
  if (IsWorker || IsChild || ++NumThreads > 10)
    return;
  struct Job {
    void (*Work)();
    unsigned Seed;
    pthread_t Thread;
  } Jobs[] = {{Work, draw(9999), {}}, {Work, draw(9999), {}}};
  for (Job &Each : Jobs)
    pthread_create(
        &Each.Thread, nullptr,
        [](void *Given) -> void * {
          IsWorker = true;
          Seed = static_cast<Job *>(Given)->Seed;
          attempt(static_cast<Job *>(Given)->Work);
          return nullptr;
        },
        &Each);
  for (Job &Each : Jobs)
    pthread_join(Each.Thread, nullptr);
}

int main(int, char **Arguments) {
  Seed = atoi(Arguments[1]);
  MayThrow = strcmp(Arguments[2], "cpp") == 0;
  Tally = static_cast<Tallies *>(
      mmap(nullptr, sizeof(*Tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  for (int Round = 0; Round < 60 && !IsChild; ++Round) {
    // A reset leaves other processes' counts alone, so the forks come after the last one.
    MayReset = Round < 20;
    attempt(entry);
  }
  if (IsChild)
    return 0;
  for (unsigned Count : Tally->Lines)
    printf("%u ", Count);
  puts("");
  for (auto [False, True] : Tally->Sides)
    printf("%u,%u ", True, False);
}
