//===- ThreadCountdowns.cpp - Linked for sampled code that is not -fPIC ---===//

#include "../Format.h"
#include "../Process/Fork.h"

using namespace xpgo::format;

extern "C" {
__thread Countdown __xpgo_thread_countdowns[NumThreadCountdowns];
}

/// Otherwise a server's children would all sample the same part of a request.
[[gnu::constructor(1)]] static void restartInChildren() {
  xpgo::runtime::runInChildren([] {
    for (Countdown &Each : __xpgo_thread_countdowns)
      Each = {};
  });
}
