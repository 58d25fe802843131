// A hot memory operation handles its usual sizes inline. At every size it gives what a loop over
// bytes gives, and touches nothing outside its operands.
//
// RUN: %{train}
// DEFINE: %{build-with} = %{tuned} %s -o tuned -Rpass=xpgo-tune 2>&1
// DEFINE: %{count} = grep -c "inlined a memory operation's short sizes"
// Six widths of three operations, and four widths of two comparisons.
// RUN: %{build-with} | %{count} | grep -x 26 && ./tuned
// RUN: %{build-with} %{s390x} | %{count} && %{run-s390x} ./tuned
// RUN: %{build-with} %{ppc64} | %{count} && %{run-ppc64} ./tuned
// RUN: %{build-with} %{mips64} | %{count} && %{run-mips64} ./tuned
// RUN: %{build-with} %{aarch64} | %{count} && %{run-aarch64} ./tuned
// RUN: %{build-with} %{arm} | %{count} && %{run-arm} ./tuned
// SPARC traps on an unaligned word.
// RUN: %{build-with} %{sparc64} && %{run-sparc64} ./tuned
//
// Sanitizers check whole operands, and kernels may not use vector registers.
// RUN: %{build-with} -fsanitize=address -c | not %{count}
// RUN: %{tuned} %s -mno-implicit-float -S -o - | FileCheck %s
// CHECK-LABEL: copy16:
// CHECK-NOT:   xmm
// CHECK:       .Lfunc_end

#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef unsigned char Byte;
typedef int Operation(Byte *, Byte *, size_t);
enum { Copy, Move, Fill, Order, Differ, NumKinds };
enum { NumWidths = 6, MaxSize = 70, Margin = 3 };

#define DEFINE(W)                                                                                  \
  int copy##W(Byte *A, Byte *B, size_t N) { return memcpy(A, B, N), 0; }                           \
  int move##W(Byte *A, Byte *B, size_t N) { return memmove(A, B, N), 0; }                          \
  int fill##W(Byte *A, Byte *B, size_t N) { return memset(A, B[-1], N), 0; }                       \
  int order##W(Byte *A, Byte *B, size_t N) { return memcmp(A, B, N); }                             \
  int differ##W(Byte *A, Byte *B, size_t N) { return memcmp(A, B, N) != 0; }
#define LIST(W) {copy##W, move##W, fill##W, order##W, differ##W},
#define EACH_WIDTH(DO) DO(1) DO(2) DO(4) DO(8) DO(16) DO(32)
EACH_WIDTH(DEFINE)
Operation *volatile Operations[NumWidths][NumKinds] = {EACH_WIDTH(LIST)};

static void train(void) {
  Byte A[MaxSize] = {0}, B[MaxSize] = {0};
  // Few enough for no exact size to get a version of its own.
  for (int Width = 0; Width < NumWidths; ++Width)
    for (int Kind = 0; Kind < NumKinds; ++Kind)
      for (int Run = 0; Run < 900; ++Run)
        Operations[Width][Kind](A, B + 1, (1 << Width) + Run % ((1 << Width) + 1));
}

/// A page between two that fault.
static Byte *fencedPage(size_t Page) {
  Byte *Three = mmap(0, 3 * Page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert(!mprotect(Three + Page, Page, PROT_READ | PROT_WRITE));
  return Three + Page;
}

static void scribble(volatile Byte *Start, size_t Size) {
  for (size_t I = 0; I < Size; ++I)
    Start[I] = I * 37 + 1;
}

static void checkAtFences(Operation *volatile *Of, Byte *A, Byte *B, size_t Size) {
  for (int Kind = Copy; Kind <= Move; ++Kind) {
    scribble(B, Size);
    Of[Fill](A, (Byte[]){0xa5} + 1, Size);
    for (size_t I = 0; I < Size; ++I)
      assert(A[I] == 0xa5);
    Of[Kind](A, B, Size);
    for (size_t I = 0; I < Size; ++I)
      assert(A[I] == (Byte)(I * 37 + 1));
  }
  assert(!Of[Order](A, B, Size) && !Of[Differ](A, B, Size));
  // Every later byte says the opposite of the first that differs.
  for (size_t First = Size; First--;) {
    A[First] = 0x80, B[First] = 0x7f;
    assert(Of[Order](A, B, Size) > 0 && Of[Order](B, A, Size) < 0 && Of[Differ](A, B, Size));
    A[First] = 0, B[First] = 0xff;
  }
}

static void checkOverlapping(Operation *Shift, size_t Size, int By) {
  Byte Area[MaxSize + 2 * Margin];
  scribble(Area, sizeof Area);
  Shift(Area + Margin + By, Area + Margin, Size);
  for (int I = 0; I < sizeof Area; ++I) {
    int Moved = I >= Margin + By && I < Margin + By + Size;
    assert(Area[I] == (Byte)((Moved ? I - By : I) * 37 + 1));
  }
}

int main(int Count, char **Arguments) {
  if (Count > 1)
    return train(), 0;
  size_t Page = getpagesize();
  Byte *A = fencedPage(Page), *B = fencedPage(Page);
  for (int Width = 0; Width < NumWidths; ++Width) {
    for (size_t Size = 0; Size <= MaxSize; ++Size) {
      checkAtFences(Operations[Width], A, B + Page - Size, Size);
      checkAtFences(Operations[Width], A + Page - Size, B, Size);
      for (int By = -Margin; By <= Margin; ++By)
        checkOverlapping(Operations[Width][Move], Size, By);
    }
  }
}
