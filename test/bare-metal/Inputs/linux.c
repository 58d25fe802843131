// Starts an x86-64 Linux process with no C library. The thread pointer stays null, so any use of
// thread-local storage is a crash.
#include "board.h"

/// As with stock Clang, this keeps out the part of the runtime that writes files.
int __llvm_profile_runtime;

enum { Write = 1, Close = 3, Exit = 60, Create = 85 };

static long askKernel(long Request, long A, long B, long C) {
  __asm__ volatile("syscall" : "+a"(Request) : "D"(A), "S"(B), "d"(C) : "rcx", "r11", "memory");
  return Request;
}

void save(const char *Name, const char *Bytes, size_t Size) {
  long File = askKernel(Create, (long)Name, 0644, 0);
  askKernel(Write, File, (long)Bytes, Size);
  askKernel(Close, File, 0, 0);
}

__attribute__((force_align_arg_pointer)) void _start(void) { askKernel(Exit, firmware(), 0, 0); }
