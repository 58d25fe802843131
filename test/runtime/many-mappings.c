// Many threads enter many libraries. Most of the process's mappings are left to the program.
// RUN: %{scratch}
// RUN: %{instrument} -fPIC -shared -DLIBRARY %s -o library.so
// RUN: for copy in $(seq 0 39); do cp library.so $copy.so; done
// RUN: clang-22 -I%{inputs} %s && env XPGO_DISK_BUDGET_MB=1000 ./a.out
// RUN: %{stored} profiles inLibrary=16000 && rm -r profiles
#include "case.h"

#ifdef LIBRARY
LEAF(inLibrary)
#else
#include "Inputs/virtual_pages.h"
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <unistd.h>

enum { NumLibraries = 40, NumThreads = 400 };
static void (*Functions[NumLibraries])(void);
static sem_t Entered;

static void *enterAll(void *Unused) {
  REPEAT(NumLibraries) { Functions[Round](); }
  sem_post(&Entered);
  pause();
  return 0;
}

int main(void) {
  REPEAT(NumLibraries) {
    char Path[20];
    snprintf(Path, sizeof(Path), "./%d.so", Round);
    Functions[Round] = dlsym(dlopen(Path, RTLD_NOW), "inLibrary");
  }
  sem_init(&Entered, 0, 0);
  REPEAT(NumThreads) {
    pthread_t Thread;
    assert(pthread_create(&Thread, 0, enterAll, 0) == 0);
    sem_wait(&Entered);
  }
  assert(countMappings() < 65530 / 2);
}
#endif
