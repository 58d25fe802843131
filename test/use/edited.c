// An edited function keeps the counts of the blocks that it still has.

// RUN: %{scratch}
// RUN: xpgo-clang -O2 -fprofile-generate=xpgo %s && ./a.out
// RUN: clang -O2 -fprofile-generate=stock %s && ./a.out
// DEFINE: %{use} = xpgo-clang -O2 -fno-unroll-loops -S -emit-llvm %s -o -

// RUN: %{use} -DEDITED -fprofile-use=xpgo -Werror | FileCheck %s
// Training never called it, but the new code does, often.
// CHECK:     define {{.*}} @audit({{[^!]*$}}
// CHECK:     define {{.*}} @work({{.*}} !prof [[ENTRIES:![0-9]+]]
// CHECK:       icmp eq ptr {{.*}}, @common
// CHECK-DAG: [[ENTRIES]] = !{!"function_entry_count", i64 60000}
// CHECK-DAG: !"branch_weights", i32 15000, i32 45000}
// CHECK-DAG: !"branch_weights", i32 20000, i32 40000}

// The account, as remarks and as a record.
// RUN: %{use} -DEDITED -fprofile-use=xpgo -Rpass=xpgo-use -foptimization-record-file=record.yaml 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARKS
// REMARKS: remark: profile of 'work' matched to this function
// REMARKS: remark: profile of {{.*}}edited.c: 5 exact (weight {{[0-9]+}}), 1 matched (weight {{[0-9]+}}), 0 lost
// RUN: FileCheck %s --check-prefix=RECORD < record.yaml
// RECORD: MatchedFunctions: '1'

// Stock's profile has no fingerprints, and a rewritten function matches none. Either is
// compiled as with no profile, with one warning, which can be turned off.
// RUN: %{use} -DEDITED -fprofile-use=stock 2>&1 | FileCheck %s --check-prefix=LOST --implicit-check-not=warning:
// RUN: %{use} -DREWRITTEN -fprofile-use=xpgo 2>&1 | FileCheck %s --check-prefix=LOST --implicit-check-not=warning:
// LOST: warning: {{.*}}edited.c: xpgo: the profile no longer fits 1 function(s) with {{[0-9]+}}% of this file's weight, such as 'work' (hash mismatch)
// LOST: define {{.*}} @work({{[^!]*$}}
// RUN: %{use} -DEDITED -fprofile-use=stock -Werror -Wno-backend-plugin > /dev/null

// Fingerprints survive a merge with other builds' profiles and with stock's.
// RUN: xpgo-clang -O2 -DREWRITTEN -fprofile-generate=other %s && ./a.out
// RUN: llvm-profdata merge xpgo other stock -o all.profdata
// RUN: %{use} -DEDITED -fprofile-use=all.profdata -Werror | FileCheck %s --check-prefix=MERGED
// MERGED: !"branch_weights", i32 30000, i32 90000}
// RUN: clang -O2 -fprofile-use=all.profdata -Werror -S -emit-llvm %s -o - | FileCheck %s --check-prefix=MERGED

// A damaged fingerprint is ignored.
// RUN: llvm-profdata merge --text xpgo -o - | sed '/^# Bitmap Byte Values/{n;n;s/.*/0x55/}' > damaged.proftext
// RUN: %{use} -DEDITED -fprofile-use=damaged.proftext 2>&1 | FileCheck %s --check-prefixes=DAMAGED
// DAMAGED: warning: {{.*}} ignoring the fingerprint of '{{.*}}': it is damaged
// DAMAGED: define {{.*}} @work({{[^!]*$}}

#define KEEP __attribute__((noinline))
volatile int Sink;
KEEP void rare(void) { Sink = 1; }
KEEP void common(void) { Sink = 2; }
KEEP void third(void) { Sink = 3; }
KEEP void audit(void) { Sink = 4; }
void (*volatile Target)(void) = common;

KEEP void work(int N) {
#ifdef REWRITTEN
  while (N % 7)
    Sink = N++;
#else
  if (N % 4 == 0)
    rare();
  else
    common();
#ifdef EDITED
  for (int Round = Sink; Round > 0; --Round)
    audit();
#endif
  Target();
  if (N % 3 == 0)
    third();
  Sink = N;
#endif
}

int main(void) {
  for (int N = 0; N < 60000; ++N)
    work(N);
}
