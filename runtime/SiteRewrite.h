//===- SiteRewrite.h - Replace a call site that a kill may leave ----------===//
//
// A reset or a save changes a site in the file, earlier runs' calls included.
// If targets were evicted in between, a plain copy would count their calls
// twice, or not at all, or under another name, until it was over.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_SITEREWRITE_H
#define XPGO_RUNTIME_SITEREWRITE_H

#include "CallSites.h"

namespace xpgo::runtime {

/// Each store leaves the total between that of \p Site and that of \p Wanted,
/// and renames only an empty slot. \p Stored is then given the word.
template <typename Observer>
void rewrite(format::CallSite &Site, const format::CallSite &Wanted,
             Observer Stored) {
  uint64_t Total = totalOf(Site);
  uint64_t Least = Total, Most = totalOf(Wanted);
  if (Most < Least) {
    Least = Most;
    Most = Total;
  }
  auto Store = [&](auto Write, uint64_t &Word, uint64_t New) {
    if (Word == New) // Writing would cost a page.
      return;
    Write(Word, New);
    Stored(Word);
  };
  auto Approach = [&](format::Pair &Now, format::Pair Goal, bool IsRenamed) {
    uint64_t Rest = Total - Now.Count;
    Total = Rest + (IsRenamed ? 0 : Goal.Count);
    Total = Total < Least ? Least : Total > Most ? Most : Total;
    Store(storeCount, Now.Count, Total - Rest);
    if (!IsRenamed || !Now.Count)
      Store(storeValue, Now.Value, Goal.Value);
    return Now.Value == Goal.Value && Now.Count == Goal.Count;
  };

  // A round can move as many calls as the totals differ by, and each of those
  // paid for at most MaxEvictionSteps. Past that, it is simply copied.
  bool IsDone = false;
  for (uint32_t Round = 0; !IsDone; ++Round) {
    if (Round > MaxEvictionSteps + 2) {
      Least = 0;
      Most = UINT64_MAX;
    }
    IsDone = true;
    for (unsigned Slot = 0; Slot < format::CallSite::NumTargets; ++Slot)
      IsDone &=
          Approach(Site.Targets[Slot], Wanted.Targets[Slot],
                   Site.Targets[Slot].Value != Wanted.Targets[Slot].Value);
    for (unsigned Other = 0; Other < 2; ++Other)
      IsDone &= Approach(Site.Others[Other], Wanted.Others[Other], false);
  }
}

} // namespace xpgo::runtime

#endif
