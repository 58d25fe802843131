// A run evicts a target of an earlier one. Each state of its file, as a kill would leave it, has a
// total between what was done and what was begun, and no call under another's name.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=profile
// RUN: clang-22 -shared -fPIC %S/Inputs/file_system.c -o file_system.so
// DEFINE: %{run} =
// DEFINE: %{try} = rm -rf profile states && mkdir states && ./a.out earlier && \
// DEFINE:   %{run} ./a.out $scene > facts && test $(ls states | wc -l) -gt 5 && \
// DEFINE:   for state in states/*; do %{stored} $state $(cat facts) || exit 1; done
// RUN: %{instrument} %s -O2 -mno-red-zone %{atomic} && scene=call && %{try}
// RUN: %{instrument} %s -O2 -mno-red-zone && scene=call && %{try}
// RUN: %{stored} profile site00:late=2
// RUN: scene=merge && %{try}
// RUN: %{stored} profile site00:late=2
// RUN: scene=reset && %{try}
// RUN: %{stored} profile site00:evicted=6 site00:late=0
// REDEFINE: %{run} = env LD_PRELOAD=./file_system.so FAULT=no-mappings
// RUN: scene=save && %{try}
// RUN: %{stored} profile site77:late=2
#define _GNU_SOURCE
#include "Inputs/crowded_site.h"
#include "Inputs/interface.h"
#include "Inputs/single_step.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NumEarlier = 6, NumLate = 2, Page = 4096 };

// Enough that some lie on two pages.
// clang-format off
#define ROW(Do, N) Do(N##0) Do(N##1) Do(N##2) Do(N##3) Do(N##4) Do(N##5) Do(N##6) Do(N##7)
#define EACH_SITE(Do) ROW(Do, site0) ROW(Do, site1) ROW(Do, site2) ROW(Do, site3) \
                      ROW(Do, site4) ROW(Do, site5) ROW(Do, site6) ROW(Do, site7)
// clang-format on
EACH_SITE(SITE)
static void (*const volatile Sites[])(int) = {EACH_SITE(LIST)};
enum { NumSites = sizeof(Sites) / sizeof(*Sites) };

/// Copies the file if it has changed.
UNCOUNTED static void keepState(int Signal) {
  static char States[2][1 << 20];
  static int NumKept;
  int File = open("profile", O_RDONLY);
  long Size = read(File, States[NumKept % 2], sizeof(*States));
  close(File);
  if (!memcmp(States[0], States[1], Size))
    return;
  char Name[32];
  sprintf(Name, "states/%d", NumKept);
  File = creat(Name, 0666);
  assert(write(File, States[NumKept++ % 2], Size) == Size);
  close(File);
}

static int IsSaving;

/// A kill can cut a write between any two pages.
UNCOUNTED ssize_t pwrite64(int File, const void *Bytes, size_t Size, off_t Offset) {
  for (size_t Done = 0, Part; Done < Size; Done += Part) {
    Part = Page - (Offset + Done) % Page;
    Part = Part < Size - Done ? Part : Size - Done;
    assert(syscall(SYS_pwrite64, File, Bytes + Done, Part, Offset + Done) == Part);
    if (IsSaving)
      keepState(0);
  }
  return Size;
}

UNCOUNTED static void call(int NumUsed, int Target, int Times) {
  for (int Site = 0; Site < NumUsed; ++Site)
    REPEAT(Times) { Sites[Site](Target); }
}

UNCOUNTED int main(int Argc, char **Argv) {
  if (!strcmp(Argv[1], "earlier")) {
    for (int Target = 0; Target < NumSlots; ++Target)
      call(NumSites, Target, NumEarlier);
    return 0;
  }
  signal(SIGTRAP, keepState);
  if (!strcmp(Argv[1], "call")) {
    STEP_THROUGH(call(1, Late, NumLate));
  } else if (!strcmp(Argv[1], "reset")) {
    call(1, Late, NumLate);
    STEP_THROUGH(__llvm_profile_reset_counters());
  } else if (!strcmp(Argv[1], "merge")) {
    call(1, Late, NumLate);
    uint64_t Size = __llvm_profile_get_size_for_buffer();
    char *Buffer = malloc(Size);
    __llvm_profile_write_buffer(Buffer);
    __llvm_profile_reset_counters();
    STEP_THROUGH(__llvm_profile_merge_from_buffer(Buffer, Size));
  } else {
    call(NumSites, Late, NumLate);
    IsSaving = 1;
  }
  for (int Site = 0; Site < NumSites; ++Site)
    printf("site%1$02o:=%2$d..%3$d site%1$02o:evicted=0..%4$d site%1$02o:late=0..%5$d\n", Site,
           NumSlots * NumEarlier, NumSlots * NumEarlier + NumLate, NumEarlier, NumLate);
}
