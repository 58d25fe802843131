// A signal handler comes at each instruction of a call that evicts a target.
// RUN: %{scratch}
// DEFINE: %{try} = rm -rf profiles && ./a.out $scene > facts && %{stored} profiles $(cat facts)
// RUN: %{instrument} %s -O2 -mno-red-zone -DMAY_MISS=0
// RUN: for scene in reset save call jump; do %{try} || exit 1; done
// RUN: %{instrument} %s -O2 -mno-red-zone -DMAY_MISS=64 %{atomic}
// RUN: for scene in call jump; do %{try} || exit 1; done
#define _GNU_SOURCE
#include "Inputs/interface.h"
#include "case.h"
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <ucontext.h>

#define UNCOUNTED __attribute__((no_profile_instrument_function))
enum { NumKept = 8, Evicted = 0, Late = NumKept, Later, Many = 5000, TrapFlag = 256 };
#define LIST(Name) Name,
#define EACH_TARGET(Do) Do(evicted) Do(b) Do(c) Do(d) Do(e) Do(f) Do(g) Do(h) Do(late) Do(later)
EACH_TARGET(LEAF)
static void (*volatile Targets[])(void) = {EACH_TARGET(LIST)};

KEEP void site(int Index) { Targets[Index](); }
KEEP void otherSite(void) { Targets[0](); }

static const char *Scene;
static volatile int StepsLeft;
static sigjmp_buf Out;

UNCOUNTED static int is(const char *Name) { return !strcmp(Scene, Name); }

static void *reset(void *Unused) {
  __llvm_profile_reset_counters();
  return 0;
}

UNCOUNTED static void trap(int Signal, siginfo_t *About, void *Context) {
  if (--StepsLeft)
    return;
  ((ucontext_t *)Context)->uc_mcontext.gregs[REG_EFL] &= ~TrapFlag;
  if (is("jump"))
    siglongjmp(Out, 1);
  if (is("call"))
    return site(Later);
  if (is("save"))
    __llvm_profile_write_file();
  pthread_t Other;
  pthread_create(&Other, 0, reset, 0);
  pthread_join(Other, 0);
  otherSite();
}

/// In a file of its own. Returns false if the call ended before that step.
static int interruptAt(int Step) {
  reset(0);
  char Name[32];
  sprintf(Name, "profiles/%d", Step);
  __llvm_profile_set_filename(Name);
  REPEAT(is("reset") ? Many * NumKept : NumKept) { site(Round % NumKept); }
  REPEAT(NumKept) { site(NumKept - 1 - Round); } // The last is in the cache.
  StepsLeft = Step;
  if (!sigsetjmp(Out, 1)) {
    __asm__ volatile("pushf; orl %0, (%%rsp); popf" ::"i"(TrapFlag) : "memory");
    site(Late);
    __asm__ volatile("pushf; andl %0, (%%rsp); popf" ::"i"(~TrapFlag) : "memory");
  } else {
    REPEAT(2 * Many) { site(Round < Many ? Evicted : Later); }
  }
  if (StepsLeft > 0)
    return 0;
  __llvm_profile_write_file();
  return 1;
}

int main(int Argc, char **Argv) {
  Scene = Argv[1];
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = trap, .sa_flags = SA_SIGINFO}, 0);
  int Steps = 0;
  while (interruptAt(Steps + 1))
    ++Steps;
  reset(0);
  assert(Steps > 50);
  int Calls = Steps * (2 * NumKept + 1);
  if (is("reset")) // The evicted calls do not come back.
    printf("site:=0..%d", Steps);
  if (is("save")) // Between the two stores, the evicted target's two calls count twice.
    printf("site:=%d..%d", Calls, Calls + 2 * 2);
  if (is("call"))
    printf("site:=%d", Calls + Steps);
  if (is("jump"))
    printf("site:evicted=%1$d..%2$d site:later=%1$d..%2$d", Steps * (Many - MAY_MISS),
           Steps * (Many + 2));
}
