// The names of the passes that xpgo replaces select its remarks.
// RUN: %{scratch} && xpgo-clang -O2 -fprofile-generate=raw %s -o app && ./app
// RUN: xpgo merge raw
// DEFINE: %{remarks} = -O2 -fprofile-use -c %s -fno-caret-diagnostics 2>&1
// DEFINE: %{only} = FileCheck %s --implicit-check-not=remark: --check-prefixes

// RUN: xpgo-clang -Rpass=pgo-icall-prom %{remarks} | %{only} CALL
// RUN: xpgo-clang -Rpass=pgo-memop-opt %{remarks} | %{only} SIZE
// RUN: xpgo-clang -Rpass='icall|memop' %{remarks} | %{only} CALL,SIZE
// RUN: xpgo-clang -Rpass=pgo-instrumentation %{remarks} | grep 'applied to'
// RUN: xpgo-clang -Rpass=no-such-pass %{remarks} | count 0
// RUN: %{clang-plugin} -Rpass=pgo-icall-prom %{remarks} | %{only} CALL
// CALL: remark: promoted an indirect call to one
// SIZE: remark: specialised a memory operation

// RUN: xpgo-clang -foptimization-record-passes=pgo-icall-prom %{remarks}
// RUN: grep xpgo-promote-calls stock-remarks.opt.yaml

int one(int Value) { return Value + 1; }
int (*volatile Step)(int) = one;
volatile unsigned long Size = 4;
char From[64], To[64];

int main(void) {
  int Total = 0;
  for (int Round = 0; Round < 9000; ++Round) {
    Total = Step(Total);
    __builtin_memcpy(To, From, Size);
  }
  return !Total;
}
