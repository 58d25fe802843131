// With more targets than slots, a site's total stays true, and a heavy target is found, across
// threads and runs.
// RUN: %{check} --flags= --flags=%{atomic}
// REPEAT: 3
// STORED: dispatch:=2400000 dispatch:often=900000..1200012
#include "in_threads.h"
#include "work.h"

// clang-format off
#define ALL(X) X(a) X(b) X(c) X(d) X(e) X(f) X(g) X(h) X(i) X(j) X(k) X(l) X(m) X(n) X(o) X(p)
// clang-format on
#define LISTED(Name) Name,

ALL(LEAF)
void (*Light[])(void) = {ALL(LISTED)};

static void task(void) {
  REPEAT(100000) {
    dispatch(Light[Round % 16]);
    dispatch(often);
  }
}

int main(void) { inThreads(4, task); }
