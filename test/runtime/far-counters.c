// Counters and sites that lie beyond the reach of an instruction's offset get a base of their own.
// RUN: %{check} --targets host arm mips64
// ENTRY: last 1000
// BRANCH: last 250 750
// STORED: often=1000 last:seldom=250
// RUN: %{instrument} %{arm} -S -emit-llvm %s -o - | FileCheck %s
// RUN: %{instrument} %{mips64} -S -emit-llvm %s -o - | FileCheck %s
// CHECK-LABEL: define {{.*}} @last
// CHECK:       add {{.*}} ptrtoint (ptr getelementptr {{.*}} @__xpgo_caches
#include "case.h"

LEAF(often)
LEAF(seldom)
void (*Seldom)(void) = seldom;

// Its call sites and their caches take over 32 KiB each.
#define EIGHT(Calls) Calls Calls Calls Calls Calls Calls Calls Calls
void large(void) { EIGHT(EIGHT(EIGHT(Seldom();))) }

KEEP void last(int Round) {
  if (Round % 4 == 0)
    Seldom();
  often();
}

int main(void) {
  REPEAT(1000) { last(Round); }
}
