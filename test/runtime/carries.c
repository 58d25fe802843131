// On a 32-bit target, a count passes 2^32. The program finds a counter in the file, and puts it just
// below that.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=profile
// DEFINE: %{play} = for mode in -O0 -O2 %{atomic} -fplugin-arg-xpgo-counters=relaxed; do \
// DEFINE:   %{instrument} %s $target $mode && $qemu ./a.out && \
// DEFINE:   %{stored} profile tick=4294967300 relay:tock=4294967300 || exit 1; done
// RUN: target="%{mips}" qemu="%{run-mips}" && %{play}
// RUN: target="%{ppc}" qemu="%{run-ppc}" && %{play}
// RUN: target="%{arm}" qemu="%{run-arm}" && %{play}
// RUN: target="%{i386}" qemu="%{run-i386}" && %{play}
#include "case.h"
#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

LEAF(tick)
LEAF(tock)
KEEP void relay(void (*volatile Target)(void)) { Target(); }

UNCOUNTED static void step(int Calls) {
  REPEAT(Calls) {
    tick();
    relay(tock);
  }
}

UNCOUNTED int main(void) {
  enum { Odd = 12345 };
  step(Odd);
  int File = open("profile", O_RDWR);
  off_t Size = lseek(File, 0, SEEK_END);
  uint64_t *Words = mmap(0, Size, PROT_READ | PROT_WRITE, MAP_SHARED, File, 0);
  REPEAT(Size / 8) {
    if (Words[Round] == Odd)
      Words[Round] = (1ULL << 32) - 4;
  }
  step(8);
}
