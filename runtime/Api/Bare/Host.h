//===- Host.h - The part of the runtime that needs Linux ------------------===//
//
// This folder needs no C library, no operating system and no thread-local
// storage, so firmware and kernels link nothing else of Api. Without a host,
// and until one has started, code counts in the binary's own sections.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_API_BARE_HOST_H
#define XPGO_RUNTIME_API_BARE_HOST_H

#include "../../Counts/Counts.h"

namespace xpgo::runtime {

struct Host {
  /// Null if the thread can have no shard just now.
  const format::Distances *(*FindShard)(const void *ThreadPointer);
  /// Returns false in that case too.
  bool (*CountValue)(uint64_t Value, const void *Record, uint32_t Site,
                     uint64_t Times);
  const Layout &(*Shape)();
  /// Adds the counts since the last reset to \p Sum.
  bool (*AddTo)(Counts Sum);
  /// Returns whether \p Buffer is compatible. With \p Adds, it takes its
  /// counts.
  bool (*TakeBuffer)(Span<const char> Buffer, bool Adds);
  void (*Reset)();
  /// A whole shard at a fixed address, which holds what AddTo gives if it is
  /// told to refresh. It may be null.
  Counts (*Inspect)(bool Refreshes);
};

extern const Host *CurrentHost;

inline const Host *host() {
  return *static_cast<const Host *volatile *>(&CurrentHost);
}

/// Whether code has been sent to the sections since the host last cleared this.
extern bool AreSectionsTouched;

} // namespace xpgo::runtime

#endif
