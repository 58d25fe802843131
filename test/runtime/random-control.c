// Random sequences of work, threads, resets, writes, dumps and new names, with the profile moved away
// or out of reach. The program works out what each file must hold.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=0
// DEFINE: %{run} =
// DEFINE: %{play} = for seed in $(seq $seeds); do rm -f 0 1 2 && %{run} ./a.out $seed > facts || exit 1; \
// DEFINE:   while read file fact; do %{merged} $file $fact || exit 1; done < facts; done
// RUN: %{instrument} %s && seeds=40 && %{play}
// RUN: %{instrument} %s %{atomic} -DSHARES_COUNTERS && seeds=20 && %{play}
// REDEFINE: %{run} = %{run-s390x}
// RUN: %{instrument} %s -fPIC %{s390x} && seeds=15 && %{play}
// Here the file starts with a shard, and not with fingerprints.
// RUN: xpgo-clang -pthread -fprofile-instr-generate -I%{inputs} %s %{s390x} && seeds=15 && %{play}
#include "Inputs/interface.h"
#include "case.h"
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MaxWorkers = 3, NumFiles = 3, NumSteps = 80 };
static const char *const Names[NumFiles] = {"0", "1", "2"};

LEAF(counted)

static void call(int Calls) {
  REPEAT(Calls) { counted(); }
}

static struct Worker {
  pthread_t Thread;
  sem_t Asked, Done;
  int Calls; ///< Negative to end.
} Workers[MaxWorkers];
static int NumWorkers;

static void *serve(void *Given) {
  struct Worker *Self = Given;
  for (; sem_wait(&Self->Asked) == 0 && Self->Calls >= 0; sem_post(&Self->Done))
    call(Self->Calls);
  return 0;
}

static void ask(struct Worker *Chosen, int Calls) {
  Chosen->Calls = Calls;
  sem_post(&Chosen->Asked);
  if (Calls < 0)
    pthread_join(Chosen->Thread, 0);
  else
    sem_wait(&Chosen->Done);
}

// The model. Unwritten and Written are since the last reset.
static long InFile[NumFiles], Unwritten, Written;
static int Current, IsDumped, IsShutOut, HasLeftThreads;

// With the file out of reach, a write fails if threads count in all of its shards. That ends the play.
static void expectWritten(int Result) {
  assert(Result == 0 || IsShutOut);
  if (Result)
    _exit(0);
}

static void noteWrite(void) {
  if (IsDumped)
    return;
  InFile[Current] += Unwritten;
  Written += Unwritten;
  Unwritten = 0;
}

static void noteNewFile(void) {
  Unwritten += Written;
  Written = 0;
}

static void step(int Calls) {
  switch (rand() % 12) {
  case 0:
    if (NumWorkers < MaxWorkers) {
      struct Worker *New = &Workers[NumWorkers++];
      sem_init(&New->Asked, 0, 0);
      sem_init(&New->Done, 0, 0);
      pthread_create(&New->Thread, 0, serve, New);
      ask(New, 0);
    }
    return;
  case 1:
    if (NumWorkers && rand() % 2)
      ask(&Workers[--NumWorkers], -1);
    return;
  case 2:
  case 3:
    __llvm_profile_reset_counters();
    Unwritten = Written = IsDumped = 0;
    return;
  case 4:
    expectWritten(__llvm_profile_write_file());
    return noteWrite();
  case 5:
    expectWritten(__llvm_profile_dump());
    noteWrite();
    IsDumped = 1;
    return;
  case 6:
    if (!IsShutOut) {
      int Next = rand() % NumFiles;
      __llvm_profile_set_filename(Names[Next]);
      if (Next != Current)
        noteNewFile();
      HasLeftThreads |= NumWorkers;
      Current = Next;
    }
    return;
  case 7:
    if (!IsShutOut && !IsDumped && rename(Names[Current], "moved") == 0) {
      assert(__llvm_profile_write_file() == 0);
      InFile[Current] = 0;
      HasLeftThreads |= NumWorkers;
      noteNewFile();
      noteWrite();
    }
    return;
  case 8:
    if (!IsDumped && rand() % 8 == 0)
      IsShutOut = setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}) == 0;
    return;
  default:
    if (NumWorkers && rand() % 2)
      ask(&Workers[rand() % NumWorkers], Calls);
    else
      call(Calls);
    Unwritten += Calls;
  }
}

int main(int Argc, char **Argv) {
  srand(atoi(Argv[1]));
  call(Unwritten = 1);
  REPEAT(NumSteps) { step(1 + rand() % 1000); }
  noteWrite();
  REPEAT(NumFiles) {
    if (InFile[Round] || access(Names[Round], F_OK) == 0)
      printf("%s counted=%ld\n", Names[Round], InFile[Round]);
  }
#ifndef SHARES_COUNTERS
  // A thread that began once the file was out of reach counts in memory, and one that ran at a
  // change of file counts in the old one.
  if (fflush(stdout) == 0 && !IsShutOut && !HasLeftThreads)
    _exit(0);
#endif
}
