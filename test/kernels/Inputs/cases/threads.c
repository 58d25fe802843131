#include "scene.h"

// COUNTS: profiles rounds=2000000
CASE(atOnce) { inThreads(4, work500000); }

// ENV: XPGO_DISK_BUDGET_MB=0
// COUNTS: profiles rounds=2000000
CASE(atOncePastBudget) { inThreads(4, work500000); }

// The disk follows the four threads that live at once, not the 200.
// COUNTS: profiles rounds=200000
CASE(shortLived) {
  inThreads(4, work1000);
  long Bytes = bytesIn("profiles");
  REPEAT(49) { inThreads(4, work1000); }
  assert(bytesIn("profiles") <= 2 * Bytes);
}

// COUNTS: profiles rounds=4100
CASE(waitingAtExit) {
  work(100);
  startCrew();
  inCrew(work1000);
}
