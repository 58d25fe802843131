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
  uint32_t IsLoaded;    ///< From the site.
  uint32_t NumEvicting; ///< Or wishing to, in a site that threads share.
};

/// Null if \p Id has no slot.
inline format::Pair *findTarget(format::CallSite &Site, uint32_t Id) {
  for (format::Pair &Target : Site.Targets)
    if (Target.Value == Id)
      return &Target;
  return nullptr;
}

// An Id of 0 is a function that the profile cannot name.

/// Where calls to \p Id are counted, or null if it needs a slot.
format::Pair *findCounter(format::CallSite &Site, uint32_t Id);

// These give a target a slot, in many steps that leave the total as it was.
format::Pair &admitToOwn(format::CallSite &Site, Inherited &Extra, uint32_t Id,
                         format::CallCache &Cache);
format::Pair &admitToShared(format::CallSite &Site, Inherited &Extra,
                            uint32_t Id);

/// No signal handler or thread can undo it.
void addAtomically(uint64_t &Count, uint64_t Step);

/// So that the next call to \p Address is counted inline.
void cacheCounter(format::CallCache &Cache, uintptr_t Address,
                  format::CallSite &Site, format::Pair &Counted, uint32_t Id);
/// A target that has a slot was not in the cache.
void noteCollision(format::CallCache &Cache);

void addTarget(format::CallSite &Site, uint32_t Id, uint64_t Calls);

} // namespace xpgo::runtime

#endif
