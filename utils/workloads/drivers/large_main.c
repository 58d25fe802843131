//===- large_main.c - Fork, start threads or die, in a generated program --===//
//
// usage: large work
//        large forks|threads|later-threads|kill NUMBER
//
// `forks` and `threads` print the CPU time of each, in seconds.
// `later-threads` leaves out a first one, which has a shard to make. `kill`
// waits for that many threads to call request(), prints the number of calls and
// the peak resident memory in KiB, and then dies of SIGKILL.
//
//===----------------------------------------------------------------------===//

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RequestsPerThread = 1000 };

static int increment(int Value) { return Value + 1; }
static int halve(int Value) { return Value / 2; }

int (*Callbacks[2])(int) = {increment, halve};
char Buffer[128];
static pthread_barrier_t Served;

void runModules(int Value);
void request(void) {}

static void forkAndExec(void) {
  pid_t Child = fork();
  if (!Child) {
    execl("/bin/true", "true", (char *)NULL);
    _exit(1);
  }
  int Status;
  if (Child < 0 || waitpid(Child, &Status, 0) < 0 || Status)
    abort();
}

static void *serveOnce(void *Unused) {
  request();
  return Unused;
}

static void startAndJoin(void) {
  pthread_t Thread;
  if (pthread_create(&Thread, NULL, serveOnce, NULL) ||
      pthread_join(Thread, NULL))
    abort();
}

static double cpuSeconds(int Who) {
  struct rusage Usage;
  getrusage(Who, &Usage);
  return Usage.ru_utime.tv_sec + Usage.ru_stime.tv_sec +
         (Usage.ru_utime.tv_usec + Usage.ru_stime.tv_usec) / 1e6;
}

static void printCost(void (*Action)(void), int Times) {
  double Before = cpuSeconds(RUSAGE_SELF) + cpuSeconds(RUSAGE_CHILDREN);
  for (int Done = 0; Done < Times; ++Done)
    Action();
  double After = cpuSeconds(RUSAGE_SELF) + cpuSeconds(RUSAGE_CHILDREN);
  printf("%g\n", (After - Before) / Times);
}

static void *serveAndStay(void *Unused) {
  for (int Done = 0; Done < RequestsPerThread; ++Done)
    request();
  pthread_barrier_wait(&Served);
  for (;;)
    pause();
}

static long peakMemory(void) {
  FILE *Status = fopen("/proc/self/status", "r");
  char Line[256];
  for (long Peak; Status && fgets(Line, sizeof(Line), Status);)
    if (sscanf(Line, "VmHWM: %ld", &Peak) == 1)
      return Peak;
  abort();
}

static void serveAndDie(int NumThreads) {
  pthread_barrier_init(&Served, NULL, NumThreads + 1);
  for (int Started = 0; Started < NumThreads; ++Started) {
    pthread_t Thread;
    if (pthread_create(&Thread, NULL, serveAndStay, NULL))
      abort();
  }
  pthread_barrier_wait(&Served);
  printf("%d %ld\n", NumThreads * RequestsPerThread, peakMemory());
  fflush(stdout);
  raise(SIGKILL);
}

int main(int NumArguments, char **Arguments) {
  const char *Mode = NumArguments > 1 ? Arguments[1] : "";
  int Number = NumArguments > 2 ? atoi(Arguments[2]) : 0;
  if (!strcmp(Mode, "work"))
    for (int Value = 0; Value < 20; ++Value)
      runModules(Value);
  else if (!strcmp(Mode, "forks") && Number > 0)
    printCost(forkAndExec, Number);
  else if (!strcmp(Mode, "threads") && Number > 0)
    printCost(startAndJoin, Number);
  else if (!strcmp(Mode, "later-threads") && Number > 0)
    startAndJoin(), printCost(startAndJoin, Number);
  else if (!strcmp(Mode, "kill") && Number > 0)
    serveAndDie(Number);
  else
    return 2;
}
