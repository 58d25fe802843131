// Counts from memory bring a library's function into a shard. Its header is whole after each
// instruction, and so wherever a kill would land.
// RUN: %{scratch}
// RUN: %{instrument} -fPIC -shared -DLIBRARY %s -o library.so && %{instrument} %s ./library.so
// RUN: clang-22 -I%{inputs} -DSTEPPER %s -o stepper && ./stepper
// RUN: %{stored} renamed dispatch:inLibrary=1
#include "case.h"
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(LIBRARY)
LEAF(inLibrary)
#elif defined(STEPPER)
// Words of a raw profile's header.
enum { Magic = 0, Records = 3, RoomForRecords = 4, RoomForNames = 8, Names = 9, NumWords };

/// What a header says of its shard's size, or 0 for a page that starts no shard.
static uint64_t sizeAt(int File, int Page) {
  uint64_t Header[NumWords];
  if (pread(File, Header, sizeof(Header), Page * getpagesize()) != sizeof(Header) ||
      Header[Magic] != 0xff6c70726f667281 || !Header[RoomForNames])
    return 0;
  return Header[Records] * 64 + Header[RoomForRecords] + Header[RoomForNames] + Header[Names];
}

int main(void) {
  pid_t Child = fork();
  if (!Child) {
    ptrace(PTRACE_TRACEME, 0, 0, 0);
    execl("./a.out", "a.out", (char *)0);
  }
  int Status, File = -1;
  wait(&Status);
  ptrace(PTRACE_CONT, Child, 0, 0);
  uint64_t Size = 0;
  while (wait(&Status) > 0 && WIFSTOPPED(Status)) {
    File = File < 0 ? open("renamed", O_RDONLY) : File;
    uint64_t Now = sizeAt(File, 0) + sizeAt(File, 1);
    assert(!Size || Now == Size);
    Size = Now;
    ptrace(PTRACE_SINGLESTEP, Child, 0, 0);
  }
  assert(Size && Status == 0);
}
#else
#include "Inputs/interface.h"
#include "work.h"

void inLibrary(void);

int main(void) {
  void (*volatile Target)(void) = inLibrary;
  dispatch(Target);
  raise(SIGSTOP);
  __llvm_profile_set_filename("renamed");
  _exit(0);
}
#endif
