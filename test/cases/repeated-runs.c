// Runs of a position-independent program, each at new addresses, add up in one small profile.
// RUN: %{check-everywhere}
// FLAGS: -fPIE -pie
// REPEAT: 8
// ENTRY: dispatch 8000
// STORED: dispatch:often=7200 dispatch:seldom=800
// MAX-BYTES: 60000
#include "work.h"

int main(void) { work(1000); }
