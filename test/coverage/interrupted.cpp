// Code after a call that did not return shows how often it really ran.
// RUN: %{scratch}
// DEFINE: %{flags} = -std=c++20 -fprofile-instr-generate=run.profraw -fcoverage-mapping \
// DEFINE:   -fcoverage-mcdc -pthread
// DEFINE: %{check} = llvm-profdata merge run.profraw -o run.profdata && rm run.profraw && \
// DEFINE:   llvm-cov show program -instr-profile=run.profdata --show-branches=count --show-mcdc | \
// DEFINE:   sed 's,//.*,,' | FileCheck %s --implicit-check-not=18.4E
// RUN: xpgo-clang++ %{flags} %s -o program && ./program && %{check}
// RUN: xpgo-clang++ %{flags} -O2 -g -flto=thin -fuse-ld=lld %s -o program && ./program && %{check}
// RUN: xpgo-clang++ %{flags} -O2 %{s390x} %s -o program && %{run-s390x} ./program && %{check}

// The same from a precompiled header.
// RUN: xpgo-clang++ %{flags} -DHEADER -x c++-header %s -o all.pch
// RUN: echo 'int main() { run(); }' > main.cpp
// RUN: xpgo-clang++ %{flags} -DHEADER -include-pch all.pch main.cpp -o program && ./program && %{check}

#include <assert.h>
#include <coroutine>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

extern "C" void __llvm_profile_reset_counters();

inline volatile int Sink;

// Each of the functions below is called with 0 to 9.
constexpr int reject(int N) {
  if (N % 2)
    throw N;
  return N;
}

constexpr int relay(int N) {
  reject(N);
  return N; // CHECK: {{^ *}}[[@LINE]]| 5|
}

template <typename T> T generic(T N) {
  static_assert(relay(2) == 2);
  reject(N);
  return N; // CHECK: {{^ *}}[[@LINE]]| 10|
}
template long generic(long);

// CHECK: {{^ *}}[[@LINE+4]]| 10|
// CHECK: {{^ *}}[[@LINE+4]]| 5|
#define TWO_STEPS(N)                                                                               \
  do {                                                                                             \
    reject(N);                                                                                     \
    Sink = N;                                                                                      \
  } while (0)

inline void inMacro(int N) {
  TWO_STEPS(N);
  Sink = 0; // CHECK: {{^ *}}[[@LINE]]| 5|
}

// Only one instance makes a call, and only one use of the macro. The lines add up all.
struct Thrower {
  int N;
  operator int() const { return reject(N); }
};

template <typename T> void convert(T N) {
  Sink = N;
  Sink = 0; // CHECK: {{^ *}}[[@LINE]]| 15|
}

// CHECK: {{^ *}}[[@LINE+4]]| 15|
#define STORE(Value)                                                                               \
  do {                                                                                             \
    Sink = Value;                                                                                  \
    Sink = 0;                                                                                      \
  } while (0)

inline void inVariants(int N) {
  convert(N);
  STORE(N);
  try {
    convert(Thrower{N});
  } catch (int) {
    STORE(reject(0));
  }
}

inline auto Lambda = [](auto N) {
  reject(N);
  Sink = 0; // CHECK: {{^ *}}[[@LINE]]| 5|
};

inline void inOneStatement(int N) {
  Sink = reject(N) + // CHECK: {{^ *}}[[@LINE]]| 10|
         reject(0);  // CHECK: {{^ *}}[[@LINE]]| 5|
}

inline void inList(int N) {
  Thrower All[] = {
      Thrower{reject(N)}, // CHECK: {{^ *}}[[@LINE]]| 10|
      Thrower{0},         // CHECK: {{^ *}}[[@LINE]]| 5|
  };
  Sink = All[0];
}

inline void inSystemMacros(int N) {
  if (N > 2)
    return;
  assert(N < 3);   // CHECK: {{^ *}}[[@LINE]]| 3|
  assert(N < 4);   // CHECK: {{^ *}}[[@LINE]]| 3|
  reject(N);       // CHECK: {{^ *}}[[@LINE]]| 3|
  assert(N >= 0 && // CHECK: {{^ *}}[[@LINE]]| 2|
         N != 1);  // CHECK: {{^ *}}[[@LINE]]| 2|
}

