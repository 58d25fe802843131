// A library with a libc of its own, which runs no fork handler, counts and leaves its parent's shard.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=%%p.profraw
// RUN: %{instrument} -fPIC -shared -DLIBRARY %s -o library.so
// DEFINE: %{run} =
// DEFINE: %{play} = %{run} ./a.out > ids && %{stored} $(head -1 ids).profraw inLibrary=10 && \
// DEFINE:   %{stored} $(tail -1 ids).profraw inLibrary=200
// RUN: clang-22 -I%{inputs} %s '-DLOAD(...)=dlmopen(LM_ID_NEWLM, __VA_ARGS__)' && %{play}
// RUN: clang-22 -I%{inputs} %s -DLOAD=dlopen -static && %{play}
// qemu wipes no page in the child.
// REDEFINE: %{run} = %{run-s390x}
// RUN: %{instrument} -fPIC -shared -DLIBRARY %s %{s390x} -o library.so
// RUN: clang-22 -I%{inputs} %s %{s390x} '-DLOAD(...)=dlmopen(LM_ID_NEWLM, __VA_ARGS__)' && %{play}
#define _GNU_SOURCE
#include "case.h"

#ifdef LIBRARY
LEAF(inLibrary)
#else
#include <dlfcn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  void (*InLibrary)(void) = dlsym(LOAD("./library.so", RTLD_NOW), "inLibrary");
  REPEAT(100) { InLibrary(); }
  pid_t Child = fork();
  REPEAT(Child ? 100 : 10) { InLibrary(); }
  wait(0);
  printf("%d\n", getpid());
}
#endif
