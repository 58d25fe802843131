//===- CallSites.h - Keep an indirect call's heaviest targets -------------===//
//
// This is the Space-Saving algorithm. While targets fit, each has a slot and an
// exact count. After that a new target takes the lightest slot, and the calls
// counted there move to the slot's Evicted pair. They still add to the site's
// total and to the slot's weight, so a target that turns hot late keeps its
// place, and no target is ever credited with another's calls. A count is short
// by at most a sixteenth of the total.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_CALLSITES_H
#define XPGO_RUNTIME_CALLSITES_H

#include "Format.h"

namespace xpgo::runtime {

/// Null if \p Id has none.
inline format::CallSite::Slot *findSlot(format::CallSite &Site, uint32_t Id) {
  for (format::CallSite::Slot &Slot : Site.Slots)
    if (Slot.Target.Value == Id)
      return &Slot;
  return nullptr;
}

/// Gives \p Id, which has none, a slot of a site that the caller alone writes.
format::CallSite::Slot &claimSlot(format::CallSite &Site, uint32_t Id);

/// Counts one call in a site that threads share. \p Id may be 0.
void countSharedCall(format::CallSite &Site, uint32_t Id);

} // namespace xpgo::runtime

#endif
