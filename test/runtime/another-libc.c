// A library with a libc of its own runs no fork handler. Its child shares the parent's shard, and
// loses nothing as long as the two take turns.
// RUN: %{scratch}
// RUN: %{instrument} -fPIC -shared -DLIBRARY %s -o library.so
// DEFINE: %{run} =
// DEFINE: %{play} = rm -rf profiles && %{run} ./a.out && %{stored} profiles inLibrary=210
// RUN: clang -I%{inputs} %s '-DLOAD(...)=dlmopen(LM_ID_NEWLM, __VA_ARGS__)' && %{play}
// RUN: clang -I%{inputs} %s -DLOAD=dlopen -static && %{play}
// REDEFINE: %{run} = %{run-s390x}
// RUN: %{instrument} -fPIC -shared -DLIBRARY %s %{s390x} -o library.so
// RUN: clang -I%{inputs} %s %{s390x} '-DLOAD(...)=dlmopen(LM_ID_NEWLM, __VA_ARGS__)' && %{play}
#define _GNU_SOURCE
#include "case.h"

#ifdef LIBRARY
LEAF(inLibrary)
#else
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  void (*InLibrary)(void) = dlsym(LOAD("./library.so", RTLD_NOW), "inLibrary");
  REPEAT(100) { InLibrary(); }
  pid_t Child = fork();
  wait(0);
  REPEAT(Child ? 100 : 10) { InLibrary(); }
}
#endif
