//===- CallSites.h - Keep an indirect call's heaviest targets -------------===//
//
// This is the Space-Saving algorithm. While targets fit, each has a slot and an
// exact count. After that a new target takes the lightest slot and inherits its
// weight, so one that turns hot late keeps its place. The calls counted there
// move to the site's Others: the total stays true, and no target is credited
// with another's calls. A count is short by at most 1/8 of the total.
//
// Weights must outlast a run, or targets that come late would evict each other
// for ever. They are kept, rounded, as the values of the Others.
//
// An id of 0 is a function that the profile cannot name.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_COUNTS_CALLSITES_H
#define XPGO_RUNTIME_COUNTS_CALLSITES_H

#include "../Format.h"

namespace xpgo::runtime {

/// Counts in a site of the thread's own, and lets instrumented code count the
/// next call of \p Address without the runtime.
void countOwnCalls(format::CallSite &Site, format::CallCache &Cache,
                   uint32_t Id, uint64_t Calls, uintptr_t Address);
/// Counts in a site that threads share.
void countSharedCalls(format::CallSite &Site, format::CallCache &Cache,
                      uintptr_t Id, uint64_t Calls);
/// Nothing else may be writing to \p Site.
void addCalls(format::CallSite &Site, uintptr_t Id, uint64_t Calls);

} // namespace xpgo::runtime

#endif
