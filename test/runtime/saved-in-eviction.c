// A heavy target's calls move while the counts are saved, as if by another thread. None counts twice.
// RUN: %{scratch}
// RUN: %{instrument} %s -O2 -mno-red-zone && ./a.out > facts && %{stored} profiles $(cat facts)
#include "Inputs/crowded_site.h"
#include "Inputs/interface.h"
#include "Inputs/single_step.h"

// Enough for evictions to go on until the site has been read.
enum { NumEarlier = 200000000 };
static volatile int NumLate;

SITE(site)

UNCOUNTED static void callLate(int Signal) { site(NumLate++ % 2 ? Late : Later); }

int main(void) {
  REPEAT(NumEarlier) { site(Round % NumSlots); }
  signal(SIGTRAP, callLate);
  STEP_THROUGH(__llvm_profile_write_file());
  __llvm_profile_reset_counters();
  printf("site:=%d..%d", NumEarlier, NumEarlier + NumLate);
}
