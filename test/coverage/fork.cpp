// After a fork, more leaves a region than entered it.
// RUN: %{scratch}
// DEFINE: %{flags} = -fprofile-instr-generate=run.profraw -fcoverage-mapping -fcoverage-mcdc \
// DEFINE:   -std=c++20
// DEFINE: %{build-it} = xpgo-clang++ %{flags} %s %S/Inputs/fork_wrapper.cpp -o program
// DEFINE: %{check} = llvm-profdata merge run.profraw -o run.profdata && rm run.profraw && \
// DEFINE:   llvm-cov show program -instr-profile=run.profdata --show-branches=count --show-mcdc %s | \
// DEFINE:   sed 's,//.*,,' | FileCheck %s --implicit-check-not=18.4E
// RUN: %{build-it} && ./program && %{check}
// RUN: %{build-it} -O2 -flto=thin -fuse-ld=lld && ./program && %{check}
// RUN: %{build-it} -O2 %{s390x} && %{run-s390x} ./program && %{check}

#include <coroutine>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define REAP(Child)                                                                                \
  do {                                                                                             \
    if ((Child) == 0)                                                                              \
      _exit(0);                                                                                    \
    wait(nullptr);                                                                                 \
  } while (0)

namespace os {
int forkOrDie();
pid_t spawn();
int launch();
} // namespace os

void childExits() {
  // CHECK: Branch ([[@LINE+1]]:7): [True: 3, False: 3]
  if (fork() == 0)
    exit(0);
  wait(nullptr); // CHECK: {{^ *}}[[@LINE]]| 3|
}

static pid_t startChild() { return fork(); }

void bothGoOn() {
  pid_t Child = startChild();
  if (Child >= 0) {
    wait(nullptr); // CHECK: {{^ *}}[[@LINE]]| 2|
  } else {
    abort(); // CHECK: {{^ *}}[[@LINE]]| 0|
  }
  REAP(Child);
  wait(nullptr); // CHECK: {{^ *}}[[@LINE]]| 1|
}

void wrapperElsewhere() {
  // CHECK: Branch ([[@LINE+2]]:7): [True: 1, False: 1]
  // CHECK: MC/DC Coverage for Decision: 50.00%
  if (os::forkOrDie() == 0 && getpid())
    exit(0);
  wait(nullptr); // CHECK: {{^ *}}[[@LINE]]| 1|
}

void launches() {
  // CHECK: Branch ([[@LINE+1]]:7): [True: 1, False: 1]
  if (os::spawn() == 0)
    exit(0);
}

void waits() {
  // CHECK: Branch ([[@LINE+1]]:7): [True: 1, False: 1]
  if (os::launch() == 0)
    exit(0);
  while (wait(nullptr) > 0) {
  }
}

void switches() {
  switch (fork()) {
  case -1: // CHECK: Branch ([[@LINE]]:3): [True: 0, False: 2]
    abort();
  case 0: // CHECK: Branch ([[@LINE]]:3): [True: 1, False: 1]
    exit(0);
  case -999 ... - 2: // CHECK: Branch ([[@LINE]]:3): [True: 0, False: 2]
    abort();
  default: // CHECK: Branch ([[@LINE]]:3): [True: 1, False: 1]
    wait(nullptr);
  }
}

void switchesWithoutDefault() {
  switch (fork()) { // CHECK: Branch ([[@LINE]]:11): [True: 1, False: 1]
  case -1:
    abort();
  case 0:
    exit(0);
  }
  wait(nullptr);
}

void choosesCondition(bool Forks) {
  // CHECK: Branch ([[@LINE+1]]:7): [True: 1, False: 1]
  if (Forks ? fork() == 0 : getpid() == 0)
    exit(0);
  wait(nullptr); // CHECK: {{^ *}}[[@LINE]]| 1|
}

int selects() {
  pid_t Child = fork();
  // CHECK: Branch ([[@LINE+1]]:16): [True: 1, False: 1]
  int Status = Child ? 1 : 0;
  if (!Child)
    exit(Status);
  wait(nullptr);
  // CHECK: Branch ([[@LINE+1]]:10): [Folded, False: 1]
  return sizeof(char) > 1 ? 2 : 3;
}

// Without a fork, the end of this loop would run as often as the function.
void serves() {
  for (int Left = 4;; --Left) {
    if (Left && fork() > 0) {
      wait(nullptr);
      continue;
    }
    exit(0); // CHECK: {{^ *}}[[@LINE]]| 5|
  }
}

[[noreturn]] static void die() { abort(); }

void checksFirst(bool Broken) {
  if (Broken)
    die();
  pid_t Child = fork();
  if (Child >= 0)
    wait(nullptr);
  else
    die(); // CHECK: {{^ *}}[[@LINE]]| 0|
  REAP(Child);
}

void checksLast(bool Forks) {
  if (Forks) {
    if (fork() == 0)
      exit(0);
    if (wait(nullptr) < 0)
      die();
  }
  wait(nullptr); // CHECK: {{^ *}}[[@LINE]]| 1|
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

Task suspends() {
  for (int Round = 0; Round < 3; ++Round) {
    co_await std::suspend_always();
    if (fork() == 0)
      exit(0);
    if (wait(nullptr) < 0)
      co_return;
  }
  getpid(); // CHECK: {{^ *}}[[@LINE]]| 1|
}

int main() {
  childExits();
  childExits();
  childExits();
  bothGoOn();
  wrapperElsewhere();
  launches();
  waits();
  switches();
  switchesWithoutDefault();
  choosesCondition(true);
  selects();
  checksFirst(false);
  checksLast(true);
  for (Task Running = suspends(); !Running.done();)
    Running.resume();
  serves();
}
