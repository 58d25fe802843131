//===- ThreadSlots.cpp - Linked for -fPIC code, and with a host -----------===//

#include "../../Format.h"

extern "C" {
xpgo::format::ThreadSlot __xpgo_thread_slots[xpgo::format::FirstThreadSlot + 1];
}
