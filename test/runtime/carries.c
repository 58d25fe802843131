// On a 32-bit target, a count is true at every instant of passing a multiple of 2^32. The program
// finds a counter in the file, puts it just below one, and is watched as it counts on.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=profile
// DEFINE: %{run} = env QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1
// DEFINE: %{scenes} = stops handlers
// DEFINE: %{play} = for scene in %{scenes}; do rm -f profile && %{run} $qemu ./a.out $scene || exit 1; done
// RUN: qemu="%{run-mips}" && %{instrument} %s %{mips} && %{play}
// RUN: qemu="%{run-ppc}" && %{instrument} %s %{ppc} && %{play}
// RUN: %{instrument} %s %{ppc} -DSELECT -msoft-float && %{play}
// RUN: %{instrument} %s %{ppc} -DNO_DESCRIPTORS && %{play}

// REDEFINE: %{scenes} = stops threads
// RUN: qemu="%{run-mips}" && %{instrument} %s %{mips} %{atomic} && %{play}
// RUN: qemu="%{run-ppc}" && %{instrument} %s %{ppc} %{atomic} && %{play}

// qemu makes two stores of Arm's one, and the host can stop it between them.
// REDEFINE: %{scenes} = handlers
// RUN: qemu="%{run-arm}" && %{instrument} %s %{arm} && %{play}
// RUN: %{instrument} %s %{arm} -mthumb && %{play}
// RUN: %{instrument} %s %{arm} -DSELECT && %{play}

// REDEFINE: %{scenes} = stops handlers steps
// RUN: qemu="%{run-i386}" && %{instrument} %s %{i386} && %{play}
// RUN: %{instrument} %s %{i386} -O0 && %{play}
// RUN: %{instrument} %s %{i386} -DSELECT && %{play}
#include "Inputs/interface.h"
#include "Inputs/single_step.h"
#include "case.h"
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NumLooks = 1500, Near = 1000 };
static const uint64_t Carry = 1ULL << 32;
static volatile uint64_t *Counter;
static volatile int *IsInPlace, Signals;

#ifdef SELECT // Its counter has a step of 0 or 1.
KEEP int choose(int Number) { return Number >= 0 ? 3 : 10; }
static volatile int Chosen = 1;
UNCOUNTED static void tick(void) { Chosen = choose(-Chosen) + choose(Chosen); }
#else
LEAF(tick)
#endif

UNCOUNTED static void *share(size_t Size, int File) {
  return mmap(0, Size, PROT_READ | PROT_WRITE, MAP_SHARED | (File < 0 ? MAP_ANONYMOUS : 0), File,
              0);
}

UNCOUNTED static void findCounter(void) {
  enum { Odd = 12345 };
  REPEAT(Odd) { tick(); }
  int File = open("profile", O_RDWR);
  off_t Size = lseek(File, 0, SEEK_END);
  uint64_t *Words = share(Size, File);
  REPEAT(Size / 8) {
    if (Words[Round] == Odd)
      Counter = &Words[Round];
  }
  assert(Counter);
}

UNCOUNTED static int isNear(uint64_t Count) { return *Counter - Count + Near < 2 * Near; }

UNCOUNTED static void look(void) { assert(!*IsInPlace || isNear(Carry)); }

UNCOUNTED static void crossOnce(void) {
#ifdef NO_DESCRIPTORS
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
#endif
  *IsInPlace = 0;
  *Counter = Carry - 2;
  *IsInPlace = 1;
  REPEAT(3) { tick(); }
  assert(*Counter == Carry + 1 || (Signals && isNear(Carry)));
}

/// A stop leaves what a kill would.
UNCOUNTED static void stops(void) {
  pid_t Child = fork();
  if (!Child) {
    pid_t Counting = getppid();
    char Path[40], State[200];
    sprintf(Path, "/proc/%d/stat", Counting);
    int File = open(Path, O_RDONLY), IsTrue = 1;
    for (int Looks = 0; IsTrue && Looks < NumLooks; ++Looks) {
      usleep(100);
      kill(Counting, SIGSTOP);
      while (pread(File, State, sizeof(State), 0) > 0 && !strstr(State, ") T"))
        ;
      IsTrue = !*IsInPlace || isNear(Carry);
      kill(Counting, SIGCONT);
    }
    _exit(!IsTrue);
  }
  int Status;
  while (!waitpid(Child, &Status, WNOHANG))
    REPEAT(100) { crossOnce(); }
  assert(Status == 0);
}

UNCOUNTED static void setTimer(void) {
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 200}}, 0);
}

/// It may carry under an update that has loaded the count.
UNCOUNTED static void lookAndCount(int Signal) {
  look();
  if (*IsInPlace)
    REPEAT(3) { tick(); }
  if (++Signals < NumLooks)
    setTimer();
}

UNCOUNTED static void handlers(void) {
  signal(SIGALRM, lookAndCount);
  for (setTimer(); Signals < NumLooks;)
    crossOnce();
}

static pthread_barrier_t Together;

UNCOUNTED static void *crossTogether(void *IsLeader) {
  REPEAT(NumLooks) {
    if (IsLeader)
      *Counter = Carry - 500;
    pthread_barrier_wait(&Together);
    REPEAT(400) { tick(); }
    pthread_barrier_wait(&Together);
    assert(!IsLeader || *Counter == Carry + 300);
  }
  return 0;
}

UNCOUNTED static void threads(void) {
  pthread_barrier_init(&Together, 0, 2);
  pthread_t Other;
  pthread_create(&Other, 0, crossTogether, 0);
  crossTogether(&Other);
}

#ifdef __i386__
static uint64_t Before, After;

UNCOUNTED static void lookAtStep(int Signal) { assert(*Counter == Before || *Counter == After); }

#define CHANGE(Statement, From, To)                                                                \
  *Counter = Before = From;                                                                        \
  After = To;                                                                                      \
  STEP_THROUGH(Statement);                                                                         \
  assert(*Counter == After)

/// The runtime's own changes too, one instruction at a time.
UNCOUNTED static void steps(void) {
  uint64_t Size = __llvm_profile_get_size_for_buffer(), Buffered = *Counter;
  char *Buffer = malloc(Size);
  assert(__llvm_profile_write_buffer(Buffer) == 0);
  signal(SIGTRAP, lookAtStep);
  CHANGE(tick(), Carry - 1, Carry);
  CHANGE(__llvm_profile_merge_from_buffer(Buffer, Size), Carry - 1, Carry - 1 + Buffered);
  CHANGE(__llvm_profile_reset_counters(), Carry + 5, 0);
}
#endif

int main(int Argc, char **Argv) {
  IsInPlace = share(sizeof(*IsInPlace), -1);
  findCounter();
  if (!strcmp(Argv[1], "stops"))
    stops();
  else if (!strcmp(Argv[1], "handlers"))
    handlers();
#ifdef __i386__
  else if (!strcmp(Argv[1], "steps"))
    steps();
#endif
  else
    threads();
}
