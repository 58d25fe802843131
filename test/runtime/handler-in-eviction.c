// At each instruction of a call that evicts a target, a handler has another thread reset, and makes an
// indirect call of its own. The evicted calls must not come back. If the handler saves first, no call
// is lost, and at most two instructions count the evicted one twice.
// RUN: %{scratch}
// RUN: %{instrument} %s -O2 -mno-red-zone
// RUN: ./a.out > facts && %{stored} profiles $(cat facts) && rm -r profiles
// RUN: ./a.out save > facts && %{stored} profiles $(cat facts)
#define _GNU_SOURCE
#include "Inputs/interface.h"
#include "case.h"
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>

enum { NumKept = 8, TrapFlag = 256 };
#define DEFINE(Name) LEAF(Name)
#define LIST(Name) Name,
#define EACH_TARGET(Do) Do(a) Do(b) Do(c) Do(d) Do(e) Do(f) Do(g) Do(h) Do(late)
EACH_TARGET(DEFINE)
static void (*volatile Targets[])(void) = {EACH_TARGET(LIST)};

KEEP void site(int Index) { Targets[Index](); }
KEEP void otherSite(void) { Targets[0](); }

static void *reset(void *Unused) {
  __llvm_profile_reset_counters();
  return 0;
}

static volatile int StepsLeft, Saves;

__attribute__((no_profile_instrument_function)) static void trap(int Signal, siginfo_t *About,
                                                                 void *Context) {
  if (--StepsLeft)
    return;
  ((ucontext_t *)Context)->uc_mcontext.gregs[REG_EFL] &= ~TrapFlag;
  if (Saves)
    __llvm_profile_write_file();
  pthread_t Other;
  pthread_create(&Other, 0, reset, 0);
  pthread_join(Other, 0);
  otherSite();
}

int main(int Argc, char **Argv) {
  Saves = Argc > 1;
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = trap, .sa_flags = SA_SIGINFO}, 0);
  int Steps = 0;
  while (StepsLeft <= 0) {
    reset(0);
    char Name[32];
    sprintf(Name, "profiles/%d", Steps);
    __llvm_profile_set_filename(Name);
    REPEAT(Saves ? NumKept : 1000 * NumKept) { site(Round % NumKept); }
    StepsLeft = ++Steps;
    __asm__ volatile("pushf; orl %0, (%%rsp); popf" ::"i"(TrapFlag) : "memory");
    site(NumKept);
    __asm__ volatile("pushf; andl %0, (%%rsp); popf" ::"i"(~TrapFlag) : "memory");
    if (StepsLeft <= 0)
      __llvm_profile_write_file();
  }
  reset(0);
  assert(Steps > 50);
  int Saved = (Steps - 1) * (NumKept + 1);
  printf("site:=%d..%d", Saves ? Saved : 0, Saves ? Saved + 2 : Steps);
}
