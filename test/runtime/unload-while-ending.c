// A thread is held up just before or just after each call that libc makes to a key's destructor,
// while the library is unloaded and loaded again.
// RUN: %{scratch}
// RUN: %{instrument} -fPIC -shared -DLIBRARY %s -o library.so
// RUN: clang-22 -I%{inputs} -rdynamic %s -o plain && ./plain
// RUN: %{stored} profiles used=18
// RUN: %{instrument} -rdynamic %s -o instrumented && rm -r profiles && ./instrumented
// RUN: %{stored} profiles used=18
#define _GNU_SOURCE
#include "case.h"

#ifdef LIBRARY
LEAF(used)
#else
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <unistd.h>

typedef void Destructor(void *);
enum { MaxCalls = 3, NumWrappers = 8 };
static Destructor *Wrapped[NumWrappers];
static int StepsBeforeStall;
static sem_t Stalled;

UNCOUNTED static void step(void) {
  if (StepsBeforeStall--)
    return;
  sem_post(&Stalled);
  usleep(100000);
}

UNCOUNTED static void callSlowly(Destructor *Chosen, void *Value) {
  step();
  Chosen(Value);
  step();
  char *Page = (char *)Chosen - (size_t)Chosen % getpagesize();
  assert(msync(Page, 1, MS_ASYNC) == 0 && "it could not have returned");
}

#define WRAPPER(N)                                                                                 \
  UNCOUNTED static void wrapper##N(void *Value) { callSlowly(Wrapped[N], Value); }
// clang-format off
WRAPPER(0) WRAPPER(1) WRAPPER(2) WRAPPER(3) WRAPPER(4) WRAPPER(5) WRAPPER(6) WRAPPER(7)
    // clang-format on

    UNCOUNTED int pthread_key_create(pthread_key_t *Key, Destructor *Given) {
  static Destructor *const Wrappers[] = {wrapper0, wrapper1, wrapper2, wrapper3,
                                         wrapper4, wrapper5, wrapper6, wrapper7};
  static int Next;
  Next = (Next + 1) % NumWrappers;
  Wrapped[Next] = Given;
  __typeof__(&pthread_key_create) Create = dlsym(RTLD_NEXT, "pthread_key_create");
  return Create(Key, Given ? Wrappers[Next] : 0);
}

static void *use(void *Library) {
  ((void (*)(void))dlsym(Library, "used"))();
  return 0;
}

int main(void) {
  int NumStalls = 0;
  REPEAT(2 * MaxCalls) {
    sem_init(&Stalled, 0, 0);
    StepsBeforeStall = Round;
    void *Library = dlopen("./library.so", RTLD_NOW);
    pthread_t Thread;
    pthread_create(&Thread, 0, use, Library);
    int IsJoined = 0;
    while (!IsJoined && sem_trywait(&Stalled) != 0)
      IsJoined = pthread_tryjoin_np(Thread, 0) == 0;
    NumStalls += !IsJoined;

    for (int Load = 0; Load < 2; ++Load) {
      dlclose(Library);
      assert(!dlopen("./library.so", RTLD_NOW | RTLD_NOLOAD));
      if (!IsJoined && Round % 2)
        IsJoined = pthread_join(Thread, 0) == 0;
      use(Library = dlopen("./library.so", RTLD_NOW));
    }
    dlclose(Library);
    if (!IsJoined)
      pthread_join(Thread, 0);
  }
  assert(NumStalls >= 2);
}
#endif
