// Threads share the counters of a template, which live in a COMDAT.
// RUN: %{check-everywhere}
// ENTRY: oneIn 4000000
// BRANCH: oneIn 800000 3200000
#include "in_threads.h"
#include "work.h"

template <int N> [[gnu::noinline]] void oneIn(int Number) {
  if (Number % N == 0)
    rare();
  else
    common();
}

int main() {
  inThreads(4, [] {
    REPEAT(1000000) { oneIn<5>(Round); }
  });
}
