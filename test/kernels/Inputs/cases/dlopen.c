// With LIBRARY defined this is library.so, which the program finds beside itself.
typedef void Callback(void);

#ifdef LIBRARY
#include "case.h"

LEAF(inLibrary)

KEEP void callBack(Callback *Target) { Target(); }
#else
#include "scene.h"
#include <dlfcn.h>

LEAF(inProgram)

KEEP void callOut(Callback *Target) { Target(); }

static void *Library;
static Callback *InLibrary;
static void (*CallBack)(Callback *);

static void load(void) {
  char Path[4096];
  snprintf(Path, sizeof(Path), "%.*s/library.so", (int)(strrchr(Program, '/') - Program), Program);
  assert((Library = dlopen(Path, RTLD_NOW)));
  InLibrary = dlsym(Library, "inLibrary");
  CallBack = dlsym(Library, "callBack");
}

static void callBothWays(void) {
  REPEAT(10000) { callOut(InLibrary); }
  REPEAT(1000) { CallBack(inProgram); }
}

// COUNTS: profiles inLibrary=10000 callOut:inLibrary=10000
// COUNTS: profiles inProgram=1000 callBack:inProgram=1000
CASE(bothWays) {
  load();
  callBothWays();
}

// COUNTS: profiles inLibrary=40000 callOut:inLibrary=40000
// COUNTS: profiles inProgram=4000 callBack:inProgram=4000
CASE(threads) {
  load();
  inThreads(4, callBothWays);
}

// The threads are older than the library, and outlive each load of it.
// COUNTS: profiles inLibrary=250000 callOut:inLibrary=250000
// COUNTS: profiles inProgram=25000 callBack:inProgram=25000
CASE(reload) {
  startCrew();
  REPEAT(5) {
    load();
    inCrew(callBothWays);
    callBothWays();
    assert(dlclose(Library) == 0);
  }
  endCrew();
}

// COUNTS: profiles inLibrary=30000 callOut:inLibrary=30000
// COUNTS: profiles inProgram=3000 callBack:inProgram=3000
CASE(forked) {
  bothWays();
  pid_t Child = inChild(callBothWays);
  callBothWays();
  reap(Child, 0);
}

// STATUS: -9
// COUNTS: profiles inLibrary=40000 callOut:inLibrary=40000
// COUNTS: profiles inProgram=4000 callBack:inProgram=4000
CASE(killed) {
  startCrew();
  load();
  inCrew(callBothWays);
  killSelf();
}
#endif
