//===- SharedDistances.cpp - Linked for atomic and relaxed counters -------===//

#include "../Format.h"

extern "C" {
xpgo::format::Distances __xpgo_shared_distances;
}

/// Brings the rest in.
extern "C" void __xpgo_attach_thread();
[[gnu::used]] static void (*const Core)() = __xpgo_attach_thread;
