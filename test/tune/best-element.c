// A search for the best element keeps it in a register, in a training build and where it is hot.
// Each search is checked against the same one on a volatile array.
//
// DEFINE: %{flags} = -Rpass=xpgo-tune -Xclang -llvm-verify-each
// DEFINE: %{check} = FileCheck %s --implicit-check-not='remark: kept'
// RUN: %{scratch}
// RUN: xpgo-clang -O2 -fprofile-generate=raw %s -o train %{flags} 2>&1 | %{check}
// RUN: ./train > true-counts
// RUN: %{tuned} %s -o tuned %{flags} 2>&1 | %{check}
// RUN: ./tuned
// RUN: xpgo-clang %{s390x} -O2 -fprofile-use=raw %s -o cross %{flags} 2>&1 | %{check}
// RUN: %{run-s390x} ./cross
//
// RUN: llvm-profdata show --function=largest --counts raw/* | cat true-counts - \
// RUN:   | FileCheck %s --check-prefix=COUNTS
// COUNTS: New bests: [[#BESTS:]]
// COUNTS: Block counts: [{{.*}}, [[#BESTS]]]

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

enum { Size = 40 };
struct Move {
  short Code;
  float Score;
};

APART int largest(const int *Values, int First, int End) {
  int Best = First;
  for (int Index = First + 1; Index < End; ++Index)
    // CHECK-DAG: best-element.c:[[@LINE+1]]:{{.*}} kept the best element
    if (Values[Index] > Values[Best])
      Best = Index;
  return Best;
}

// A NaN makes the comparison fail, and so always becomes the best.
APART size_t lowestScore(const struct Move *Moves, size_t End) {
  size_t Best = 0;
  for (size_t Index = 1; Index < End; ++Index)
    // CHECK-DAG: best-element.c:[[@LINE+1]]:{{.*}} kept the best element
    Best = Moves[Best].Score < Moves[Index].Score ? Best : Index;
  return Best;
}

// Both the pointer and its field are kept.
APART int lowestByPointer(const struct Move *const *Moves, int End) {
  int Best = 0;
  for (int Index = 1; Index < End; ++Index)
    // CHECK-DAG: best-element.c:[[@LINE+2]]:{{.*}} kept the best element
    // CHECK-DAG: best-element.c:[[@LINE+1]]:{{.*}} kept the best element
    Best = Moves[Best]->Score < Moves[Index]->Score ? Best : Index;
  return Best;
}

static int isKnown(int Kind) {
  static const int Known[] = {1, 100, 5000};
  int IsAny = 0;
  for (int Each = 0; Each < 3; ++Each)
    IsAny |= Known[Each] == Kind;
  return IsAny;
}

// Its loop ends in a switch, which leads back by three edges.
APART long largestWhileKnown(const int *Values, const int *Kinds) {
  long Best = 0, Index = 0;
  do {
    ++Index;
    // CHECK-DAG: best-element.c:[[@LINE+1]]:{{.*}} kept the best element
    if (Values[Index] > Values[Best])
      Best = Index;
  } while (isKnown(Kinds[Index]));
  return Best;
}

// The next best is not the element that was loaded.
APART int afterLargest(const int *Values, int End) {
  int Best = 0;
  for (int Index = 1; Index + 1 < End; ++Index)
    if (Values[Index] > Values[Best])
      Best = Index + 1;
  return Best;
}

// The loop may change the best element.
APART int largestWhileClearing(const int *Values, int *Cleared, int End) {
  int Best = 0;
  for (int Index = 1; Index < End; ++Index) {
    if (Values[Index] > Values[Best])
      Best = Index;
    Cleared[Index] = 0;
  }
  return Best;
}

int main(void) {
  long NewBests = 0;
  for (int Run = 0; Run < 20000; ++Run) {
    int Values[Size];
    struct Move Moves[Size];
    const struct Move *Pointers[Size];
    for (int Index = 0; Index < Size; ++Index) {
      Values[Index] = rand() % 50 - 25;
      Moves[Index].Score = Values[Index] ? (float)Values[Index] : NAN;
      Pointers[Index] = &Moves[Index];
    }
    const volatile int *Plain = Values;
    const volatile struct Move *PlainMoves = Moves;
    int End = 1 + rand() % Size, First = rand() % End;
    int Largest = First, Lowest = 0, After = 0, LastPositive = 0;
    for (int Index = 1; Index < End; ++Index) {
      if (Index > First && Plain[Index] > Plain[Largest]) {
        Largest = Index;
        ++NewBests;
      }
      Lowest = PlainMoves[Lowest].Score < PlainMoves[Index].Score ? Lowest : Index;
      After = Index + 1 < End && Plain[Index] > Plain[After] ? Index + 1 : After;
      LastPositive = Plain[Index] > (LastPositive ? 0 : Plain[0]) ? Index : LastPositive;
    }
    assert(largest(Values + Size, First - Size, End - Size) == Largest - Size);
    assert(lowestScore(Moves, End) == (size_t)Lowest);
    assert(lowestByPointer(Pointers, End) == Lowest);
    int Kinds[Size] = {0};
    for (int Index = 1; Index + 1 < End; ++Index)
      Kinds[Index] = Index % 2 ? 100 : 5000;
    assert(End - First < 2 || First + largestWhileKnown(Values + First, Kinds + First) == Largest);
    assert(afterLargest(Values, End) == After);
    assert(largestWhileClearing(Values, Values, End) == LastPositive);
  }
  printf("New bests: %ld\n", NewBests);
}
