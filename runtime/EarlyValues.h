//===- EarlyValues.h - What value sites saw before there was a shard ------===//
//
// A target has no id until the runtimes have started, so its address is kept.
// An ifunc resolver may be the caller, so nothing here calls libc.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_EARLYVALUES_H
#define XPGO_RUNTIME_EARLYVALUES_H

#include "Targets.h"

namespace xpgo::runtime {

/// All zero is empty. Any thread or signal handler may add at any time.
class EarlyValues {
public:
  /// Takes the arguments of __llvm_profile_instrument_target.
  void add(uint64_t Value, const void *Record, uint32_t Site);
  /// Moves them to \p Sum, or drops them if that is null.
  void collect(Counts Sum, Targets &Functions);

private:
  struct Entry {
    const void *Record; ///< Written last. Until then, the entry's own address.
    uintptr_t Value;    ///< An address, or the range of a size.
    uintptr_t Count;
    uint32_t Site;
  };
  static constexpr uint32_t IndexBits = 10;

  Entry *entryFor(uintptr_t Value, const void *Record, uint32_t Site);

  Entry Entries[1 << IndexBits];
};

} // namespace xpgo::runtime

#endif
