// Each child counts in a file of its own, whatever its parent was doing.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=profiles/%%p
// RUN: %{instrument} -fPIC -shared -DLIBRARY %s -o library.so
// RUN: %{instrument} %s -o instrumented && clang-22 -I%{inputs} %s -o plain
// DEFINE: %{in-children} = for child in $(cat children); do cat profiles/$child; done > sum && \
// DEFINE:   rm -r profiles && %{stored} sum

// Another thread loads and unloads a library.
// RUN: timeout 100 ./plain unloading > /dev/null && rm -r profiles
// RUN: timeout 100 ./instrumented unloading > children && %{in-children} inChild=300
// Other threads start, end, reset and rename.
// RUN: timeout 100 ./instrumented controlling > children && %{in-children} inChild=300 inParent=0
// A library is loaded once the fork has begun, and so gets no handler of its own.
// RUN: ./instrumented loading > children && %{in-children} inLibrary=1
// RUN: ./plain loading > children && %{in-children} inLibrary=1
// The program's last destructor is running.
// RUN: ./instrumented ending > children && %{in-children} inChild=1
// Each generation has had threads, and maps no more than the first did.
// RUN: ./instrumented generations | cat > children && %{in-children} inChild=100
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
  dprintf(STDOUT_FILENO, "%d\n", Child);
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
    __llvm_profile_set_filename("profiles/%p");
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
    dprintf(STDOUT_FILENO, "%d\n", getpid());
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
