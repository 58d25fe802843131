// Libraries see that a thread has ended, and hand its shard on, and take none of the program's keys.
// RUN: %{scratch}
// RUN: %{instrument} -fPIC -shared -DLIBRARY %s -o library.so
// RUN: for copy in $(seq 0 399); do cp library.so $copy.so; done
// RUN: clang -I%{inputs} %s -o plain && %{instrument} %s -o instrumented
// DEFINE: %{size} = $(cat profiles/* | wc -c)

// RUN: ./plain scattered 1 && size=%{size} && rm -r profiles
// RUN: ./plain scattered 50 && %{stored} profiles used=51 && test %{size} -le $((2 * size))
// RUN: rm -r profiles && ./instrumented scattered 1 && size=%{size} && rm -r profiles
// RUN: ./instrumented scattered 50 && %{stored} profiles used=51 && test %{size} -le $((2 * size))

// RUN: rm -r profiles && ./plain many 1024 && %{stored} profiles used=800
// RUN: rm -r profiles && ./instrumented many 1024 && %{stored} profiles used=800

// Also in a namespace of its own.
// RUN: rm -r profiles && ./plain apart 0 && %{stored} profiles used=2
#define _GNU_SOURCE
#include "case.h"

#ifdef LIBRARY
LEAF(used)
#else
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_key_t Keys[20];
static int NumKeys;

static void *use(void *Library) {
  REPEAT(NumKeys) { pthread_setspecific(Keys[Round], &Keys[Round]); }
  ((void (*)(void))dlsym(Library, "used"))();
  REPEAT(NumKeys) { assert(pthread_getspecific(Keys[Round]) == &Keys[Round]); }
  return 0;
}

/// No two threads have the same stack, so none takes a shard over by its address.
static void useInThreads(void *Library, int NumThreads) {
  enum { StackSize = 256 << 10 };
  use(Library);
  REPEAT(NumThreads) {
    pthread_attr_t Attributes;
    pthread_attr_init(&Attributes);
    pthread_attr_setstack(&Attributes, aligned_alloc(4096, StackSize), StackSize);
    pthread_t Thread;
    assert(pthread_create(&Thread, &Attributes, use, Library) == 0);
    pthread_join(Thread, 0);
  }
}

static int countFreeKeys(void) {
  int Free = 0;
  for (pthread_key_t Key; pthread_key_create(&Key, 0) == 0;)
    ++Free;
  return Free;
}

int main(int Argc, char **Argv) {
  if (!strcmp(Argv[1], "scattered")) {
    REPEAT(20) { pthread_key_create(&Keys[Round], 0); }
    REPEAT(20) {
      if (Round % 3 == 0)
        Keys[NumKeys++] = Keys[Round];
      else
        pthread_key_delete(Keys[Round]);
    }
    useInThreads(dlopen("./library.so", RTLD_NOW), atoi(Argv[2]));
    assert(countFreeKeys() >= 1024 - NumKeys);
  } else if (!strcmp(Argv[1], "many")) {
    REPEAT(400) {
      char Path[20];
      snprintf(Path, sizeof(Path), "./%d.so", Round);
      useInThreads(dlopen(Path, RTLD_NOW), 1);
    }
    assert(countFreeKeys() >= atoi(Argv[2]));
  } else {
    pthread_key_create(&Keys[NumKeys++], 0);
    useInThreads(dlmopen(LM_ID_NEWLM, "./library.so", RTLD_NOW), 1);
  }
}
#endif
