//===- Targets.h - Name the function at an address ------------------------===//

#ifndef XPGO_RUNTIME_TARGETS_H
#define XPGO_RUNTIME_TARGETS_H

#include "Counts.h"

namespace xpgo::runtime {

/// Nothing here takes the runtime's lock, and all is safe in a signal handler.
class Targets {
public:
  explicit Targets(const Records &Functions) : Functions(Functions) {}
  void destroy();

  /// Null if the function is not one of this binary's.
  const format::FunctionRecord *findOwn(uintptr_t Address);
  /// It has no name if no other instrumented binary holds it. The caller must
  /// be about to call it.
  ForeignFunction findForeign(uintptr_t Address);

  /// Returns whether any address may have been taken for foreign or unknown.
  bool forgetForeign();

private:
  struct OwnEntry {
    uintptr_t Address;
    const format::FunctionRecord *Function;
  };
  /// A cache. Address is written last, and read again after Function.
  using ForeignEntry = OwnEntry;
  static constexpr uint32_t ForeignBits = 12;
  static constexpr uintptr_t BeingWritten = 1;

  uint32_t ownBits() const;
  OwnEntry *buildOwn();
  ForeignFunction findInPeers(uintptr_t Address);

  const Records &Functions;
  OwnEntry *Own = nullptr;
  bool HasPeers = false;
  bool SawOther = false;
  ForeignEntry Foreign[1 << ForeignBits];
};

} // namespace xpgo::runtime

#endif
