//===- Binaries.h - The program and its libraries, as loaded --------------===//
//
// Each instrumented binary has a runtime of its own. They find each other
// through an ELF note, which needs no exported symbol.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_BINARIES_H
#define XPGO_RUNTIME_BINARIES_H

#include "Format.h"
#include <stddef.h>

namespace xpgo::runtime {

/// What the loader knows of the binary that holds this runtime.
struct OwnBinary {
  /// Of the segment that holds \p Address.
  static OwnBinary around(const void *Address);

  const char *SegmentBegin = nullptr;
  const char *SegmentEnd = nullptr;
  const uint8_t *BuildId = nullptr;
  uint32_t BuildIdSize = 0;
  bool IsProgram = false;
};

/// What one runtime offers the others. Neither function takes a lock.
struct Peer {
  bool IsReady;
  const format::FunctionRecord *(*FindOwnTarget)(uintptr_t Address);
  /// A library came or went, so addresses may mean something new.
  void (*ForgetTargets)();
};

extern "C" Peer __xpgo_peer;

/// Stops when \p Visit returns true. It holds the loader's lock, so the
/// runtime's must not be held.
void forEachPeer(bool (*Visit)(const Peer &, void *Context), void *Context);

} // namespace xpgo::runtime

#endif
