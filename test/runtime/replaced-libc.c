// A program or a library replaces malloc and other functions of libc with instrumented code.
// RUN: %{scratch}
// RUN: %{instrument} %s %S/Inputs/workers.c -o program
// RUN: ./program 20
// RUN: %{stored} profiles dispatch=20000 dispatch:seldom=2000 allocated=20..100

// Here two runtimes share one file, and its lock.
// RUN: %{instrument} -fPIC -shared %s -o libreplaced.so
// RUN: %{instrument} %S/Inputs/workers.c ./libreplaced.so -o user
// RUN: env LLVM_PROFILE_FILE=shared.profraw timeout 60 ./user 20
// RUN: %{stored} shared.profraw dispatch=20000 dispatch:seldom=2000 allocated=20..100
#define _GNU_SOURCE
#include "case.h"
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

LEAF(allocated)
static void (*volatile Hook)(void) = allocated;

static _Alignas(16) char Heap[1 << 20];
static size_t Used;

void *malloc(size_t Size) {
  Hook();
  return Heap + __atomic_fetch_add(&Used, (Size + 15) / 16 * 16, __ATOMIC_RELAXED);
}

void *calloc(size_t Count, size_t Size) { return malloc(Count * Size); }

void free(void *Memory) {}

void *mmap64(void *Address, size_t Size, int Access, int Flags, int File, off_t Offset) {
  return (void *)syscall(SYS_mmap, Address, Size, Access, Flags, File, Offset);
}

int pthread_mutex_lock(pthread_mutex_t *Mutex) {
  while (pthread_mutex_trylock(Mutex) == EBUSY)
    sched_yield();
  return 0;
}

int pthread_sigmask(int How, const sigset_t *New, sigset_t *Old) {
  return sigprocmask(How, New, Old);
}
