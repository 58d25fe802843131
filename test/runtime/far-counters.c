// Counters that lie beyond the reach of an instruction's offset get a base of their own.
// RUN: %{check} --targets host arm
// ENTRY: last 1000
// BRANCH: last 250 750
// STORED: f100=250 f377=1000
// RUN: %{instrument} %{arm} -S -emit-llvm %s -o - | FileCheck %s
// CHECK-LABEL: define {{.*}} @last
// CHECK:       add i32 {{.*}} ptrtoint (ptr getelementptr {{.*}} @__xpgo_counters
#include "case.h"

// clang-format off
#define EIGHT(X, Name) X(Name##0) X(Name##1) X(Name##2) X(Name##3) X(Name##4) X(Name##5) X(Name##6) X(Name##7)
#define MANY(Name) EIGHT(LEAF, Name##0) EIGHT(LEAF, Name##1) EIGHT(LEAF, Name##2) EIGHT(LEAF, Name##7)
MANY(f1) MANY(f2) MANY(f3)
// clang-format on

KEEP void last(int Round) {
  if (Round % 4 == 0)
    f100();
  f377();
}

int main(void) {
  REPEAT(1000) { last(Round); }
}
