// A server drops its rights, and then starts threads and workers, which count at the same time in
// the program and in a library. None of them can open the profile, and all are killed.
// RUN: %{scratch} && %{instrument} %s -DLIBRARY -fPIC -shared -o libserve.so
// RUN: %{instrument} %s ./libserve.so
// DEFINE: %{facts} = dispatch=1200000 serve=1200000
// DEFINE: %{play} = rm -rf profiles && ./a.out $how 2>&1 | count 0
// RUN: for how in master worker jail; do %{play} && %{stored} profiles %{facts} || exit 1; done

// The master dumps and resets after it has dropped them.
// RUN: how=dumped && %{play} && %{stored} profiles %{facts} afterReset=1

// Past the budget, and in a file of the master's.
// RUN: how=worker && export XPGO_DISK_BUDGET_MB=0 && %{play} && %{merged} profiles %{facts}
// RUN: unset XPGO_DISK_BUDGET_MB && export LLVM_PROFILE_FILE=profiles/%%p-%%m.profraw
// RUN: %{play} && %{stored} profiles %{facts}

// Workers that come and go use the same shards again.
// RUN: how=turns && %{play} && %{stored} profiles %{facts} && du -sbL profiles | cut -f1 > turns
// RUN: how=master && %{play} && test $(cat turns) -lt $(du -sbL profiles | cut -f1)

// The program closes the runtime's descriptor, and puts a file of its own under that number.
// RUN: rm -rf profiles && ./a.out reuse && test -e own && not test -s own
#include "case.h"
#ifdef LIBRARY
LEAF(serve)
#else
#include "Inputs/interface.h"
#include "work.h"
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NumWorkers = 3, NumThreads = 4, Calls = 100000 };

LEAF(afterReset)
void serve(void);
static pthread_barrier_t *Together;

// A user other than root has no rights to drop, so the files are shut instead.
static void dropRights(int InJail) {
  int IsRoot = geteuid() == 0;
  if (IsRoot && InJail)
    assert(chroot("profiles") == 0);
  assert(setuid(IsRoot ? 65534 : getuid()) == 0);
}

static void allowProfiles(int Allows) {
  if (getuid() && getuid() != 65534)
    assert(chmod("profiles", Allows ? 0755 : 0) == 0);
}

static void task(void) {
  work(1);
  serve();
  pthread_barrier_wait(Together);
  work(Calls - 1);
  REPEAT(Calls - 1) serve();
}

static void makeBarrier(int Count) {
  pthread_barrierattr_t Shared;
  pthread_barrierattr_init(&Shared);
  pthread_barrierattr_setpshared(&Shared, PTHREAD_PROCESS_SHARED);
  Together = mmap(0, sizeof(*Together), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pthread_barrier_init(Together, &Shared, Count);
}

int main(int Argc, char **Argv) {
  int InWorker = !strcmp(Argv[1], "worker"), InTurns = !strcmp(Argv[1], "turns");
  int Dumps = !strcmp(Argv[1], "dumped");
  int Own = strcmp(Argv[1], "reuse") ? -1 : open("own", O_CREAT | O_RDWR, 0666);
  makeBarrier(InTurns ? NumThreads : NumWorkers * NumThreads);
  if (!InWorker) {
    dropRights(!strcmp(Argv[1], "jail"));
    allowProfiles(0);
  }
  if (Dumps) {
    assert(__llvm_profile_dump() == 0);
    __llvm_profile_reset_counters();
    afterReset();
  }
  for (int Number = Own + 1; Own >= 0 && Number < 1000; ++Number)
    dup2(Own, Number);
  REPEAT(NumWorkers) {
    if (fork() == 0) {
      if (InWorker)
        dropRights(0);
      pthread_t Others[NumThreads];
      for (int Index = 1; Index < NumThreads; ++Index)
        pthread_create(&Others[Index], 0, (void *(*)(void *))task, 0);
      task();
      for (int Index = 1; Index < NumThreads; ++Index)
        pthread_join(Others[Index], 0);
      raise(SIGKILL);
    }
    if (InTurns)
      wait(0);
  }
  while (wait(0) > 0) {
  }
  allowProfiles(1);
  if (Dumps)
    _exit(0);
}
#endif
