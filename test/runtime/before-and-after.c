// One library's constructor and destructor call binaries whose own have not run, or have already.
// RUN: %{scratch}
// DEFINE: %{target} =
// DEFINE: %{link} = %{instrument} %{target} %s -L. -Wl,-rpath,%t
// DEFINE: %{make} = rm -rf profiles && %{link} -fPIC -shared -DBASE -o libbase.so && \
// DEFINE:   %{link} -fPIC -shared -DUSER -lbase -o libuser.so && %{link} -luser -lbase
// A target in a binary that has yet to start counts only in its site's total.
// DEFINE: %{early} = fromPreinit:inProgram=100 fromPreinit:inUser=100 fromBase:=300 inProgram=300
// DEFINE: %{late} = fromBase:inUser=100 fromUser:inBase=100 fromUser:inProgram=100 inUser=300
// RUN: %{make} && ./a.out && %{stored} profiles %{early} %{late}

// The first constructor names the profile, before the program's own constructors.
// RUN: rm -r profiles && env SCENE=name ./a.out && %{stored} named fromPreinit:=200 inProgram=300

// The last destructor forks.
// RUN: rm -r profiles && env SCENE=fork ./a.out && %{stored} profiles inUser=400 inBase=100

// The two libraries are unloaded together, from a program that is not instrumented.
// RUN: rm -r profiles && clang -I%{inputs} -DLOADER %s -o loader && ./loader
// RUN: %{stored} profiles fromBase:=2000 inUser=2000 fromUser:=1000 inBase=1000

// Stock Clang's objects call early too. As with stock's runtime, they count until their binary ends.
// RUN: clang -O1 -fprofile-generate=profiles -I%{inputs} -c %s -o stock.o
// RUN: rm -r profiles && %{instrument} stock.o -L. -Wl,-rpath,%t -luser -lbase && ./a.out
// RUN: %{stored} profiles inProgram=200 inUser=300

// REDEFINE: %{target} = %{ppc64}
// RUN: %{make} && %{run-ppc64} ./a.out && %{stored} profiles %{early} %{late}
// REDEFINE: %{target} = %{s390x}
// RUN: %{make} && %{run-s390x} ./a.out && %{stored} profiles %{early} %{late}
#include "case.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void Function(void);
#define CALLER(Name)                                                                               \
  KEEP void Name(Function *volatile Target) {                                                      \
    REPEAT(Target ? 100 : 0) { Target(); }                                                         \
  }

__attribute__((weak)) Function inProgram, inUser;
__attribute__((weak)) void fromUser(Function *Target);
Function inBase;

#if defined(BASE)
LEAF(inBase)
CALLER(fromBase)

static int isScene(const char *Name) { return getenv("SCENE") && !strcmp(getenv("SCENE"), Name); }

__attribute__((constructor)) static void construct(void) {
  fromBase(inProgram);
  fromBase(inUser);
  if (isScene("name"))
    setenv("LLVM_PROFILE_FILE", "named", 1);
}

__attribute__((destructor)) static void destruct(void) {
  fromBase(inUser);
  fromUser(inBase);
  fromUser(inProgram);
  if (!isScene("fork"))
    return;
  if (fork() == 0) {
    fromBase(inUser);
    _exit(0);
  }
  wait(0);
}
#elif defined(USER)
LEAF(inUser)
CALLER(fromUser)
#elif defined(LOADER)
static void *doNothing(void *Unused) { return 0; }

int main(void) {
  pthread_t Thread;
  pthread_create(&Thread, 0, doNothing, 0);
  REPEAT(10) { dlclose(dlopen("./libuser.so", RTLD_NOW)); }
}
#else
LEAF(inProgram)
CALLER(fromPreinit)

static void first(void) {
  fromPreinit(inProgram);
  fromPreinit(inUser);
}
__attribute__((section(".preinit_array"), used)) static Function *First = first;

int main(void) {}
#endif
