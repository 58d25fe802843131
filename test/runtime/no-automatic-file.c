// A program that defines __llvm_profile_runtime gets a profile only when it asks for one.
// RUN: %{scratch}
// RUN: %{instrument} %s -o program
// RUN: ./program
// RUN: not test -e profiles
// RUN: ./program write
// RUN: %{stored} profiles dispatch=4000 dispatch:seldom=400
#include "Inputs/interface.h"
#include "in_threads.h"
#include "work.h"

int __llvm_profile_runtime;

static void task(void) { work(1000); }

int main(int Argc, char **Argv) {
  inThreads(4, task);
  if (Argc > 1) {
    __llvm_profile_initialize_file();
    assert(__llvm_profile_write_file() == 0);
  }
  task();
}
