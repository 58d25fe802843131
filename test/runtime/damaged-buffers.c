// A whole profile file merges as a buffer does, and no damage to one crashes the program.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=profile
// RUN: %{instrument} %s -fPIC -shared -DLIBRARY -o libother.so
// RUN: %{instrument} %s ./libother.so && ./a.out && mv profile first
// RUN: ./a.out merge && %{stored} profile near=4 relay:near=4 relay:far=4 far=2
// RUN: ./a.out damage
#include "case.h"
#ifdef LIBRARY
LEAF(far)
#else
#include "Inputs/interface.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

void far(void);
LEAF(near)
static void (*volatile Targets[])(void) = {near, far};

KEEP void *relay(void *Unused) {
  REPEAT(2) { Targets[Round](); }
  return 0;
}

int main(int Argc, char **Argv) {
  pthread_t Second;
  pthread_create(&Second, 0, relay, 0);
  pthread_join(Second, 0);
  relay(0);
  if (Argc == 1)
    return 0;

  static uint64_t Words[1 << 16];
  char *Buffer = (char *)Words;
  size_t Size = fread(Buffer, 1, sizeof(Words), fopen("first", "r"));
  assert(Size < sizeof(Words) && __llvm_profile_check_compatibility(Buffer, Size) == 0);
  assert(__llvm_profile_check_compatibility(Buffer, Size - 8) == 1);
  assert(__llvm_profile_merge_from_buffer(Buffer, Size) == 0);
  if (!strcmp(Argv[1], "merge"))
    return 0;

  int Refused = 0;
  for (uint64_t *Word = Words; Word < Words + Size / 8; ++Word) {
    if (!*Word)
      continue;
    *Word ^= 1ULL << 30;
    Refused += __llvm_profile_merge_from_buffer(Buffer, Size);
    *Word ^= 1ULL << 30;
  }
  assert(Refused);
}
#endif
