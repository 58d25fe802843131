//===- Buffers.h - Profiles in the program's own memory -------------------===//

#ifndef XPGO_RUNTIME_COUNTS_BUFFERS_H
#define XPGO_RUNTIME_COUNTS_BUFFERS_H

#include "Counts.h"

namespace xpgo::runtime {

size_t bufferSize(const Layout &Shape);

/// Writes a shard and the fingerprints, and has \p Fill put in the counts.
/// \p Buffer need not be aligned. Returns what \p Fill does.
bool writeBuffer(Layout Shape, char *Buffer, FunctionRef<bool(Counts)> Fill);

/// \p Buffer holds what writeBuffer() wrote, or a whole profile file, and must
/// be aligned. \p Visit is given each of this build's shards, and its baseline.
/// Returns false, with no visit, if there is none or the buffer is damaged.
bool readBuffer(const Layout &Shape, Span<const char> Buffer,
                FunctionRef<void(Counts Shard, Counts Baseline)> Visit);

} // namespace xpgo::runtime

#endif
