// Each child's counts are kept, whatever its parent was doing.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=profiles/%%m
// RUN: %{instrument} -fPIC -shared -DLIBRARY %s -o library.so
// RUN: %{instrument} %s -o instrumented && clang -I%{inputs} %s -o plain
// DEFINE: %{gives} = | cat && mv profiles last && %{merged} last

// Another thread loads and unloads a library.
// RUN: timeout 100 ./plain unloading && rm -r profiles
// RUN: timeout 100 ./instrumented unloading %{gives} inChild=300 && rm -r last
// Other threads start, end, reset and rename.
// RUN: timeout 100 ./instrumented controlling %{gives} inChild=300 && rm -r last
// A library is loaded once the fork has begun, and so gets no handler of its own.
// RUN: ./instrumented loading %{gives} inLibrary=1 && rm -r last
// RUN: ./plain loading %{gives} inLibrary=1 && rm -r last
// The program's last destructor is running.
// RUN: ./instrumented ending %{gives} inChild=1 && rm -r last
// Each generation has had threads, and maps no more than the first did.
// RUN: ./instrumented generations %{gives} inChild=100 inParent=400
#include "case.h"

#ifdef LIBRARY
LEAF(inLibrary)
#else
#include "Inputs/virtual_pages.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((weak)) void __llvm_profile_reset_counters(void);
__attribute__((weak)) void __llvm_profile_set_filename(const char *Name);

LEAF(inParent)
LEAF(inChild)
static const char *Scene;
static void (*InChild)(void) = inChild;

static int isScene(const char *Name) { return !strcmp(Scene, Name); }

static void runChild(void) {
  pid_t Child = fork();
  if (!Child) {
    InChild();
    _exit(0);
  }
  int Status;
  assert(waitpid(Child, &Status, 0) == Child && Status == 0);
}

static void *runChildren(void *Unused) {
  REPEAT(100) { runChild(); }
  return 0;
}

static void *countOnce(void *Unused) {
  inParent();
  return 0;
}

static void runThreads(void) {
  pthread_t Threads[4];
  REPEAT(4) { pthread_create(&Threads[Round], 0, countOnce, 0); }
  REPEAT(4) { pthread_join(Threads[Round], 0); }
}

static volatile int IsDone;

static void *disturb(void *Unused) {
  while (!IsDone) {
    if (isScene("unloading")) {
      dlclose(dlopen("./library.so", RTLD_NOW));
      continue;
    }
    runThreads();
    __llvm_profile_reset_counters();
    __llvm_profile_set_filename("profiles/%m");
  }
  return 0;
}

static void load(void) { InChild = dlsym(dlopen("./library.so", RTLD_NOW), "inLibrary"); }

static void runGenerations(void) {
  long Settled = 0;
  REPEAT(100) {
    runThreads();
    if (fork() != 0)
      _exit(0);
    if (Round == 10)
      Settled = virtualPages();
    assert(Round <= 10 || virtualPages() < Settled + 100);
    inChild();
  }
}

__attribute__((destructor(200))) static void forkAtEnd(void) {
  if (isScene("ending"))
    runChild();
}

int main(int Argc, char **Argv) {
  Scene = Argv[1];
  if (isScene("loading")) {
    pthread_atfork(load, 0, 0);
    runChild();
  } else if (isScene("generations")) {
    runGenerations();
  } else if (!isScene("ending")) {
    pthread_t Disturber, Forkers[3];
    pthread_create(&Disturber, 0, disturb, 0);
    REPEAT(3) { pthread_create(&Forkers[Round], 0, runChildren, 0); }
    REPEAT(3) { pthread_join(Forkers[Round], 0); }
    IsDone = 1;
    pthread_join(Disturber, 0);
  }
}
#endif
