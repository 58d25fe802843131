// Runs a few statements in each of N threads, which are then all alive at once.
// Prints the process's peak resident memory in KiB.
#include "sqlite3.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_barrier_t Finished;

static void *work(void *Unused) {
  sqlite3 *Database;
  if (sqlite3_open(":memory:", &Database) ||
      sqlite3_exec(Database,
                   "CREATE TABLE t(a PRIMARY KEY, b);"
                   "WITH n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 200)"
                   "  INSERT INTO t SELECT i, hex(i * i) FROM n;"
                   "SELECT max(b), count(*) FROM t GROUP BY a % 7",
                   NULL, NULL, NULL))
    abort();
  sqlite3_close(Database);
  pthread_barrier_wait(&Finished);
  return Unused;
}

static void printPeakMemory(void) {
  FILE *Status = fopen("/proc/self/status", "r");
  char Line[256];
  for (long Peak; fgets(Line, sizeof(Line), Status);)
    if (sscanf(Line, "VmHWM: %ld", &Peak) == 1)
      printf("%ld\n", Peak);
}

int main(int Argc, char **Argv) {
  int NumThreads = atoi(Argv[Argc - 1]);
  pthread_t Threads[NumThreads];
  pthread_barrier_init(&Finished, NULL, NumThreads);
  for (int Index = 1; Index < NumThreads; ++Index)
    if (pthread_create(&Threads[Index], NULL, work, NULL))
      abort();
  work(NULL);
  for (int Index = 1; Index < NumThreads; ++Index)
    pthread_join(Threads[Index], NULL);
  printPeakMemory();
}
