//===- CallSites.h - Keep an indirect call's heaviest targets -------------===//
//
// This is the Space-Saving algorithm. While targets fit, each has a slot and an
// exact count. After that a new target takes the lightest slot and inherits its
// weight, so one that turns hot late keeps its place. The calls counted there
// move to the site's Others: the total stays true, and no target is credited
// with another's calls.
//
// A move is two stores, and anything may come between them. So it adds before
// it subtracts, and moves no more than the calls that are being counted, which
// the extra then stands for. A heavy slot takes many such steps, but each call
// moves only once. Those that come meanwhile count among the Others.
//
// A count is short by at most 1/8 + 1/MaxEvictionSteps of the total.
//
// Weights must outlast a run, or targets that come late would evict each other
// for ever. They are kept, rounded, as the values of the Others.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_CALLSITES_H
#define XPGO_RUNTIME_CALLSITES_H

#include "Format.h"
#include "Words.h"

namespace xpgo::runtime {

/// For one call. They take some tens of microseconds.
constexpr uint32_t MaxEvictionSteps = 4096;

/// What each slot weighs beyond its count.
struct Inherited {
  enum : uint8_t { Unloaded, Loading, Loaded };
  uint64_t Weights[format::CallSite::NumTargets];
  uint32_t State;
  uint32_t NumEvicting; ///< Or wishing to, in a site that threads share.
};

inline uint64_t totalOf(const format::CallSite &Site) {
  uint64_t Total = Site.Others[0].Count + Site.Others[1].Count;
  for (const format::Pair &Target : Site.Targets)
    Total += Target.Count;
  return Total;
}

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

// These count a call to a target that needs a slot.

/// Returns the slot, or null if it has none yet.
format::Pair *admitToOwn(format::CallSite &Site, Inherited &Extra, uint32_t Id,
                         format::CallCache &Cache);
void admitToShared(format::CallSite &Site, Inherited &Extra, uint32_t Id);

/// While a shard is copied, calls that moved would be seen in both places.
void pauseEvictions(bool IsToPause);
bool areEvictionsPaused();

/// Nothing else may be writing to \p Site.
void addTarget(format::CallSite &Site, uint32_t Id, uint64_t Calls);

} // namespace xpgo::runtime

#endif
