// A hot switch on a byte needs no range check, and values that it does not list still reach its
// default. One whose default is likely keeps the check, as does one on a wider value.
//
// RUN: %{train}
// RUN: %{tuned} %s -S -o - | FileCheck %s
// RUN: %{untuned} %s -S -o - | FileCheck %s --check-prefix STOCK
// RUN: %{tuned} %s -o tuned && ./tuned
// RUN: %{tuned} %s -o tuned %{s390x} && %{run-s390x} ./tuned
// RUN: %{tuned} %s -o tuned %{ppc64} && %{run-ppc64} ./tuned
// RUN: %{tuned} %s -o tuned %{mips64} && %{run-mips64} ./tuned
//
// Where there is no table, there is nothing to gain.
// RUN: %{tuned} %s -c -Rpass=xpgo-tune 2>&1 | grep "range check"
// RUN: %{tuned} %s -c -Rpass=xpgo-tune -mretpoline 2>&1 | not grep "range check"

#include <assert.h>

volatile int Cells[8];

#define DISPATCH(NAME, TYPE)                                                                       \
  __attribute__((noinline)) int NAME(TYPE Code) {                                                  \
    switch (Code) {                                                                                \
    case 1:                                                                                        \
      return Cells[1] + 1;                                                                         \
    case 2:                                                                                        \
      return Cells[2] ^ 2;                                                                         \
    case 3:                                                                                        \
      return Cells[3] | 3;                                                                         \
    case 4:                                                                                        \
      return 4 - Cells[4];                                                                         \
    case 5:                                                                                        \
      return (Cells[5] + 1) * 5;                                                                   \
    }                                                                                              \
    return -1;                                                                                     \
  }

// CHECK-LABEL: onByte:
// CHECK-NOT:   cmp
// CHECK:       jmpq *
// STOCK-LABEL: onByte:
// STOCK:       cmp
// STOCK:       jmpq *
// STOCK-LABEL: onSigned:
DISPATCH(onByte, unsigned char)
// CHECK-LABEL: onSigned:
// CHECK-NOT:   cmp
// CHECK:       jmpq *
DISPATCH(onSigned, signed char)
// CHECK-LABEL: onWord:
// CHECK:       cmp
// CHECK:       jmpq *
DISPATCH(onWord, int)
// CHECK-LABEL: oftenUnlisted:
// CHECK:       cmp
// CHECK:       jmpq *
// CHECK-LABEL: main:
DISPATCH(oftenUnlisted, unsigned char)

int main(int Count, char **Arguments) {
  for (int Run = 0; Count > 1 && Run < 10000; ++Run)
    Cells[0] =
        onByte(1 + Run % 5) + onSigned(1 + Run % 5) + onWord(1 + Run % 5) + oftenUnlisted(Run % 8);
  for (int Code = -128; Code < 256; ++Code) {
    int Expected = Code >= 1 && Code <= 5 ? Code : -1;
    assert(onByte(Code) == Expected && onSigned(Code) == Expected && onWord(Code) == Expected &&
           oftenUnlisted(Code) == Expected);
  }
}
