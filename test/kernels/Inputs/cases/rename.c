#include "scene.h"

static void takeNewName(void) { __llvm_profile_set_filename("profiles/new.profraw"); }

// COUNTS: profiles/new.profraw rounds=1100
// COUNTS: profiles rounds=1100
CASE(alone) {
  work(1000);
  takeNewName();
  work(100);
}

// STATUS: -9
// COUNTS: profiles/new.profraw rounds=1100
// COUNTS: profiles rounds=1100
CASE(aloneKilled) {
  alone();
  killSelf();
}

static void renameUnderCrew(void) {
  work(100);
  startCrew();
  inCrew(work10000);
  takeNewName();
  inCrew(work1000);
  work(20);
}

// COUNTS: profiles/new.profraw rounds=44120
// COUNTS: profiles rounds=44120
CASE(liveThreads) {
  renameUnderCrew();
  endCrew();
}

// COUNTS: profiles/new.profraw rounds=44120
// COUNTS: profiles rounds=44120
CASE(liveThreadsAtExit) { renameUnderCrew(); }

// What the threads counted after the call stays in the old file.
// ENV: LLVM_PROFILE_FILE=profiles/old.profraw
// STATUS: -9
// MERGED: profiles/new.profraw rounds=40120
// MERGED: profiles/old.profraw rounds=4000
// MERGED: profiles rounds=44120
CASE(liveThreadsKilled) {
  renameUnderCrew();
  killSelf();
}
