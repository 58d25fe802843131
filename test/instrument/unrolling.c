// Counters do not stop a loop from being unrolled, and a pragma still does.

// DEFINE: %{remarks} = -O2 -Werror -Rpass=loop-unroll -c %s -o /dev/null 2>&1
// RUN: clang %{remarks} | FileCheck %s
// RUN: xpgo-clang -fprofile-generate %{remarks} | FileCheck %s
// RUN: xpgo-clang -fprofile-generate -fno-unroll-loops %{remarks} | count 0
// CHECK:     completely unrolled loop with 16 iterations
// CHECK-NOT: completely unrolled

void correlate(double *Sums, const float *Data, int Last) {
  for (int Lag = 0; Lag < 16; ++Lag)
    Sums[Lag] += (double)Data[Last] * (double)Data[Last - Lag];
}

void rolled(double *Sums, const float *Data, int Last) {
#pragma nounroll
  for (int Lag = 0; Lag < 16; ++Lag)
    Sums[Lag] += (double)Data[Last] * (double)Data[Last - Lag];
}
