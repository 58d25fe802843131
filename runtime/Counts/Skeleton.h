//===- Skeleton.h - The parts of a whole shard that never change ----------===//
//
// Those are the header, records, names and the frame of the value data: all
// that makes a set of counts a raw profile. The layout must be sorted.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_COUNTS_SKELETON_H
#define XPGO_RUNTIME_COUNTS_SKELETON_H

#include "Layout.h"

namespace xpgo::runtime {

/// \p Shard must be zero, but for counts. It gets the role of a sum.
void writeSkeleton(const Layout &Shape, char *Shard);
/// Whether \p Shard is as writeSkeleton() left it, but for its tag and counts.
bool isSkeletonIntact(const Layout &Shape, const char *Shard);

/// The record at \p Index, with only the counter that stays zero.
raw::Record emptyRecord(const Layout &Shape, size_t Index);

} // namespace xpgo::runtime

#endif
