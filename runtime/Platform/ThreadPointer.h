//===- ThreadPointer.h - A thread pointer for before libc has set one -----===//
//
// Instrumented code reads the thread pointer. A static program has none while
// libc starts, and yet runs ifunc resolvers, and its own memcpy if it has one.
// So it is lent one that leads to zeros, which say "no shard yet". libc's own
// replaces it.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PLATFORM_THREADPOINTER_H
#define XPGO_RUNTIME_PLATFORM_THREADPOINTER_H

#include <link.h>

namespace xpgo::runtime {

/// \p Program, if not null, tells how much thread-local storage there is. It
/// needs no relocation to have been applied.
[[gnu::visibility("hidden")]] void lendThreadPointer(const ElfW(Ehdr) *
                                                     Program);

} // namespace xpgo::runtime

#endif
