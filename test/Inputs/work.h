// A branch and an indirect call, whose counts follow from the argument of work().
#ifndef XPGO_TEST_WORK_H
#define XPGO_TEST_WORK_H

#include "case.h"

LEAF(rare)
LEAF(common)

KEEP void pick(int Number) {
  if (Number % 4 == 0)
    rare();
  else
    common();
}

LEAF(seldom)
LEAF(often)

KEEP void dispatch(void (*Target)(void)) { Target(); }

/// Calls pick and dispatch Count times. A quarter of them go to rare, and a tenth to seldom.
KEEP void work(int Count) {
  REPEAT(Count) {
    pick(Round);
    dispatch(Round % 10 ? often : seldom);
  }
}

#endif
