//===- ThreadDistances.cpp - Linked for code that is not -fPIC ------------===//
//
// In a file of its own, so that libraries get no thread-local storage.
//
//===----------------------------------------------------------------------===//

#include "../Format.h"

extern "C" {
thread_local xpgo::format::Distances __xpgo_thread_distances;
}
