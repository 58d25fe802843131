// Coroutines that began on one thread resume on several at once, and count on each. Some are never
// resumed, and one is destroyed where it stands.
// RUN: %{check} --flags=-O2 --flags=-O0 --flags=-fPIC
// FLAGS: -std=c++20
// STORED: rare=2000000 common=6000000
// RUN: for flags in '%{i386}' '%{arm}' '%{mips}' '%{ppc}'; do \
// RUN:   xpgo-clang++ $flags -std=c++20 -I%{inputs} -fprofile-generate -c %s -o %t/one.o || exit 1; done
// RUN: cd %t/host-1 && xpgo-clang++ -std=c++20 -I%{inputs} -fprofile-use=profiles %s -S -emit-llvm \
// RUN:   -o - | FileCheck %s
// CHECK-DAG: !{!"function_entry_count", i64 7}
// CHECK-DAG: !{!"branch_weights", i32 2000000, i32 6000000}
// CHECK-DAG: !{!"branch_weights", i32 8000000, i32 4}
#include "in_threads.h"
#include "work.h"
#include <coroutine>

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> Handle;
};

[[gnu::noinline]] Task travel(int Count) {
  co_await std::suspend_always();
  REPEAT(Count) {
    if (Round % 4 == 0)
      rare();
    else
      common();
  }
}

static Task Tasks[7];
static int NumTaken;

int main() {
  for (Task &Each : Tasks)
    Each = travel(2000000);
  inThreads(4, [] { Tasks[__atomic_fetch_add(&NumTaken, 1, __ATOMIC_RELAXED)].Handle.resume(); });
  Tasks[4].Handle.destroy();
}
