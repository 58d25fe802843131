//===- Loader.h - The program and its libraries, as loaded ----------------===//
//
// These take the loader's lock. Instrumented code may be running under that, so
// the runtime's own lock must not be held.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PLATFORM_LOADER_H
#define XPGO_RUNTIME_PLATFORM_LOADER_H

#include "Bytes.h"

namespace xpgo::runtime {

struct LoadedBinary {
  static LoadedBinary holding(const void *Address);

  Span<const char> Segment; ///< The one that holds the address.
  Span<const uint8_t> BuildId;
  bool IsProgram = false;
  bool MayFollowUnloading = true; ///< False if no library has been unloaded.
};

/// Gives \p Visit the contents of each binary's ELF note of that kind.
void forEachLoadedNote(const char *Owner, uint32_t Type,
                       FunctionRef<void(const char *Contents)> Visit);

} // namespace xpgo::runtime

#endif
