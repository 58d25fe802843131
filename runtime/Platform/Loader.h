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

/// Defines an ELF note that leads to \p Variable, a pointer with C linkage. By
/// that, binaries find each other with no exported symbol.
#define XPGO_POINTER_NOTE(Section, Owner, Type, Variable)                      \
  XPGO_EXPANDED_NOTE(Section, Owner, Type, Variable)
#define XPGO_EXPANDED_NOTE(Section, Owner, Type, Variable)                     \
  asm(".pushsection " Section ", \"a\", %note\n"                               \
      ".balign 4\n"                                                            \
      ".long 2f - 1f, 4, " #Type "\n"                                          \
      "1: .asciz \"" Owner "\"\n"                                              \
      "2: .balign 4\n"                                                         \
      ".long " #Variable " - .\n"                                              \
      ".popsection")

/// Gives \p Visit each loaded binary's such pointer, unless that is null.
void forEachNotedPointer(const char *Owner, uint32_t Type,
                         FunctionRef<void(void *)> Visit);

} // namespace xpgo::runtime

#endif