inline void inCondition(int N) {
  // CHECK: Branch ([[@LINE+3]]:7): [True: 4, False: 1]
  // CHECK: Branch ([[@LINE+2]]:20): [True: 1, False: 3]
  // CHECK: MC/DC Coverage for Decision: 100.00%
  if (reject(N) && N == 2)
    Sink = 1;
  else
    Sink = 2; // CHECK: {{^ *}}[[@LINE]]| 4|
}

struct Members {
  explicit Members(int N)
      : First(reject(N)), // CHECK: {{^ *}}[[@LINE]]| 10|
        Second(N)         // CHECK: {{^ *}}[[@LINE]]| 5|
  {
    Sink = Second; // CHECK: {{^ *}}[[@LINE]]| 5|
  }
  int First, Second;
};

struct Guarded {
  explicit Guarded(int N) try : Member(N) { // CHECK: {{^ *}}[[@LINE]]| 10|
    Sink = 0;                               // CHECK: {{^ *}}[[@LINE]]| 5|
  } catch (int) {
    Sink = 1; // CHECK: {{^ *}}[[@LINE]]| 5|
  }
  struct Checked {
    explicit Checked(int N) { reject(N); }
  } Member;
};

inline void discards(int N) {
  if constexpr (sizeof(N) == 1) {
    Sink = 0; // CHECK: {{^ *}}[[@LINE]]| |
  } else {
    reject(N);
    Sink = 1; // CHECK: {{^ *}}[[@LINE]]| 5|
  }
}

struct Late {
  ~Late() noexcept(false) {
    reject(N);
    Sink = 0; // CHECK: {{^ *}}[[@LINE]]| 10|
  }
  int N;
};

inline void afterScope(int N) {
  {
    Late Guard{N};
  }
  Sink = 0; // CHECK: {{^ *}}[[@LINE]]| 5|
}

inline void afterBreak(int N) {
  for (;;) {
    Late Guard{N};
    break;
  }
  Sink = 0; // CHECK: {{^ *}}[[@LINE]]| 5|
}

inline void afterQuietTry(int) {
  try {
    Sink = 0;
  } catch (int) {
    Sink = 1; // CHECK: {{^ *}}[[@LINE]]| 0|
  }
  Sink = 2; // CHECK: {{^ *}}[[@LINE]]| 10|
}

struct Task : std::coroutine_handle<> {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

inline Task suspends() {
  Sink = 0; // CHECK: {{^ *}}[[@LINE]]| 6|
  co_await std::suspend_always();
  Sink = 1; // CHECK: {{^ *}}[[@LINE]]| 3|
}

inline void abandons(int N) {
  Task Started = suspends();
  for (int Step = 0; Step < N % 3; ++Step)
    Started.resume();
  Started.destroy();
}

inline void *cancelled(void *) {
  pause();
  return nullptr; // CHECK: {{^ *}}[[@LINE]]| 0|
}

inline void leave() { exit(0); }

inline void run() {
  __llvm_profile_reset_counters();
  if (Sink == 0)
    Sink = 1; // CHECK: {{^ *}}[[@LINE]]| 1|
  else
    Sink = 2; // CHECK: {{^ *}}[[@LINE]]| 0|

  void (*All[])(int) = {[](int N) { relay(N); },
                        [](int N) { generic(N); },
                        [](int N) { generic<long>(N); },
                        [](int N) { Members{N}; },
                        Lambda,
                        [](int N) { Guarded{N}; },
                        discards,
                        inMacro,
                        inList,
                        inSystemMacros,
                        inVariants,
                        inOneStatement,
                        inCondition,
                        afterScope,
                        afterBreak,
                        afterQuietTry,
                        abandons};
  for (auto Function : All)
    for (int N = 0; N < 10; ++N)
      try {
        Function(N);
      } catch (int) {
      }

  pthread_t Thread;
  pthread_create(&Thread, nullptr, cancelled, nullptr);
  pthread_cancel(Thread);
  pthread_join(Thread, nullptr);
  leave();  // CHECK: {{^ *}}[[@LINE]]| 1|
  Sink = 0; // CHECK: {{^ *}}[[@LINE]]| 0|
}

#ifndef HEADER
int main() { run(); }
#endif
