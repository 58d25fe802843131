// Many threads enter many libraries. Most of the process's mappings are left to the program.
// RUN: %{scratch}
// RUN: %{instrument} -fPIC -DLIBRARY %s -c -o library.o
// RUN: for copy in $(seq 0 39); do \
// RUN:   %{instrument} -shared library.o -Wl,--build-id=0x$((1000 + copy)) -o $copy.so; done
// RUN: clang -I%{inputs} %s && ./a.out
// RUN: %{stored} profiles inLibrary=16000 && rm -r profiles

// They come and go under a pool of threads, and leave no more than one does.
// RUN: ./a.out in-turn && %{stored} profiles inLibrary=3200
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
static pthread_barrier_t Together;

static void *enterAll(void *Unused) {
  REPEAT(NumLibraries) { Functions[Round](); }
  sem_post(&Entered);
  pause();
  return 0;
}

static void *enterEachInTurn(void *Unused) {
  for (;;) {
    pthread_barrier_wait(&Together);
    Functions[0]();
    pthread_barrier_wait(&Together);
  }
}

static void *load(int Number) {
  char Path[20];
  snprintf(Path, sizeof(Path), "./%d.so", Number);
  return dlopen(Path, RTLD_NOW);
}

static void loadInTurn(void) {
  pthread_barrier_init(&Together, 0, NumThreads + 1);
  pthread_t Thread;
  REPEAT(NumThreads) { pthread_create(&Thread, 0, enterEachInTurn, 0); }
  int Settled = 0;
  REPEAT(8) {
    void *Library = load(Round);
    Functions[0] = dlsym(Library, "inLibrary");
    pthread_barrier_wait(&Together);
    pthread_barrier_wait(&Together);
    dlclose(Library);
    Settled = Round ? Settled : countMappings();
  }
  assert(countMappings() < Settled + NumThreads);
}

int main(int Argc, char **Argv) {
  if (Argc > 1)
    return loadInTurn(), 0;
  REPEAT(NumLibraries) { Functions[Round] = dlsym(load(Round), "inLibrary"); }
  sem_init(&Entered, 0, 0);
  REPEAT(NumThreads) {
    pthread_t Thread;
    assert(pthread_create(&Thread, 0, enterAll, 0) == 0);
    sem_wait(&Entered);
  }
  assert(countMappings() < 65530 / 2);
}
#endif
