#include "scene.h"

// COUNTS: profiles rounds=1120
CASE(plain) {
  work(100);
  reap(inChild(work1000), 0);
  work(20);
}

static void race(void) {
  moveToProcessor(getpid());
  await("go");
  work(500000);
}

static void raceThreeChildren(void) {
  work(100);
  pid_t Children[3];
  REPEAT(3) { Children[Round] = inChild(race); }
  announce("go");
  race();
  REPEAT(3) { reap(Children[Round], 0); }
}

// COUNTS: profiles rounds=2000100
CASE(childrenAtOnce) { raceThreeChildren(); }

// ENV: XPGO_DISK_BUDGET_MB=0
// COUNTS: profiles rounds=2000100
CASE(childrenPastBudget) { raceThreeChildren(); }

static void workAndExec(void) {
  work(1000);
  execl(Program, Program, "work10000", (char *)0);
  abort();
}

// COUNTS: profiles rounds=11120
CASE(thenExec) {
  work(100);
  reap(inChild(workAndExec), 0);
  work(20);
}

static void workAndFork(void) {
  work(100);
  reap(inChild(work10000), 0);
  work(20);
}

// Each thread's shard has another address and offset, which its child's must fit.
// COUNTS: profiles rounds=40480
CASE(fromThreads) { inThreads(4, workAndFork); }

// ENV: LLVM_PROFILE_FILE=profiles/%p.profraw
// COUNTS: profiles/{parent}.profraw rounds=120
// COUNTS: profiles/{child}.profraw rounds=1000
CASE(ownFileAtExit) {
  work(100);
  pid_t Child = inChild(work1000);
  reap(Child, 0);
  work(20);
  tell("parent", getpid());
  tell("child", Child);
}
