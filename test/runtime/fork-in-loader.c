// A child can call between binaries and exit, though another thread held the loader's lock when it
// was forked.
// RUN: %{check}
// LIBRARY:
// STORED: each:callback=100
#define _GNU_SOURCE
#include "case.h"

typedef void Callback(void);

#ifdef LIBRARY
KEEP void each(Callback *Target) {
  REPEAT(100) { Target(); }
}
#else
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

LEAF(callback)
static sem_t Held, Forked;

static int hold(struct dl_phdr_info *Binary, size_t Size, void *Unused) {
  sem_post(&Held);
  sem_wait(&Forked);
  return 1;
}

static void *visitBinaries(void *Unused) { return (void *)(long)dl_iterate_phdr(hold, 0); }

int main(void) {
  void (*Each)(Callback *) = dlsym(dlopen("./libcase.so", RTLD_NOW), "each");
  pthread_t Visitor;
  sem_init(&Held, 0, 0);
  sem_init(&Forked, 0, 0);
  pthread_create(&Visitor, 0, visitBinaries, 0);
  sem_wait(&Held);
  if (fork() == 0) {
    Each(callback);
    return 0;
  }
  sem_post(&Forked);
  pthread_join(Visitor, 0);
  wait(0);
}
#endif
