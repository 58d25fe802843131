// Two more targets than a call site has slots.
#ifndef XPGO_TEST_CROWDED_SITE_H
#define XPGO_TEST_CROWDED_SITE_H

#include "case.h"

enum { NumSlots = 8, Evicted = 0, Late = NumSlots, Later };
#define LIST(Name) Name,
#define EACH_TARGET(Do) Do(evicted) Do(b) Do(c) Do(d) Do(e) Do(f) Do(g) Do(h) Do(late) Do(later)
EACH_TARGET(LEAF)
static void (*volatile Targets[])(void) = {EACH_TARGET(LIST)};

#define SITE(Name)                                                                                 \
  KEEP void Name(int Index) { Targets[Index](); }

#endif
