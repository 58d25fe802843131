// What the programs of cases share. Each takes the name of a case or a role as its argument.
// play.py describes the comments that state a case's outcome.
#ifndef XPGO_TEST_SCENE_H
#define XPGO_TEST_SCENE_H

#define _GNU_SOURCE
#include "in_threads.h"
#include "work.h"
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

int __llvm_profile_dump(void);
void __llvm_profile_reset_counters(void);
void __llvm_profile_set_filename(const char *);

struct Role {
  const char *Name;
  void (*Play)(void);
};
extern const struct Role __start_roles[], __stop_roles[];

/// What a further run of the program does, when a case starts it.
#define ROLE(Name)                                                                                 \
  static void Name(void);                                                                          \
  __attribute__((used, retain, section("roles"))) static const struct Role Name##Role = {#Name,    \
                                                                                         Name};    \
  static void Name(void)

/// A role that the runner starts, in an empty folder.
#define CASE(Name) ROLE(Name)

static char *Program;

int main(int Argc, char **Argv) {
  Program = Argv[0];
  for (const struct Role *Role = __start_roles; Role != __stop_roles; ++Role) {
    if (strcmp(Role->Name, Argv[1]) == 0) {
      Role->Play();
      return 0;
    }
  }
  assert(!"there is no such role");
}

/// Gives {Name} a value in the case's comments.
static void tell(const char *Name, long Value) { dprintf(STDOUT_FILENO, "%s=%ld\n", Name, Value); }

/// Events are files, so that unrelated processes can wait for them and hold no descriptor.
static void announce(const char *Event) { close(open(Event, O_WRONLY | O_CREAT, 0600)); }

static void await(const char *Event) {
  while (access(Event, F_OK) != 0)
    usleep(2000);
}

static long bytesIn(const char *Path) {
  DIR *Folder = opendir(Path);
  assert(Folder);
  long Bytes = 0;
  struct stat Status;
  for (struct dirent *Entry; (Entry = readdir(Folder));)
    if (fstatat(dirfd(Folder), Entry->d_name, &Status, 0) == 0 && S_ISREG(Status.st_mode))
      Bytes += Status.st_size;
  closedir(Folder);
  return Bytes;
}

// Processes.

static void killSelf(void) { kill(getpid(), SIGKILL); }

/// The child exits normally if the task returns.
static pid_t inChild(void (*Task)(void)) {
  pid_t Child = fork();
  assert(Child >= 0);
  if (Child == 0) {
    Task();
    exit(0);
  }
  return Child;
}

/// Starts another run, with the given NAME=VALUE or else an empty environment.
static pid_t start(const char *Role, char *Setting) {
  pid_t Child = fork();
  assert(Child >= 0);
  if (Child == 0) {
    execle(Program, Program, Role, (char *)0, (char *[]){Setting, 0});
    abort();
  }
  return Child;
}

/// Wanted is an exit status, or a signal's negated number.
static void reap(pid_t Child, int Wanted) {
  int Status;
  assert(waitpid(Child, &Status, 0) == Child);
  int Got = WIFSIGNALED(Status) ? -WTERMSIG(Status) : WEXITSTATUS(Status);
  if (Got != Wanted)
    dprintf(STDERR_FILENO, "a child ended with status %d, not %d\n", Got, Wanted);
}

/// Left alone, short tasks tend to take turns on one processor, and so never race.
static void moveToProcessor(int Number) {
  unsigned long Processor = 1UL << Number % 2;
  syscall(SYS_sched_setaffinity, 0, sizeof(Processor), &Processor);
}

// A crew is four threads that stay alive, and wait between the tasks that they are given.

enum { CrewSize = 4 };

static struct {
  pthread_t Threads[CrewSize];
  pthread_barrier_t Gate;
  void (*Task)(void);
} Crew;

static void *serveInCrew(void *Number) {
  moveToProcessor((long)Number);
  for (;;) {
    pthread_barrier_wait(&Crew.Gate);
    if (!Crew.Task)
      return 0;
    Crew.Task();
    pthread_barrier_wait(&Crew.Gate);
  }
}

static void startCrew(void) {
  pthread_barrier_init(&Crew.Gate, 0, CrewSize + 1);
  for (long Index = 0; Index < CrewSize; ++Index)
    assert(pthread_create(&Crew.Threads[Index], 0, serveInCrew, (void *)Index) == 0);
}

/// Returns when every thread has done the task.
static void inCrew(void (*Task)(void)) {
  Crew.Task = Task;
  pthread_barrier_wait(&Crew.Gate);
  pthread_barrier_wait(&Crew.Gate);
}

static void endCrew(void) {
  Crew.Task = 0;
  pthread_barrier_wait(&Crew.Gate);
  for (int Index = 0; Index < CrewSize; ++Index)
    pthread_join(Crew.Threads[Index], 0);
}

// Ballast is never called. With LARGER it has 512 more counters, which fill a page of 4 KiB.

#define EIGHT_TIMES(Code) Code Code Code Code Code Code Code Code

KEEP void ballast(volatile int *Flag) {
#ifdef LARGER
  EIGHT_TIMES(EIGHT_TIMES(EIGHT_TIMES(if (*Flag) *Flag = 0;)))
#endif
}

// Tasks of very different sizes, so that a wrong total shows which part went astray.

ROLE(work100) { work(100); }
ROLE(work1000) { work(1000); }
ROLE(work10000) { work(10000); }
ROLE(work500000) { work(500000); }

#endif
