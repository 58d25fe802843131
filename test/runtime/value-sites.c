// Sizes and targets are right in both byte orders, with 32-bit and 64-bit pointers, and after a kill.
// RUN: %{check} --targets host s390x arm mips
// RUN: for target in host s390x arm mips; do llvm-profdata merge %t/$target-0/profiles -o %t/merged && \
// RUN:   llvm-profdata show --memop-sizes --function=copy %t/merged | FileCheck %s || exit 1; done
// REPEAT: 2
// STATUS: -9
// STORED: dispatch:seldom=200 dispatch:often=1800 dispatch:=2002
// BRANCH: pick 500 1500
// CHECK:      [ 0, 8, 600 ]
// CHECK-NEXT: [ 0, 65, 400 ]
// CHECK-NEXT: [ 0, 513, 200 ]
#include "work.h"
#include <signal.h>
#include <string.h>
#include <time.h>

char From[1000], To[1000];

KEEP void copy(size_t Size) { memcpy(To, From, Size); }

int main(void) {
  work(1000);
  dispatch(tzset); // It has no name in the profile.
  REPEAT(600) { copy(Round < 300 ? 8 : Round < 500 ? 100 : 1000); }
  raise(SIGKILL);
}
