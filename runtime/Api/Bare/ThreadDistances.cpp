//===- ThreadDistances.cpp - Linked for code that is not -fPIC ------------===//
//
// In a file of its own, so that libraries and firmware get no thread-local
// storage.
//
//===----------------------------------------------------------------------===//

#include "../../Format.h"

extern "C" {
// Not thread_local, whose wrapper GNU ld cannot link into an i686 program.
__thread xpgo::format::Distances __xpgo_thread_shard;
}
