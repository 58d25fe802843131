// What a random program keeps its own counts with. Nothing here is instrumented.
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __cplusplus
#define LINKAGE extern "C"
#else
#define LINKAGE
#endif
#define UNCOUNTED LINKAGE __attribute__((noinline, no_profile_instrument_function))

enum { MaxOutcomes = 8, NumThreads = 4, NumRounds = 100, FuelPerRound = 300 };

/// In a file, so that they survive any ending and are shared with forked children.
static uint32_t (*Tallies)[MaxOutcomes];
static __thread uint32_t Random, Fuel;
static __thread bool MayEnd, IsMain;
static __thread sigjmp_buf *Guard;
static sem_t Stopped;
static int ForksLeft = 3;

UNCOUNTED void start(void);

UNCOUNTED uint32_t below(uint32_t Limit) {
  Random = Random * 1664525 + 1013904223;
  return (Random >> 16) % Limit;
}

UNCOUNTED void note(int Site, int Outcome) {
  __atomic_add_fetch(&Tallies[Site][Outcome], 1, __ATOMIC_RELAXED);
}

/// Out of fuel it returns 0, which leaves every loop.
UNCOUNTED int choose(int Site, int Limit) {
  int Outcome = Fuel ? (--Fuel, below(Limit)) : 0;
  note(Site, Outcome);
  __asm__("" : "+r"(Outcome)); // Or its range would let the optimiser narrow a switch.
  return Outcome;
}

UNCOUNTED bool decide(int Site) { return choose(Site, 2 + Site % 3); }

UNCOUNTED void keep(int Value) { __asm__ volatile("" ::"r"(Value)); }

UNCOUNTED void endProcess(void) {
  switch (below(4)) {
  case 0:
    exit(0);
  case 1:
    quick_exit(0);
  case 2:
    raise(SIGKILL);
  }
  _exit(0);
}

UNCOUNTED void endThread(void) {
  sem_post(&Stopped);
  while (true)
    pause();
}

/// Returns once, twice or not at all.
UNCOUNTED void mayLeave(void) {
  uint32_t Way = below(40);
  if (Way < 6) {
#ifdef __cplusplus
    throw 1;
#else
    siglongjmp(*Guard, 1);
#endif
  }
  if (Way == 6 && IsMain && ForksLeft) {
    --ForksLeft;
    if (fork() == 0)
      ForksLeft = 0, MayEnd = true;
    wait(0);
  }
  if (Way < 36 || !MayEnd)
    return;
  if (IsMain)
    endProcess();
  if (Way % 2)
    endThread();
  pthread_exit(0);
}

#ifdef __cplusplus
#define GUARDED(...)                                                                               \
  try {                                                                                            \
    __VA_ARGS__                                                                                    \
  } catch (int) {                                                                                  \
  }

template <int Site> struct Cleanup {
  ~Cleanup() {
    if (decide(Site))
      keep(Site);
  }
};
#else
#define GUARDED(...)                                                                               \
  {                                                                                                \
    sigjmp_buf Here, *volatile Outer = Guard;                                                      \
    if (!sigsetjmp(Here, 0)) {                                                                     \
      Guard = &Here;                                                                               \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
    Guard = Outer;                                                                                 \
  }
#endif

UNCOUNTED void runRounds(void) {
  for (volatile int Round = 0; Round < NumRounds; Round = Round + 1) {
    Fuel = FuelPerRound;
    MayEnd |= Round > NumRounds / 2;
    GUARDED(start();)
  }
}

static pthread_key_t Ending;

UNCOUNTED void noteEnding(void *Unused) { sem_post(&Stopped); }

UNCOUNTED void *runThread(void *Seed) {
  Random = (uintptr_t)Seed;
  pthread_setspecific(Ending, Seed);
  runRounds();
  return 0;
}

__attribute__((no_profile_instrument_function)) int main(void) {
  int File = open("tallies", O_RDWR | O_CREAT | O_TRUNC, 0666);
  size_t Size = NUM_SITES * sizeof(*Tallies);
  if (ftruncate(File, Size))
    abort();
  Tallies = (__typeof__(Tallies))mmap(0, Size, PROT_READ | PROT_WRITE, MAP_SHARED, File, 0);
  sem_init(&Stopped, 0, 0);
  pthread_key_create(&Ending, noteEnding);
  for (uintptr_t Index = 1; Index <= NumThreads; ++Index) {
    pthread_t Thread;
    pthread_create(&Thread, 0, runThread, (void *)(SEED * 16 + Index));
  }
  for (int Index = 0; Index < NumThreads; ++Index)
    sem_wait(&Stopped);
  Random = SEED;
  IsMain = true;
  runRounds();
}
