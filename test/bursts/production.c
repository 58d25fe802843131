// Threads, short-lived children and a kill lose no samples, and the environment
// sets the rate.
//
// RUN: %{scratch} && xpgo-clang -O2 -fprofile-generate=exact %s -o train && not --crash ./train
// RUN: xpgo-clang %{sampled} -fprofile-use=exact %s -o server
// DEFINE: %{facts} = in_thread=8000000 early=2000000 late=2000000
// RUN: not --crash ./server && echo %{facts} | %{near} samples
//
// The scaled counts add to exact ones.
// RUN: xpgo merge samples exact -o both.profdata && echo in_thread=16000000 | %{near} both.profdata
//
// RUN: rm -r samples && XPGO_SAMPLE_PERIOD=1 not --crash ./server
// RUN: %{python} %{inputs}/stored_profile.py samples %{facts}
//
// RUN: rm -r samples && XPGO_SAMPLE_PERIOD=0 ./server ends 2>&1 | count 0
// RUN: not ls samples
//
// RUN: XPGO_SAMPLE_PERIOD=1% ./server ends 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: xpgo: warning: ignoring XPGO_SAMPLE_PERIOD=1%; give a number
// RUN: echo in_thread=8000000 | %{near} samples
//
// RUN: LLVM_PROFILE_FILE=/proc/none/%%m ./server ends 2>&1 | FileCheck %s --check-prefix=NOWHERE
// NOWHERE: xpgo: warning: cannot write the profile
//
// Stock Clang's switch is the same mode.
// RUN: xpgo-clang -O2 -mllvm -sampled-instrumentation -fprofile-generate=samples -fprofile-use=exact %s -o same
// RUN: cmp server same
//
// Without -fprofile-generate, the option adds nothing.
// RUN: xpgo-clang -O2 -fplugin-arg-xpgo-counters=sampled -fprofile-use=exact %s -o quiet
// RUN: llvm-nm quiet | not grep __xpgo_runtime
//
// RUN: not xpgo-clang -fplugin-arg-xpgo-counters=sampled -fprofile-instr-generate -fcoverage-mapping -c %s 2>&1 | FileCheck %s --check-prefix=COVERAGE
// COVERAGE: counters=sampled would show lines that ran as not covered
// RUN: not xpgo-clang -O2 -fplugin-arg-xpgo-counters=sampled -fprofile-use=exact -fcs-profile-generate -c %s 2>&1 | FileCheck %s --check-prefix=SECOND
// SECOND: -fcs-profile-generate cannot be sampled

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

_Thread_local volatile int Sink;

__attribute__((noinline)) void in_thread(void) { ++Sink; }
__attribute__((noinline)) void early(void) { ++Sink; }
__attribute__((noinline)) void late(void) { ++Sink; }

static void repeat(void (*volatile Step)(void), int Times) {
  while (Times--)
    Step();
}

static void *work(void *Unused) {
  repeat(in_thread, 2000000);
  return Unused;
}

int main(int Argc, char **Argv) {
  pthread_t Threads[4];
  for (int Index = 0; Index < 4; ++Index)
    pthread_create(&Threads[Index], 0, work, 0);
  for (int Index = 0; Index < 4; ++Index)
    pthread_join(Threads[Index], 0);
  for (int Child = 0; Child < 100; ++Child) {
    if (!fork()) {
      repeat(early, 20000);
      repeat(late, 20000);
      _exit(0);
    }
    wait(0);
  }
  if (Argc == 1)
    raise(SIGKILL);
}
