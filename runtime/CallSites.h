//===- CallSites.h - Keep an indirect call's heaviest targets -------------===//
//
// This is the Space-Saving algorithm. While targets fit, each has a slot and an
// exact count. After that a new target takes the lightest slot and inherits its
// weight, so one that turns hot late keeps its place. The calls counted there
// move to the site's Others: the total stays true, and no target is credited
// with another's calls. A count is short by at most an eighth of the total.
//
// Weights must outlast a run, or targets that come late would evict each other
// for ever. They are kept, rounded, as the values of the Others.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_CALLSITES_H
#define XPGO_RUNTIME_CALLSITES_H

#include "Format.h"

namespace xpgo::runtime {

/// What each slot weighs beyond its count.
struct Inherited {
  uint64_t Weights[format::CallSite::NumTargets];
  uint32_t IsLoaded;   ///< From the site.
  uint32_t IsEvicting; ///< In a site that threads share.
};

/// Null if \p Id has no slot.
inline format::Pair *findTarget(format::CallSite &Site, uint32_t Id) {
  for (format::Pair &Target : Site.Targets)
    if (Target.Value == Id)
      return &Target;
  return nullptr;
}

// An Id of 0 is a function that the profile cannot name.

/// Counts one call in the thread's own site, and caches where.
void countOwnCall(format::CallSite &Site, Inherited &Extra, uint32_t Id,
                  format::CallCache &Cache, uintptr_t Address);
void countSharedCall(format::CallSite &Site, Inherited &Extra, uint32_t Id);

void addTarget(format::CallSite &Site, uint32_t Id, uint64_t Calls);

} // namespace xpgo::runtime

#endif
