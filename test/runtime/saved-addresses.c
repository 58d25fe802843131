// The search for an interrupted update takes no return address for one. Here a function loads a
// variable, makes a call and stores it, on a stack that is full of pointers to the shard and the stack.
// RUN: %{scratch}
// RUN: %{instrument} %s -O2 %{aarch64} && %{run-aarch64} ./a.out
#include "Inputs/interface.h"
#include "case.h"
#include <string.h>

long Mode, Calls;
static uintptr_t InShard;

static void findShard(void) {
  FILE *Maps = fopen("/proc/self/maps", "r");
  uintptr_t Start, End, Largest = 0;
  for (char Line[4096]; fgets(Line, sizeof(Line), Maps);) {
    if (strstr(Line, ".profraw") && sscanf(Line, "%lx-%lx", &Start, &End) == 2 &&
        End - Start > Largest) {
      Largest = End - Start;
      InShard = End - 8;
    }
  }
  assert(InShard);
}

#define SURROUND(Run)                                                                              \
  volatile uintptr_t Words[128];                                                                   \
  REPEAT(128) { Words[Round] = Round % 7 == Phase ? (uintptr_t)Words + 2048 : InShard; }           \
  Run;                                                                                             \
  Words[0] = 0

static int Phase;

KEEP void work(void) {
  Mode = ++Calls;
  assert(Calls == 1);
  SURROUND(__llvm_profile_reset_counters());
}

__attribute__((no_profile_instrument_function)) KEEP void restore(void) {
  long Old = Mode;
  work();
  Mode = Old;
}

int main(void) {
  findShard();
  for (Phase = 0; Phase < 7; ++Phase) {
    Mode = Calls = 0;
    SURROUND(restore());
    assert(Mode == 0);
  }
}
