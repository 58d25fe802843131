//===- Binaries.h - The program and its libraries, as loaded --------------===//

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
  /// Its largest segment that can be run and read.
  const char *CodeBegin = nullptr;
  const char *CodeEnd = nullptr;
  const uint8_t *BuildId = nullptr;
  uint32_t BuildIdSize = 0;
  /// How many binaries had been unloaded by then; never 0 if that is unknown.
  uint64_t NumUnloads = 1;
  bool IsProgram = false;
  /// False under dlmopen, and in a library that a static program has loaded.
  bool HasProgramsLibc = false;
};

/// The contents of such an ELF note in any loaded binary, or null.
const char *findLoadedNote(const char *Owner, uint32_t Type,
                           bool (*Accept)(const char *Contents, const void *),
                           const void *Context);
template <typename Test>
const char *findLoadedNote(const char *Owner, uint32_t Type, Test Accept) {
  auto Call = [](const char *Contents, const void *Context) -> bool {
    return (*static_cast<const Test *>(Context))(Contents);
  };
  return findLoadedNote(Owner, Type, Call, &Accept);
}
/// The same in the binary that holds \p Address, which must stay loaded. It
/// takes no lock, which only glibc 2.35 and later allow; elsewhere it finds
/// nothing.
const char *findNoteBeside(const void *Address, const char *Owner,
                           uint32_t Type);

} // namespace xpgo::runtime

#endif
