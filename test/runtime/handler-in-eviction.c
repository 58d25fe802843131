// A signal handler comes at each instruction of a call that evicts a target.
// RUN: %{scratch}
// DEFINE: %{try} = rm -rf profiles && ./a.out $scene > facts && %{stored} profiles $(cat facts)
// RUN: %{instrument} %s -O2 -mno-red-zone -DMAY_MISS=0
// RUN: for scene in reset revert save call jump; do %{try} || exit 1; done
// RUN: %{instrument} %s -O2 -mno-red-zone -DMAY_MISS=64 %{atomic}
// RUN: for scene in call jump; do %{try} || exit 1; done
#define _GNU_SOURCE
#include "Inputs/crowded_site.h"
#include "Inputs/interface.h"
#include "Inputs/single_step.h"
#include <pthread.h>
#include <setjmp.h>
#include <string.h>
#include <ucontext.h>

enum { Many = 5000, NumHidden = Many * (2 * NumSlots - 1), MaxSteps = 1000 };

SITE(site)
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
  if (is("revert"))
    return __llvm_profile_reset_counters();
  if (is("save"))
    __llvm_profile_write_file();
  pthread_t Other;
  pthread_create(&Other, 0, reset, 0);
  pthread_join(Other, 0);
  otherSite();
}

/// A reset will put many calls back in the lightest slot, under the name that it has now.
static void hideSavedCalls(void) {
  REPEAT(NumHidden) { site(Round < Many ? Evicted : 1 + Round % (NumSlots - 1)); }
  __llvm_profile_write_file();
  REPEAT(2) { site(Later); }
  site(Evicted);
}

/// In a file of its own. Returns false if the call ended before that step.
static int interruptAt(int Step) {
  reset(0);
  char Name[32];
  sprintf(Name, "profiles/%d", Step);
  __llvm_profile_set_filename(Name);
  if (is("revert"))
    hideSavedCalls();
  REPEAT(is("reset") ? Many * NumSlots : NumSlots) { site(Round % NumSlots); }
  REPEAT(NumSlots) { site(NumSlots - 1 - Round); } // The last is in the cache.
  StepsLeft = Step;
  if (!sigsetjmp(Out, 1)) {
    STEP_THROUGH(site(Late));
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
  // The heavy target of the first scene takes the same few steps thousands of times.
  while (Steps < MaxSteps && interruptAt(Steps + 1))
    ++Steps;
  reset(0);
  assert(Steps > 50 && (Steps < MaxSteps || is("reset")));
  int Calls = Steps * (2 * NumSlots + 1);
  int Saved = (Steps + 1) * NumHidden;
  if (is("reset")) // The evicted calls do not come back.
    printf("site:=0..%d", Steps);
  if (is("revert")) // They are not renamed.
    printf("site:=%d..%d site:late=0..%d", Saved, Saved + Steps, Steps);
  if (is("save"))
    printf("site:=%d", Calls);
  if (is("call"))
    printf("site:=%d", Calls + Steps);
  if (is("jump"))
    printf("site:evicted=%1$d..%2$d site:later=%1$d..%2$d", Steps * (Many - MAY_MISS),
           Steps * (Many + 2));
}
