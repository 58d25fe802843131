// Code counts before constructors, after main, and while a thread is ending.
// RUN: %{check} --flags= --flags=-fPIC --flags=%{atomic} --flags=-static
// STORED: early=3 late=3 ending=500 dispatch:early=3 dispatch:late=3
// STORED: dispatch:ending=500 dispatch:=506
// MAX-BYTES: 600000
#include "in_threads.h"
#include "work.h"
#include <stdlib.h>

LEAF(early)
LEAF(late)
LEAF(ending)

[[gnu::section(".preinit_array"), gnu::used]] static void (*First)() = [] { dispatch(early); };
[[gnu::constructor(101)]] static void construct() { dispatch(early); }
[[gnu::destructor(101)]] static void destruct() { dispatch(late); }

static struct Global {
  Global() { dispatch(early); }
  ~Global() { dispatch(late); }
} Instance;

struct Local {
  ~Local() { dispatch(ending); }
};

static pthread_key_t Key;

/// It asks to be called again, so it also runs after the runtime's own destructor.
static void destroy(void *Left) {
  dispatch(ending);
  pthread_setspecific(Key, reinterpret_cast<void *>(reinterpret_cast<long>(Left) - 1));
}

int main() {
  atexit([] { dispatch(late); });
  pthread_key_create(&Key, destroy);
  REPEAT(25) {
    inThreads(4, [] {
      thread_local Local Own;
      pthread_setspecific(Key, reinterpret_cast<void *>(4));
    });
  }
}
