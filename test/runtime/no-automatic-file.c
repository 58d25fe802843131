// A program that defines __llvm_profile_runtime gets a profile only when it asks for one.
// RUN: %{scratch}
// RUN: %{instrument} %s -o program
// RUN: ./program
// RUN: not test -e profiles
// RUN: ./program write
// RUN: %{stored} profiles dispatch=4000 dispatch:seldom=400
// RUN: rm -r profiles && ./program at-exit && ./program initialize
// RUN: %{stored} profiles dispatch=10000 dispatch:seldom=1000
// RUN: ./program dumped && %{stored} profiles dispatch=10000

// It is told the two words that a profile starts with.
// RUN: ./program header > header && cmp -n 16 header profiles/*
#include "Inputs/interface.h"
#include "in_threads.h"
#include "work.h"
#include <string.h>

int __llvm_profile_runtime;

static void task(void) { work(1000); }

int main(int Argc, char **Argv) {
  inThreads(4, task);
  const char *Asked = Argc > 1 ? Argv[1] : "";
  if (!strcmp(Asked, "write")) {
    __llvm_profile_initialize_file();
    assert(__llvm_profile_write_file() == 0);
  }
  if (!strcmp(Asked, "at-exit"))
    assert(__llvm_profile_register_write_file_atexit() == 0);
  if (!strcmp(Asked, "initialize") || !strcmp(Asked, "dumped"))
    __llvm_profile_initialize();
  if (!strcmp(Asked, "dumped"))
    __llvm_profile_set_dumped();
  if (!strcmp(Asked, "header"))
    fwrite((uint64_t[]){__llvm_profile_get_magic(), __llvm_profile_get_version()}, 8, 2, stdout);
  task();
}
