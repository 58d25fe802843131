// MemorySanitizer finds nothing in a fork, or in what the runtime hands to the program.

// RUN: %{scratch}
// RUN: %{instrument} -fsanitize=memory %s && ./a.out 2>&1 | count 0
// RUN: %{stored} profiles rare=275 dispatch:often=990

#include "../runtime/Inputs/interface.h"
#include "work.h"
#include <sanitizer/msan_interface.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/// Leaves the stack, which the runtime will use next, marked as uninitialised.
KEEP void poisonStack(void) {
  char Unset[60000];
  __asm__ volatile("" ::"r"(Unset));
}

int main(void) {
  work(1000);
  poisonStack();
  if (fork() == 0) {
    poisonStack();
    work(100);
    exit(0);
  }
  int Status;
  assert(wait(&Status) > 0 && Status == 0);

  poisonStack();
  size_t Size = __llvm_profile_get_size_for_buffer();
  char *Buffer = malloc(Size);
  assert(__llvm_profile_write_buffer(Buffer) == 0);
  __msan_check_mem_is_initialized(Buffer, Size);
  const char *Name = __llvm_profile_get_filename();
  __msan_check_mem_is_initialized(Name, strlen(Name) + 1);
  poisonStack();
}
